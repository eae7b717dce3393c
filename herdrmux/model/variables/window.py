"""Format variables about a window."""

from herdrmux.model.layout.strings import dump_layout
from herdrmux.model.variables.table import Variables
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World

_ALERT_MARKS = {"activity": "#", "bell": "!", "silence": "~"}


def alert_marks(alerts: set[str]) -> str:
    return "".join(mark for alert, mark in _ALERT_MARKS.items() if alert in alerts)


def _is_last(link: Link) -> bool:
    return link.session.last_links[:1] == [link]


def _is_marked(world: World, link: Link) -> bool:
    return bool(world.marked and world.marked_pane and world.marked[0] is link)


def _flags(world: World, link: Link) -> str:
    marks = {
        "*": link is link.session.current,
        "-": _is_last(link),
        "M": _is_marked(world, link),
        "Z": link.window.zoomed,
    }
    return alert_marks(link.alerts) + "".join(mark for mark, holds in marks.items() if holds)


def _showing(window: Window) -> list[Link]:
    return [link for link in window.links if link is link.session.current]


def _stack_index(link: Link) -> int:
    stack = link.session.last_links
    return stack.index(link) + 1 if link in stack else 0


WINDOW_VARIABLES: Variables[Window] = {
    "window_active_clients": lambda world, window: len(world.viewers(window)),
    "window_active_clients_list": lambda world, window: (
        ",".join(c.name for c in world.viewers(window)) or None
    ),
    "window_active_sessions": lambda _, window: len(_showing(window)),
    "window_active_sessions_list": lambda _, window: (
        ",".join(link.session.name for link in _showing(window)) or None
    ),
    "window_activity": lambda _, window: window.activity,
    "window_cell_height": lambda _, window: window.active.screen.settings.cell_height,
    "window_cell_width": lambda _, window: window.active.screen.settings.cell_width,
    "window_height": lambda _, window: window.height,
    "window_id": lambda _, window: f"@{window.id}",
    "window_layout": lambda _, window: dump_layout(window.layout),
    "window_linked": lambda _, window: len(window.links) > 1,
    "window_linked_sessions": lambda _, window: len(
        {link.session.group or link.session for link in window.links}
    ),
    "window_linked_sessions_list": lambda _, window: ",".join(
        link.session.name for link in window.links
    ),
    "window_name": lambda _, window: window.name,
    "window_panes": lambda _, window: len(window.panes),
    "window_visible_layout": lambda _, window: dump_layout(window.visible_layout),
    "window_width": lambda _, window: window.width,
    "window_zoomed_flag": lambda _, window: window.zoomed,
}
LINK_VARIABLES: Variables[Link] = {
    "window_active": lambda _, link: link is link.session.current,
    "window_activity_flag": lambda _, link: "activity" in link.alerts,
    "window_bell_flag": lambda _, link: "bell" in link.alerts,
    "window_end_flag": lambda _, link: link.index == max(link.session.links, default=None),
    "window_flags": lambda world, link: _flags(world, link).replace("#", "##"),
    "window_index": lambda _, link: link.index,
    "window_last_flag": lambda _, link: _is_last(link),
    "window_marked_flag": _is_marked,
    "window_raw_flags": _flags,
    "window_silence_flag": lambda _, link: "silence" in link.alerts,
    "window_stack_index": lambda _, link: _stack_index(link),
    "window_start_flag": lambda _, link: link.index == min(link.session.links, default=None),
}
