"""A layout as herdr sees it: every split has two halves. A row of three is one, then the rest."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from herdrmux.model.layout.tree import Axis, Cell

LEAST_RATIO = 0.1
MOST_RATIO = 0.9


def first_size(whole: int, ratio: float) -> int:
    """The border comes out of the second half."""
    return round(whole * min(max(ratio, LEAST_RATIO), MOST_RATIO))


class CellGroup(NamedTuple):
    """One pane's cell, or several cells that follow each other along the axis."""

    cells: list[Cell]
    axis: Axis

    @classmethod
    def of(cls, cell: Cell) -> CellGroup:
        return cls(cell.children or [cell], cell.axis or Axis.X)

    @property
    def is_split(self) -> bool:
        return len(self.cells) > 1

    @property
    def halves(self) -> tuple[CellGroup, CellGroup]:
        first, *rest = self.cells
        second = CellGroup(rest, self.axis) if len(rest) > 1 else CellGroup.of(rest[0])
        return CellGroup.of(first), second

    @property
    def ratio(self) -> float:
        return round(self.cells[0].size[self.axis] / self.extent(self.axis), 4)

    def extent(self, axis: Axis) -> int:
        return self.cells[-1].offset[axis] + self.cells[-1].size[axis] - self.cells[0].offset[axis]

    def holds(self, pane_id: int) -> bool:
        return any(leaf.pane_id == pane_id for cell in self.cells for leaf in cell.leaves())

    def walk(self) -> Iterator[tuple[str, CellGroup]]:
        """Each group before its halves, with the way there: 0 for a first half, 1 for a second."""
        waiting = [("", self)]
        while waiting:
            path, group = waiting.pop()
            yield path, group
            if group.is_split:
                first, second = group.halves
                waiting += [(f"{path}1", second), (f"{path}0", first)]
