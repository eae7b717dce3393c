"""What a picker shows for each item when it is given no format. Scripts read these as variables."""

_HAS_TITLE = "#{&&:#{pane_title},#{!=:#{pane_title},#{host_short}}}"

TREE_FORMAT = (
    "#{?pane_format,"
    "#{?pane_marked,#[reverse],}#{pane_current_command}#{?pane_active,*,}#{?pane_marked,M,}"
    "#{?" + _HAS_TITLE + ',: "#{pane_title}",},'
    "window_format,"
    "#{?window_marked_flag,#[reverse],}#{window_name}#{window_flags}"
    "#{?#{&&:#{==:#{window_panes},1}," + _HAS_TITLE + '},: "#{pane_title}",},'
    "#{session_windows} windows"
    "#{?session_grouped, (group #{session_group}: #{session_group_list}),}"
    "#{?session_attached, (attached),}}"
)
BUFFER_FORMAT = "#{t/p:buffer_created}: #{buffer_sample}"
CLIENT_FORMAT = "#{t/p:client_activity}: session #{session_name}"
CUSTOMIZE_FORMAT = (
    "#{?is_option,"
    "#{?option_is_global,,#[reverse](#{option_scope})#[default] }"
    "#[ignore]#{option_value}#{?option_unit, #{option_unit},},"
    "#{key}}"
)
