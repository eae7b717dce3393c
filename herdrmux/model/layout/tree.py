"""Cells, and the resizing that every other layout operation is built on."""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import IntEnum

MINIMUM = 1


class Axis(IntEnum):
    X = 0  # side by side
    Y = 1  # one above the other


@dataclass(eq=False)
class Cell:
    """A leaf holds a pane. Any other cell is divided along its axis, with a border in each gap."""

    size: list[int]
    pane_id: int = -1
    axis: Axis | None = None
    children: list[Cell] = field(default_factory=list)
    parent: Cell | None = None
    offset: list[int] = field(default_factory=lambda: [0, 0])

    def adopt(self, axis: Axis, children: list[Cell]) -> Cell:
        self.axis, self.children = axis, children
        for child in children:
            child.parent = self
        return self

    def leaves(self) -> Iterator[Cell]:
        if not self.children:
            yield self
        for child in self.children:
            yield from child.leaves()

    def ancestor_along(self, axis: Axis) -> Cell | None:
        """This cell or the nearest above it that has siblings along the axis."""
        cell = self
        while cell.parent is not None and cell.parent.axis != axis:
            cell = cell.parent
        return None if cell.parent is None else cell

    @property
    def siblings(self) -> list[Cell]:
        return self.parent.children if self.parent else [self]


class Layout:
    def __init__(self, root: Cell, status_edge: str = "off") -> None:
        self.root = root
        self.status_edge = status_edge  # pane-border-status, which costs the outermost panes a row
        self.scrollbar_columns = 0

    @classmethod
    def single(cls, pane_id: int, width: int, height: int) -> Layout:
        return cls(Cell([width, height], pane_id))

    def find(self, pane_id: int) -> Cell:
        return next(leaf for leaf in self.root.leaves() if leaf.pane_id == pane_id)

    def place(self, cell: Cell | None = None) -> None:
        """Work out every offset from the sizes."""
        if cell is None:
            cell, self.root.offset = self.root, [0, 0]
        offset = cell.offset
        for child in cell.children:
            child.offset, offset = list(offset), list(offset)
            offset[cell.axis or Axis.X] += child.size[cell.axis or Axis.X] + 1
            self.place(child)

    def replace(self, old: Cell, new: Cell) -> None:
        new.parent = old.parent
        if old.parent is None:
            self.root = new
        else:
            old.siblings[old.siblings.index(old)] = new

    def has_status_row(self, cell: Cell) -> bool:
        if self.status_edge == "off":
            return False
        edge = 0 if self.status_edge == "top" else -1
        while cell.parent is not None:
            if cell.parent.axis == Axis.Y and cell.siblings[edge] is not cell:
                return False
            cell = cell.parent
        return True

    def slack(self, cell: Cell, axis: Axis) -> int:
        """How much the cell can shrink."""
        if not cell.children:
            least = MINIMUM + (axis == Axis.Y and self.has_status_row(cell))
            least += self.scrollbar_columns * (axis == Axis.X)
            return max(cell.size[axis] - least, 0)
        slacks = (self.slack(child, axis) for child in cell.children)
        return sum(slacks) if cell.axis == axis else min(slacks)

    def adjust(self, cell: Cell, axis: Axis, change: int) -> None:
        """Grow or shrink a cell, sharing the change among its children one cell at a time."""
        cell.size[axis] += change
        if cell.axis != axis:
            for child in cell.children:
                self.adjust(child, axis, change)
            return
        step = 1 if change > 0 else -1
        while change:
            able = [child for child in cell.children if step > 0 or self.slack(child, axis)]
            if not able:
                return
            for child in able[: abs(change)]:
                self.adjust(child, axis, step)
                change -= step

    def resize(self, width: int, height: int) -> None:
        """Fit a new window size, or come as close as the panes' minimum sizes allow."""
        for axis, wanted in ((Axis.X, width), (Axis.Y, height)):
            change = max(wanted - self.root.size[axis], -self.slack(self.root, axis))
            self.adjust(self.root, axis, change)

    def remove(self, cell: Cell) -> None:
        """Give a cell's space to its neighbour. The root cannot be removed."""
        parent, siblings = cell.parent, cell.siblings
        if parent is None or parent.axis is None:
            return
        position = siblings.index(cell)
        neighbour = siblings[position - 1 if position else 1]
        self.adjust(neighbour, parent.axis, cell.size[parent.axis] + 1)
        siblings.remove(cell)
        if len(siblings) == 1:
            self.replace(parent, neighbour)

    def resize_cell_to(self, cell: Cell, axis: Axis, size: int) -> None:
        if (along := cell.ancestor_along(axis)) is not None:
            change = size - along.size[axis]
            self.resize_cell(cell, axis, -change if along is along.siblings[-1] else change)

    def resize_edge(self, cell: Cell, axis: Axis, change: int) -> None:
        """Move the border at the cell's far edge, whichever ancestor it belongs to."""
        along = cell.ancestor_along(axis)
        while along is not None and along.parent is not None and along is along.siblings[-1]:
            along = along.parent.ancestor_along(axis)
        if along is not None:
            self.resize_cell(along, axis, change, either_side=False)

    def resize_cell(self, cell: Cell, axis: Axis, change: int, either_side: bool = True) -> None:
        """Move the border after the cell, or the one before it if it is the last."""
        along = cell.ancestor_along(axis)
        if along is None:
            return
        siblings = along.siblings
        position = min(siblings.index(along), len(siblings) - 2)
        before, after = siblings[position::-1], siblings[position + 1 :]
        if change > 0:
            taker, givers = before[0], after + (before[1:] if either_side else [])
        else:
            taker, givers = after[0], before
        needed = abs(change)
        for giver in givers:
            moved = min(self.slack(giver, axis), needed)
            self.adjust(taker, axis, moved)
            self.adjust(giver, axis, -moved)
            needed -= moved

    def spread(self, parent: Cell) -> bool:
        """Make a cell's children equal. Returns whether anything moved."""
        axis, count = parent.axis, len(parent.children)
        if axis is None:
            return False
        room = parent.size[axis] - (axis == Axis.Y and self.has_status_row(parent)) - (count - 1)
        each, remainder = divmod(room, count)
        if each <= 0:
            return False
        before = [child.size[axis] for child in parent.children]
        for position, child in enumerate(parent.children):
            size = each + (axis == Axis.Y and self.has_status_row(child)) + (position < remainder)
            self.adjust(child, axis, size - child.size[axis])
        return before != [child.size[axis] for child in parent.children]

    def spread_around(self, cell: Cell) -> None:
        parent = cell.parent
        while parent is not None and not self.spread(parent):
            parent = parent.parent
