"""Making room for a new pane."""

from dataclasses import dataclass

from herdrmux.model.layout.tree import MINIMUM, Axis, Cell, Layout


@dataclass(frozen=True)
class Split:
    axis: Axis
    size: int | None = None  # of the new pane; half if not given
    before: bool = False
    full: bool = False  # across the whole window


def split(layout: Layout, cell: Cell, how: Split) -> Cell | None:
    """Returns the new, empty leaf; None if there is no room."""
    axis = how.axis
    cell = layout.root if how.full else cell
    whole = cell.size[axis]
    between = 1 + layout.has_status_row(cell) if axis == Axis.Y else layout.scrollbar_columns or 1
    if whole < 2 * MINIMUM + between:
        return None

    if how.size is None:
        second = (whole + 1) // 2 - 1
    elif how.before:
        second = whole - how.size - 1 if how.size < whole else whole
    else:
        second = how.size
    second = min(max(second, MINIMUM), whole - 2)
    kept = second if how.before else whole - 1 - second
    if how.full and not _can_scale(layout, cell, axis, kept):
        return None

    new, outer_size = Cell(list(cell.size)), list(cell.size)
    new.size[axis], cell.size[axis] = whole - 1 - kept, kept
    _scale_children(layout, cell)
    if cell.parent is not None and cell.parent.axis == axis:
        new.parent = cell.parent
        cell.siblings.insert(cell.siblings.index(cell) + (not how.before), new)
    elif cell.axis == axis:
        cell.size = outer_size
        cell.adopt(axis, [new, *cell.children] if how.before else [*cell.children, new])
    else:
        parent = Cell(outer_size)
        layout.replace(cell, parent)
        parent.adopt(axis, [new, cell] if how.before else [cell, new])
    return new


def _scaled_sizes(layout: Layout, cell: Cell, axis: Axis, total: int) -> list[int]:
    """The children's sizes in proportion, leaving each later child its minimum."""
    *children, _ = cell.children
    previous = sum(child.size[axis] for child in cell.children) + len(children)
    sizes, left = [], total
    for position, child in enumerate(children):
        reserved = (MINIMUM + 1) * (len(children) - position)
        reserved = max(reserved, child.size[axis] - layout.slack(child, axis))
        size = child.size[axis] * total // previous
        sizes.append(max(min(size, left - reserved) if left >= reserved else size, MINIMUM))
        left -= sizes[-1] + 1
    return [*sizes, left]


def _can_scale(layout: Layout, cell: Cell, axis: Axis, total: int) -> bool:
    sizes = _scaled_sizes(layout, cell, axis, total) if cell.axis == axis else None
    return total >= MINIMUM and all(
        _can_scale(layout, child, axis, sizes[position] if sizes else total)
        for position, child in enumerate(cell.children)
    )


def _scale_children(layout: Layout, cell: Cell) -> None:
    axis = cell.axis
    if axis is None:
        return
    sizes = _scaled_sizes(layout, cell, axis, cell.size[axis])
    for child, size in zip(cell.children, sizes, strict=True):
        child.size = list(cell.size)
        child.size[axis] = size
        _scale_children(layout, child)
