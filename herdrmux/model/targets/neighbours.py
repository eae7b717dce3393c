"""Finding a pane by where it is."""

from herdrmux.model.pane import Pane
from herdrmux.model.window import Window

PLACES = (
    *("top", "bottom", "left", "right"),
    *("top-left", "top-right", "bottom-left", "bottom-right"),
)


def at_place(window: Window, place: str) -> Pane | None:
    if place not in PLACES:
        return None
    edge = window.layout.status_edge
    x = 0 if "left" in place else window.width - 1 if "right" in place else window.width // 2
    top, bottom = int(edge == "top"), window.height - 1 - (edge == "bottom")
    return window.pane_at(
        x, top if "top" in place else bottom if "bottom" in place else window.height // 2
    )


def beside(pane: Pane, direction: str) -> Pane | None:
    """The most recently used pane across one border, going round at the window's edge."""
    window = pane.window
    cells = {leaf.pane_id: leaf for leaf in window.layout.root.leaves()}
    axis = int(direction in ("up", "down"))
    span, own = window.layout.root.size[axis] + 1, cells[pane.id]

    def touches(other: Pane) -> bool:
        cell = cells[other.id]
        first, second = (cell, own) if direction in ("up", "left") else (own, cell)
        if (first.offset[axis] + first.size[axis] + 1) % span != second.offset[axis]:
            return False
        start, own_start = cell.offset[1 - axis], own.offset[1 - axis]
        return start <= own_start + own.size[1 - axis] and own_start < start + cell.size[1 - axis]

    candidates = [other for other in window.panes if other is not pane and touches(other)]
    return max(candidates, key=lambda other: other.activated, default=None)
