"""A window's outline, from its layout string or from where its panes are.

Newer versions of tmux write layouts that 3.6a cannot read, and have panes that float.
"""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import pairwise
from typing import NamedTuple

from herdrmux.errors import UserError
from herdrmux.model.layout.strings import load_layout
from herdrmux.model.layout.tree import Axis
from herdrmux.model.saving.outline import CellOutline, cell_outline

_LEAF = re.compile(r"(\d+)x(\d+),(-?\d+),(-?\d+),(\d+)(?![\dx])")
_ROOT = re.compile(r"[0-9a-f]{4},(\d+)x(\d+),")
_USUAL_SIZE = (80, 24)

Pair = tuple[int, int]


class Rectangle(NamedTuple):
    start: Pair
    size: Pair

    def end(self, axis: int) -> int:
        return self.start[axis] + self.size[axis]


def boxes_in(layout: str) -> dict[int, Rectangle]:
    """By pane, in the layout's order."""
    leaves = (map(int, leaf) for leaf in _LEAF.findall(layout))
    return {pane: Rectangle((x, y), (width, height)) for width, height, x, y, pane in leaves}


def floating_in(layout: str) -> list[int]:
    return list(boxes_in(layout.partition("<")[2]))


def size_in(layout: str) -> Pair:
    found = _ROOT.match(layout)
    return (int(found[1]), int(found[2])) if found else _USUAL_SIZE


def read_layout(layout: str, panes: list[int]) -> CellOutline | None:
    """`panes` are in the layout's order."""
    with suppress(UserError):
        return cell_outline(load_layout(layout, panes).root)
    return None


def from_boxes(boxes: Mapping[int, Rectangle], whole: Rectangle) -> CellOutline | None:
    """Cut wherever no pane is crossed. None if they overlap, or do not fit."""
    if min(whole.size) < 1:
        return None
    if len(boxes) == 1:
        return CellOutline(whole.size, next(iter(boxes)))
    for axis in Axis:
        starts = sorted({box.start[axis] for box in boxes.values()})
        cuts = [
            at
            for at in starts[1:]
            if not any(box.start[axis] < at <= box.end(axis) for box in boxes.values())
        ]
        if not cuts:
            continue
        parts = [
            from_boxes(
                {pane: box for pane, box in boxes.items() if first <= box.start[axis] < after},
                Rectangle(
                    _with(whole.start, axis, first), _with(whole.size, axis, after - first - 1)
                ),
            )
            for first, after in pairwise([whole.start[axis], *cuts, whole.end(axis) + 1])
        ]
        children = [part for part in parts if part]
        is_whole = len(children) == len(parts) and starts[-1] < whole.end(axis)
        return CellOutline(whole.size, -1, axis, children) if is_whole else None
    return None


def _with(pair: Pair, axis: int, value: int) -> Pair:
    return (pair[0], value) if axis else (value, pair[1])


def gap_among(boxes: list[Rectangle], size: Pair) -> Rectangle:
    """Where a zoomed pane belongs: it says that it fills the window."""

    def is_free(x: int, y: int) -> bool:
        covers = (b.start[0] <= x <= b.end(0) and b.start[1] <= y <= b.end(1) for b in boxes)
        return x < size[0] and y < size[1] and not any(covers)

    lefts, tops = (sorted({0, *(box.end(axis) + 1 for box in boxes)}) for axis in Axis)
    left, top = next(((x, y) for y in tops for x in lefts if is_free(x, y)), (0, 0))
    width = next(n for n in range(1, size[0] + 1) if not is_free(left + n, top))
    height = next(n for n in range(1, size[1] + 1) if not is_free(left, top + n))
    return Rectangle((left, top), (max(1, width - 1), max(1, height - 1)))


def stacked(panes: list[int], size: Pair) -> CellOutline:
    """For panes whose places cannot be known."""
    if len(panes) == 1:
        return CellOutline(size, panes[0])
    height = max(1, (size[1] + 1) // len(panes) - 1)
    rows = [CellOutline((size[0], height), pane) for pane in panes]
    return CellOutline((size[0], (height + 1) * len(panes) - 1), -1, Axis.Y, rows)
