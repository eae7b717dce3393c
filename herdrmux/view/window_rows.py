"""A window's rows: those of its panes, joined to the borders between them."""

from itertools import groupby
from operator import add
from typing import NamedTuple

from herdrmux.terminal.style import Run
from herdrmux.view.pane_rows import PaneRows
from herdrmux.view.rows import Row, cut


class _Band(NamedTuple):
    """Rows that cross the same panes. Each list has a piece of border for each of them."""

    top: int
    before: list[Row]
    panes: list[tuple[PaneRows, list[Row]]]  # each with what lies after it


class WindowRows:
    """`panes` are in order from the left."""

    def __init__(self, borders: list[Row], panes: list[PaneRows], width: int) -> None:
        self.rows: list[Row] = [[]] * len(borders)
        self._stale = range(len(borders))  # it stays so after a frame that failed
        self._bands: list[_Band] = []
        alike: dict[Run, Run] = {}  # rows are compared far quicker when these are one object

        def pieces(ys: list[int], start: int, end: int) -> list[Row]:
            return [[alike.setdefault(run, run) for run in cut(borders[y], start, end)] for y in ys]

        def crossed(y: int) -> list[PaneRows]:
            return [each for each in panes if 0 <= y - each.pane.y < each.pane.height]

        for side_by_side, group in groupby(range(len(borders)), crossed):
            starts = [0, *(each.pane.right_edge for each in side_by_side)]
            ends, ys = [*(each.pane.left_edge for each in side_by_side), width], list(group)
            before, *after = (pieces(ys, *edges) for edges in zip(starts, ends, strict=True))
            self._bands.append(_Band(ys[0], before, list(zip(side_by_side, after, strict=True))))

    def note_change(self, start: int, end: int) -> None:
        if stale := self._stale:
            start, end = min(start, stale.start), max(end, stale.stop)
        self._stale = range(start, end)

    def join(self) -> list[Row]:
        """Column by column, so that a scroll costs no Python for each row."""
        for top, before, panes in self._bands:
            start, end = max(self._stale.start, top), min(self._stale.stop, top + len(before))
            if start < end:
                rows = before[start - top : end - top]
                for each, after in panes:
                    own = each.shown[start - each.pane.y : end - each.pane.y]
                    rows = list(map(add, map(add, rows, own), after[start - top : end - top]))
                self.rows[start:end] = rows
        self._stale = range(0)
        return self.rows
