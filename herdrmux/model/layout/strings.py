"""Layouts as the strings that `#{window_layout}` prints and `select-layout` takes."""

import re

from herdrmux.errors import UserError
from herdrmux.model.layout.tree import Axis, Cell, Layout

MAX_DEPTH = 200
MAX_SIZE = 10_000

_BRACKETS = {Axis.X: ("{", "}"), Axis.Y: ("[", "]")}
_CELL = re.compile(r"([0-9]{1,9})x([0-9]{1,9}),[0-9]+,[0-9]+(?:,[0-9]++(?!x))?")


def checksum(body: str) -> int:
    total = 0
    for char in body:
        total = ((total >> 1) + ((total & 1) << 15) + ord(char)) & 0xFFFF
    return total


def dump_layout(layout: Layout) -> str:
    body = _dump(layout.root)
    return f"{checksum(body):04x},{body}"


def _dump(cell: Cell) -> str:
    head = "{}x{},{},{}".format(*cell.size, *cell.offset)
    if cell.axis is None:
        return f"{head},{cell.pane_id}"
    opening, closing = _BRACKETS[cell.axis]
    return head + opening + ",".join(map(_dump, cell.children)) + closing


def load_layout(text: str, pane_ids: list[int]) -> Layout:
    """The panes fill the cells in order; cells left over are removed from the bottom right."""
    match = re.fullmatch("([0-9a-fA-F]{4}),(.*)", text)
    if match is None or int(match[1], 16) != checksum(match[2]):
        raise UserError("invalid layout")
    root, end = _read(match[2], 0, 0)
    if end != len(match[2]):
        raise UserError("invalid layout")
    layout, leaves = Layout(root), list(root.leaves())
    if len(pane_ids) > len(leaves):
        raise UserError(f"have {len(pane_ids)} panes but need {len(leaves)}")
    if root.axis is not None:  # old versions of tmux wrote a wrong size for the root
        root.size = _size_of_children(root, root.axis)
    if not _adds_up(root) or max(root.size) > MAX_SIZE:
        raise UserError("size mismatch after applying layout")
    while len(leaves) > len(pane_ids):
        layout.remove(leaves.pop())
    for leaf, pane_id in zip(leaves, pane_ids, strict=True):
        leaf.pane_id = pane_id
    return layout


def _read(text: str, position: int, depth: int) -> tuple[Cell, int]:
    match = _CELL.match(text, position)
    if match is None or depth > MAX_DEPTH:
        raise UserError("invalid layout")
    cell, position = Cell([int(match[1]), int(match[2])]), match.end()
    for axis, (opening, closing) in _BRACKETS.items():
        if text.startswith(opening, position):
            children: list[Cell] = []
            while not children or text.startswith(",", position):
                child, position = _read(text, position + 1, depth + 1)
                children.append(child)
            if not text.startswith(closing, position):
                raise UserError("invalid layout")
            return cell.adopt(axis, children) if children[1:] else children[0], position + 1
    return cell, position


def _size_of_children(cell: Cell, axis: Axis) -> list[int]:
    size = list(cell.children[-1].size)
    size[axis] = sum(child.size[axis] + 1 for child in cell.children) - 1
    return size


def _adds_up(cell: Cell) -> bool:
    if cell.axis is None:
        return min(cell.size) > 0
    across = 1 - cell.axis
    return cell.size == _size_of_children(cell, cell.axis) and all(
        child.size[across] == cell.size[across] and _adds_up(child) for child in cell.children
    )
