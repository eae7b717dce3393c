"""A tab's layout as a tree, to keep and to build again."""

from collections.abc import Iterator
from typing import Literal, TypedDict

from herdrmux.api import describe, launching
from herdrmux.api.context import Api
from herdrmux.api.lookup import find_pane, find_tab, find_workspace
from herdrmux.api.protocol.registry import method
from herdrmux.api.records import SplitDirection
from herdrmux.commands.launch_plan import as_program, plan_launch
from herdrmux.errors import CodedError, UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.herdr.ids import workspace_of
from herdrmux.model.herdr.workspaces import focused_window, home_of_window
from herdrmux.model.layout.halves import CellGroup, first_size
from herdrmux.model.layout.tree import MINIMUM, Axis, Cell
from herdrmux.model.operations.closing import kill_window
from herdrmux.model.operations.layouts import layout_changed
from herdrmux.model.operations.panes import make_pane
from herdrmux.model.operations.windows import link_window, make_window, name_new_window
from herdrmux.model.operations.workspaces import focus_tab, reorder_tab, set_split_ratio
from herdrmux.model.window import Window
from herdrmux.model.world import World

MAX_PANES = 24
MAX_DEPTH = 16


class LayoutPane(TypedDict):
    type: Literal["pane"]
    pane_id: str | None
    label: str | None
    cwd: str | None
    command: list[str] | None
    env: dict[str, str] | None


class LayoutSplit(TypedDict):
    type: Literal["split"]
    direction: SplitDirection
    ratio: float
    first: "LayoutPane | LayoutSplit"
    second: "LayoutPane | LayoutSplit"


Node = LayoutPane | LayoutSplit


class LayoutDescription(TypedDict):
    workspace_id: str
    tab_id: str
    zoomed: bool
    focused_pane_id: str
    root: Node


def _node(world: World, group: CellGroup) -> Node:
    if group.is_split:
        first, second = (_node(world, half) for half in group.halves)
        direction, ratio = describe.DIRECTIONS[group.axis], group.ratio
        return LayoutSplit(
            type="split", direction=direction, ratio=ratio, first=first, second=second
        )
    pane = world.panes[group.cells[0].pane_id]
    words = list(pane.launch.argv)
    return {
        "type": "pane",
        "pane_id": pane.herdr_id,
        "label": pane.label,
        "cwd": describe.directory_of(pane) or None,
        "command": [pane.launch.shell, "-c", *words] if len(words) == 1 else words or None,
        "env": None,
    }


def _description(world: World, window: Window) -> LayoutDescription:
    return {
        "workspace_id": workspace_of(window.herdr_id),
        "tab_id": window.herdr_id,
        "zoomed": window.zoomed,
        "focused_pane_id": window.active.herdr_id,
        "root": _node(world, CellGroup.of(window.layout.root)),
    }


def _window(world: World, tab_id: str | None, pane_id: str | None) -> Window:
    try:
        if tab_id is not None and pane_id is not None:
            raise UserError("give a tab or a pane, not both")
        return find_tab(world, tab_id) if pane_id is None else find_pane(world, pane_id).window
    except UserError as error:
        raise CodedError("layout_not_found", str(error)) from None


@method("layout.export", "layout_export", "layout")
def export(api: Api, *, tab_id: str | None, pane_id: str | None) -> LayoutDescription:
    """A tab's splits, with each pane's label, directory and command."""
    return _description(api.world, _window(api.world, tab_id, pane_id))


@method("layout.set_split_ratio", "layout_split_ratio_set", "layout")
def set_ratio(
    api: Api, *, tab_id: str | None, pane_id: str | None, path: list[bool], ratio: float
) -> LayoutDescription:
    """Move one split's border. In `path`, false goes to a first half and true to a second."""
    window, way = _window(api.world, tab_id, pane_id), "".join("01"[step] for step in path)
    split = dict(CellGroup.of(window.layout.root).walk()).get(way)
    if split is None or not split.is_split:
        raise CodedError("split_not_found", "the path leads to no split")
    set_split_ratio(api.world, window, split, ratio)
    api.after("resize-pane", window.active)
    return _description(api.world, window)


