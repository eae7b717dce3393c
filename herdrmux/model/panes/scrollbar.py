"""The scrollbar beside a pane: the columns that it takes, and where its slider is."""

from typing import NamedTuple

from herdrmux.language.styles import StyleSpec, parse_style
from herdrmux.model.pane import Pane


class Scrollbar(NamedTuple):
    x: int  # in the window
    width: int
    slider: range  # of the pane's rows


def scrollbar_style(pane: Pane) -> StyleSpec:
    return parse_style(pane.options.text("pane-scrollbars-style")) or StyleSpec()


def shows_scrollbar(pane: Pane) -> bool:
    policy = pane.options.text("pane-scrollbars")
    if policy == "off" or pane.screen.main_screen is not None:
        return False
    return policy == "on" or (pane.mode is not None and pane.mode.scroll_extent() is not None)


def scrollbar_columns(pane: Pane) -> int:
    style = scrollbar_style(pane)
    return _bar_width(style) + max(style.pad, 0)


def gutter(pane: Pane, room: int) -> tuple[int, int]:
    """The columns to set aside on the left and on the right, of `room`. The pane keeps one."""
    if not shows_scrollbar(pane):
        return 0, 0
    columns = min(scrollbar_columns(pane), room - 1)
    return (columns, 0) if pane.options.text("pane-scrollbars-position") == "left" else (0, columns)


def _bar_width(style: StyleSpec) -> int:
    return max(int(style.width.removesuffix("%") or 1), 1)


def scrollbar(pane: Pane) -> Scrollbar | None:
    if not (columns := sum(pane.gutter)):
        return None
    width, height = min(_bar_width(scrollbar_style(pane)), columns), pane.height
    extent = pane.mode.scroll_extent() if pane.mode is not None else None
    total = (extent[1] if extent else pane.screen.history.size) + height
    length = int(height * (height / total))
    top = int((height + 1) * (extent[0] / total)) if extent else height - length
    top = min(top, height - 1)
    x = pane.left_edge if pane.gutter[0] else pane.right_edge - width
    return Scrollbar(x, width, range(top, top + max(length, 1)))
