"""A pane's gutter: its scrollbar, and the padding between the two."""

from herdrmux.model.pane import Pane
from herdrmux.model.panes.scrollbar import scrollbar, scrollbar_style
from herdrmux.terminal.style import Style
from herdrmux.view.rows import Row, blank


def with_scrollbar(pane: Pane, rows: list[Row]) -> list[Row]:
    bar = scrollbar(pane)
    if bar is None:
        return rows
    look = scrollbar_style(pane).cell
    track, slider = (blank(bar.width, Style(bg=colour)) for colour in (look.bg, look.fg))
    padding = blank(sum(pane.gutter) - bar.width)
    pieces = ((slider if y in bar.slider else track, row) for y, row in enumerate(rows))
    if pane.gutter[0]:
        return [piece + padding + row for piece, row in pieces]
    return [row + padding + piece for piece, row in pieces]
