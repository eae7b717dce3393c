"""Where a tab's panes are: neighbours, sizes, swapping and zooming."""

from contextlib import suppress
from typing import Literal, TypedDict

from herdrmux.api.context import Api
from herdrmux.api.describe import layout_snapshot
from herdrmux.api.lookup import find_pane
from herdrmux.api.protocol.registry import method
from herdrmux.api.records import Direction, PaneLayoutSnapshot
from herdrmux.errors import CodedError
from herdrmux.model.herdr.workspaces import focused_pane
from herdrmux.model.layout.halves import CellGroup
from herdrmux.model.layout.tree import Axis
from herdrmux.model.operations.layouts import set_zoom, unzoomed
from herdrmux.model.operations.moving import swap_panes
from herdrmux.model.operations.workspaces import focus_pane, set_split_ratio
from herdrmux.model.pane import Pane
from herdrmux.model.targets import neighbours

RESIZE_STEP = 0.05
MAX_RESIZE_STEP = 0.5


def _axis(direction: Direction) -> Axis:
    return Axis.X if direction in ("left", "right") else Axis.Y


def _is_at_edge(pane: Pane, direction: Direction) -> bool:
    layout, axis = pane.window.layout, _axis(direction)
    cell = layout.find(pane.id)
    if direction in ("left", "up"):
        return cell.offset[axis] == 0
    return cell.offset[axis] + cell.size[axis] == layout.root.size[axis]


def _neighbour(pane: Pane, direction: Direction) -> Pane | None:
    return None if _is_at_edge(pane, direction) else neighbours.beside(pane, direction)


class _Outcome(TypedDict):
    changed: bool
    focused_pane_id: str
    layout: PaneLayoutSnapshot


def _outcome(api: Api, pane: Pane, changed: bool) -> _Outcome:
    return {
        "changed": changed,
        "focused_pane_id": pane.window.active.herdr_id,
        "layout": layout_snapshot(api.world, pane.window),
    }


@method("pane.layout", "pane_layout", "layout")
def layout(api: Api, *, pane_id: str | None) -> PaneLayoutSnapshot:
    """The rectangles and splits of a pane's tab."""
    return layout_snapshot(api.world, find_pane(api.world, pane_id).window)


class PaneNeighborResult(TypedDict):
    pane_id: str
    direction: Direction
    neighbor_pane_id: str | None
    layout: PaneLayoutSnapshot


@method("pane.neighbor", "pane_neighbor", "neighbor")
def neighbor(api: Api, *, pane_id: str | None, direction: Direction) -> PaneNeighborResult:
    """The pane across one border."""
    pane = find_pane(api.world, pane_id)
    other = _neighbour(pane, direction)
    return {
        "pane_id": pane.herdr_id,
        "direction": direction,
        "neighbor_pane_id": other and other.herdr_id,
        "layout": layout_snapshot(api.world, pane.window),
    }


class PaneEdgesResult(TypedDict):
    pane_id: str
    left: bool
    right: bool
    up: bool
    down: bool
    layout: PaneLayoutSnapshot


@method("pane.edges", "pane_edges", "edges")
def edges(api: Api, *, pane_id: str | None) -> PaneEdgesResult:
    """Which of its tab's edges a pane touches."""
    pane = find_pane(api.world, pane_id)
    return {
        "pane_id": pane.herdr_id,
        "left": _is_at_edge(pane, "left"),
        "right": _is_at_edge(pane, "right"),
        "up": _is_at_edge(pane, "up"),
        "down": _is_at_edge(pane, "down"),
        "layout": layout_snapshot(api.world, pane.window),
    }


class PaneFocusDirectionResult(_Outcome):
    source_pane_id: str
    reason: Literal["no_neighbor"] | None


@method("pane.focus_direction", "pane_focus_direction", "focus")
def focus_direction(
    api: Api, *, pane_id: str | None, direction: Direction
) -> PaneFocusDirectionResult:
    """Move the focus to the pane across one border."""
    pane = find_pane(api.world, pane_id)
    if other := _neighbour(pane, direction):
        focus_pane(api.world, other)
        api.after("select-pane", other)
    return {
        **_outcome(api, pane, other is not None),
        "source_pane_id": pane.herdr_id,
        "reason": None if other else "no_neighbor",
    }


