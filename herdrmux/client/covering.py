"""Laying the rows of widgets and panels over the server's."""

from collections.abc import Sequence
from typing import NamedTuple

from herdrmux.console.painter import WireRow
from herdrmux.terminal.style import Run, Style
from herdrmux.view.rows import Row, paste


class WidgetRow(NamedTuple):
    """One row of a widget."""

    x: int
    y: int
    row: Row


def covered(rows: list[WireRow], strips: Sequence[WidgetRow]) -> list[WireRow]:
    rows = rows[:]
    for x, y, piece in strips:
        if y < len(rows):
            under = [Run(text, cells, Style(*style)) for text, cells, style in rows[y]]
            rows[y] = [[text, cells, list(style)] for text, cells, style in paste(under, x, piece)]
    return rows
