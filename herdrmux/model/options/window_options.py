"""The options of a window, some of which a pane may override."""

from herdrmux.model.options.kinds import (
    BOX_LINES,
    COLOUR,
    CURSOR_STYLE,
    FLAG,
    NUMBER,
    STYLE,
    TEXT,
    Choice,
    Number,
    Option,
    Scope,
)

WINDOW, PANE = Scope.WINDOW, Scope.PANE

WINDOW_OPTIONS = (
    Option("cursor-colour", PANE, COLOUR, "none", "The cursor's colour."),
    Option("cursor-style", PANE, CURSOR_STYLE, "default", "The cursor's shape."),
    Option("menu-style", WINDOW, STYLE, "default", "The style of menus."),
    Option(
        "menu-selected-style",
        WINDOW,
        STYLE,
        "bg=yellow,fg=black",
        "The style of a menu's selected item.",
    ),
    Option("menu-border-style", WINDOW, STYLE, "default", "The style of menu borders."),
    Option("menu-border-lines", WINDOW, BOX_LINES, "single", "The lines of menu borders."),
    Option(
        "pane-status-current-style",
        WINDOW,
        STYLE,
        "default",
        "The active pane's style in the status line's pane list.",
    ),
    Option(
        "pane-status-style",
        WINDOW,
        STYLE,
        "default",
        "Other panes' style in the status line's pane list.",
    ),
    Option(
        "session-status-current-style",
        WINDOW,
        STYLE,
        "default",
        "The current session's style in the status line's session list.",
    ),
    Option(
        "session-status-style",
        WINDOW,
        STYLE,
        "default",
        "Other sessions' style in the status line's session list.",
    ),
    Option(
        "aggressive-resize",
        WINDOW,
        FLAG,
        "off",
        "Size the window only for clients that are showing it.",
    ),
    Option(
        "allow-passthrough",
        PANE,
        Choice("off on all"),
        "off",
        "Let visible panes, or all, write straight to the terminal.",
    ),
    Option("allow-rename", PANE, FLAG, "off", "Let programs rename the window."),
    Option("allow-set-title", PANE, FLAG, "on", "Let programs set the pane's title."),
    Option("alternate-screen", PANE, FLAG, "on", "Let programs use the alternate screen."),
    Option("automatic-rename", WINDOW, FLAG, "on", "Name the window after what it runs."),
    Option(
        "automatic-rename-format",
        WINDOW,
        TEXT,
        "#{?pane_in_mode,[tmux],#{pane_current_command}}#{?pane_dead,[dead],}",
        "The format of automatic window names.",
    ),
    Option("clock-mode-colour", WINDOW, COLOUR, "blue", "The clock's colour."),
    Option(
        "clock-mode-style",
        WINDOW,
        Choice("12 24 12-with-seconds 24-with-seconds"),
        "24",
        "The clock's kind.",
    ),
    Option(
        "copy-mode-match-style", WINDOW, STYLE, "bg=cyan,fg=black", "How a search's matches look."
    ),
    Option(
        "copy-mode-current-match-style",
        WINDOW,
        STYLE,
        "bg=magenta,fg=black",
        "The style of the match under the cursor.",
    ),
    Option(
        "copy-mode-mark-style", WINDOW, STYLE, "bg=red,fg=black", "The style of the marked row."
    ),
    Option(
        "copy-mode-position-format",
        PANE,
        TEXT,
        (
            "#[align=right]#{t/p:top_line_time}#{?#{e|>:#{top_line_time},0}, ,}["
            "#{scroll_position}/#{history_size}]#{?search_timed_out, (timed out),"
            "#{?search_count, (#{search_count}#{?search_count_partial,+,} results),}}"
        ),
        "The format of copy mode's position indicator.",
    ),
    Option(
        "copy-mode-position-style",
        WINDOW,
        STYLE,
        "#{E:mode-style}",
        "The style of copy mode's position indicator.",
    ),
    Option(
        "copy-mode-selection-style", WINDOW, STYLE, "#{E:mode-style}", "How selected text looks."
    ),
    Option("fill-character", WINDOW, TEXT, "", "What fills the terminal beyond a smaller window."),
    Option(
        "main-pane-height",
        WINDOW,
        TEXT,
        "24",
        "The main pane's height in main-horizontal, in rows or percent.",
    ),
    Option(
        "main-pane-width",
        WINDOW,
        TEXT,
        "80",
        "The main pane's width in main-vertical, in columns or percent.",
    ),
    Option("mode-keys", WINDOW, Choice("emacs vi"), "emacs", "The keys of copy mode."),
    Option(
        "mode-style",
        WINDOW,
        STYLE,
        "noattr,bg=yellow,fg=black",
        "The style of selections and indicators in modes.",
    ),
    Option("monitor-activity", WINDOW, FLAG, "off", "Flag the window when it prints."),
    Option("monitor-bell", WINDOW, FLAG, "on", "Flag the window when it rings."),
    Option(
        "monitor-silence",
        WINDOW,
        NUMBER,
        "0",
        "Flag the window after this many silent seconds; 0 for never.",
    ),
    Option("other-pane-height", WINDOW, TEXT, "0", "The other panes' height in main-horizontal."),
    Option("other-pane-width", WINDOW, TEXT, "0", "The other panes' width in main-vertical."),
    Option(
        "pane-active-border-style",
        WINDOW,
        STYLE,
        "#{?pane_in_mode,fg=yellow,#{?synchronize-panes,fg=red,fg=green}}",
        "The style of the active pane's border.",
    ),
    Option("pane-base-index", WINDOW, Number(0, 65535), "0", "The index of a window's first pane."),
    Option(
        "pane-border-format",
        PANE,
        TEXT,
        '#{?pane_active,#[reverse],}#{pane_index}#[default] "#{pane_title}"',
        "The text on a pane's border.",
    ),
    Option(
        "pane-border-indicators",
        WINDOW,
        Choice("off colour arrows both"),
        "colour",
        "How the active pane is marked when there are two.",
    ),
    Option(
        "pane-border-lines",
        WINDOW,
        Choice("single double heavy simple number spaces"),
        "single",
        "The lines of pane borders.",
    ),
    Option(
        "pane-border-status",
        WINDOW,
        Choice("off top bottom"),
        "off",
        "Which border of each pane carries text.",
    ),
    Option("pane-border-style", WINDOW, STYLE, "default", "The style of pane borders."),
    Option("pane-colours", PANE, COLOUR, (), "Replacements for the 256 palette colours."),
    Option(
        "pane-scrollbars",
        WINDOW,
        Choice("off modal on"),
        "off",
        "Show scrollbars never, in copy mode, or always.",
    ),
    Option(
        "pane-scrollbars-style",
        PANE,
        STYLE,
        "bg=black,fg=white,width=1,pad=0",
        "The scrollbars' colours, width and padding.",
    ),
    Option(
        "pane-scrollbars-position",
        WINDOW,
        Choice("right left"),
        "right",
        "Which side scrollbars are on.",
    ),
    Option("popup-style", WINDOW, STYLE, "default", "The style of popups."),
    Option("popup-border-style", WINDOW, STYLE, "default", "The style of popup borders."),
    Option("popup-border-lines", WINDOW, BOX_LINES, "single", "The lines of popup borders."),
    Option(
        "remain-on-exit",
        PANE,
        Choice("off on failed"),
        "off",
        "Keep a pane after its program ends, or only if that failed.",
    ),
    Option(
        "remain-on-exit-format",
        PANE,
        TEXT,
        (
            "Pane is dead (#{?#{!=:#{pane_dead_status},},status #{pane_dead_status},}#{?#{!=:"
            "#{pane_dead_signal},},signal #{pane_dead_signal},}, #{t:pane_dead_time})"
        ),
        "The line shown in a pane whose program has ended.",
    ),
    Option("scroll-on-clear", PANE, FLAG, "on", "Move the screen into history when it is cleared."),
    Option(
        "synchronize-panes", PANE, FLAG, "off", "Send what is typed to every pane of the window."
    ),
    Option(
        "tiled-layout-max-columns",
        WINDOW,
        Number(0, 65535),
        "0",
        "The most columns in the tiled layout; 0 for any number.",
    ),
    Option(
        "window-active-style", PANE, STYLE, "default", "The default colours of the active pane."
    ),
    Option(
        "window-size",
        WINDOW,
        Choice("largest smallest manual latest"),
        "latest",
        "Which client decides the window's size.",
    ),
    Option("window-style", PANE, STYLE, "default", "The default colours of panes."),
    Option(
        "window-status-activity-style",
        WINDOW,
        STYLE,
        "reverse",
        "The window's style in the status line after activity.",
    ),
    Option(
        "window-status-bell-style",
        WINDOW,
        STYLE,
        "reverse",
        "The window's style in the status line after a bell.",
    ),
    Option(
        "window-status-current-format",
        WINDOW,
        TEXT,
        "#I:#W#{?window_flags,#{window_flags}, }",
        "The current window's entry in the status line.",
    ),
    Option(
        "window-status-current-style",
        WINDOW,
        STYLE,
        "default",
        "The current window's style in the status line.",
    ),
    Option(
        "window-status-format",
        WINDOW,
        TEXT,
        "#I:#W#{?window_flags,#{window_flags}, }",
        "Any other window's entry in the status line.",
    ),
    Option(
        "window-status-last-style",
        WINDOW,
        STYLE,
        "default",
        "The last window's style in the status line.",
    ),
    Option(
        "window-status-separator", WINDOW, TEXT, " ", "The text between the status line's windows."
    ),
    Option(
        "window-status-style", WINDOW, STYLE, "default", "The window's style in the status line."
    ),
    Option("wrap-search", WINDOW, FLAG, "on", "Let searches go round the ends of history."),
    Option(
        "xterm-keys",
        WINDOW,
        FLAG,
        "on",
        "Kept so that old configs load.",
        differs="No effect: tmux ignores it too.",
    ),
)