class PaneResizeResult(_Outcome):
    pane_id: str
    reason: Literal["unchanged"] | None


@method("pane.resize", "pane_resize", "resize")
def resize(
    api: Api, *, pane_id: str | None, direction: Direction, amount: float | None
) -> PaneResizeResult:
    """Move the pane's border on that side, else its opposite one, by a share of the split."""
    pane, is_forward = find_pane(api.world, pane_id), direction in ("right", "down")
    step = min(abs(RESIZE_STEP if amount is None else amount), MAX_RESIZE_STEP)
    splits = [
        group
        for _, group in CellGroup.of(pane.window.layout.root).walk()
        if group.is_split and group.axis == _axis(direction) and group.holds(pane.id)
    ]
    on_that_side = [group for group in splits if group.halves[not is_forward].holds(pane.id)]
    changed = False
    if splits and step:
        split = (on_that_side or splits)[-1]
        ratio = split.ratio + (step if is_forward else -step)
        changed = set_split_ratio(api.world, pane.window, split, ratio)
        api.after("resize-pane", pane)
    return {
        **_outcome(api, pane, changed),
        "pane_id": pane.herdr_id,
        "reason": None if changed else "unchanged",
    }


SwapReason = Literal["no_neighbor", "same_pane", "not_found", "cross_tab"]


class PaneSwapResult(_Outcome):
    source_pane_id: str
    target_pane_id: str | None
    reason: SwapReason | None


@method("pane.swap", "pane_swap", "swap")
def swap(
    api: Api,
    *,
    pane_id: str | None,
    direction: Direction | None,
    source_pane_id: str | None,
    target_pane_id: str | None,
) -> PaneSwapResult:
    """Exchange a pane with its neighbour, or two panes of one tab."""
    world, ids = api.world, [each for each in (source_pane_id, target_pane_id) if each is not None]
    if len(ids) != (0 if direction else 2):
        raise CodedError("invalid_pane_swap", "give a direction, or a source and a target pane")
    found = []
    for each in ids:
        with suppress(CodedError):
            found.append(find_pane(world, each))
    source = found[0] if found else find_pane(world, source_pane_id or pane_id)
    target = _neighbour(source, direction) if direction else next(iter(found[1:]), None)
    reason: SwapReason | None = None
    if target is None:
        reason = "no_neighbor" if direction else "not_found"
    elif target is source or target.window is not source.window:
        reason = "same_pane" if target is source else "cross_tab"
    else:
        with unzoomed(world, source.window, restore=True):
            swap_panes(world, target, source, keep_focus=False)
    return {
        **_outcome(api, source, reason is None),
        "source_pane_id": source_pane_id if reason and source_pane_id else source.herdr_id,
        "target_pane_id": target.herdr_id if target else target_pane_id,
        "reason": reason,
    }


ZoomReason = Literal["single_pane", "already_zoomed", "already_unzoomed"]


class PaneZoomResult(_Outcome):
    pane_id: str
    zoomed: bool
    zoom_changed: bool
    focus_changed: bool
    reason: ZoomReason | None


@method("pane.zoom", "pane_zoom", "zoom")
def zoom(
    api: Api, *, pane_id: str | None, mode: Literal["toggle", "on", "off"] = "toggle"
) -> PaneZoomResult:
    """Focus a pane, and let it fill its tab or stop doing so."""
    world, pane = api.world, find_pane(api.world, pane_id)
    window, was_zoomed, focus_changed = (
        pane.window,
        pane.window.zoomed,
        pane is not focused_pane(world),
    )
    focus_pane(world, pane, keep_zoom=True)
    set_zoom(world, window, not was_zoomed if mode == "toggle" else mode == "on")
    api.after("resize-pane", pane)
    zoom_changed = window.zoomed != was_zoomed
    already: ZoomReason = "already_zoomed" if was_zoomed else "already_unzoomed"
    return {
        **_outcome(api, pane, zoom_changed or focus_changed),
        "pane_id": pane.herdr_id,
        "zoomed": window.zoomed,
        "zoom_changed": zoom_changed,
        "focus_changed": focus_changed,
        "reason": None if zoom_changed else already if len(window.panes) > 1 else "single_pane",
    }