@method("layout.apply", "layout_apply", "layout", fails="layout_apply_failed")
async def apply(
    api: Api,
    *,
    root: Node,
    workspace_id: str | None,
    tab_id: str | None,
    tab_label: str | None,
    focus: bool = False,
) -> LayoutDescription:
    """Build a new tab with new programs, in place of `tab_id` if that is given."""
    world, leaves = api.world, _checked_leaves(root)
    if tab_id is not None and workspace_id is not None:
        raise CodedError("invalid_target", "give a tab or a workspace, not both")
    old = None if tab_id is None else find_tab(world, tab_id)
    session = home_of_window(old) if old else find_workspace(world, workspace_id)
    default = describe.directory_of((old or session.current.window).active) or session.directory
    folders = [await launching.start_directory(world, leaf["cwd"], default) for leaf in leaves]
    session = find_workspace(world, session.workspace.id)

    width, height = (old.width, old.height) if old else launching.window_size(world, session)
    cell = _build(root, [width, height])
    window = make_window(world, width, height)
    window.layout.root, limit = cell, session.options.number("history-limit")
    window.panes = [make_pane(world, window, each, limit) for each in cell.leaves()]
    window.active, panes = window.panes[0], list(window.panes)
    for pane, leaf, folder in zip(panes, leaves, folders, strict=True):
        pane.launch = plan_launch(session, folder, as_program(leaf["command"] or ()))
        pane.label = leaf["label"]
    name_new_window(window, old.label if old and tab_label is None else tab_label)
    link_window(world, session, window, max(session.links) + 1)
    layout_changed(world, window)
    for pane in panes:
        world.publish(EventName.PANE_CREATED, pane=pane)
    description = _description(world, window)  # now, since a short command closes its pane
    try:
        for pane, leaf in zip(panes, leaves, strict=True):
            await launching.start(api, find_pane(world, pane.herdr_id), leaf["env"] or {})
    except UserError:
        kill_window(world, window)
        raise
    if not window.closed:
        _take_place(world, window, old, focus)
        api.after("new-window", window.active)
    return description


def _take_place(world: World, window: Window, old: Window | None, focus: bool) -> None:
    if focus or (old and old is focused_window(world)):
        focus_tab(world, window)
    if old and not old.closed:
        reorder_tab(world, window, old)
        kill_window(world, old)


def _leaves(node: Node, depth: int = 1) -> Iterator[LayoutPane]:
    if depth > MAX_DEPTH:
        raise CodedError("invalid_layout", f"a layout is at most {MAX_DEPTH} deep")
    if node["type"] == "pane":
        yield node
    else:
        yield from _leaves(node["first"], depth + 1)
        yield from _leaves(node["second"], depth + 1)


def _checked_leaves(root: Node) -> list[LayoutPane]:
    leaves = list(_leaves(root))
    if len(leaves) > MAX_PANES:
        raise CodedError("invalid_layout", f"a layout has at most {MAX_PANES} panes")
    for leaf in leaves:
        launching.checked_environment(leaf["env"])
        if leaf["command"] == [] or "\0" in "".join(leaf["command"] or ()):
            raise CodedError("invalid_layout", "a pane's command is empty, or holds a NUL")
    return leaves


def _least_size(node: Node, axis: Axis) -> int:
    if node["type"] == "pane":
        return MINIMUM
    sizes = _least_size(node["first"], axis), _least_size(node["second"], axis)
    return sum(sizes) + 1 if describe.AXES[node["direction"]] == axis else max(sizes)


def _build(node: Node, size: list[int]) -> Cell:
    if node["type"] == "pane":
        return Cell(size)
    axis, first, second = describe.AXES[node["direction"]], list(size), list(size)
    if size[axis] < _least_size(node, axis):
        raise UserError("the tab is too small for this layout")
    wanted = max(first_size(size[axis], node["ratio"]), _least_size(node["first"], axis))
    first[axis] = min(wanted, size[axis] - 1 - _least_size(node["second"], axis))
    second[axis] -= first[axis] + 1
    return Cell(size).adopt(axis, [_build(node["first"], first), _build(node["second"], second)])
