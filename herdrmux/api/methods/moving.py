"""Taking a pane, with its program, to another tab or workspace."""

from typing import Literal, TypedDict

from herdrmux.api import describe, launching
from herdrmux.api.context import Api
from herdrmux.api.errors import not_found
from herdrmux.api.feed import Topology
from herdrmux.api.lookup import find_pane, find_tab, find_workspace
from herdrmux.api.protocol.registry import method
from herdrmux.api.records import PaneLayoutSnapshot, PaneMoved, SplitDirection
from herdrmux.model.event_names import EventName
from herdrmux.model.herdr.workspaces import home_of_window
from herdrmux.model.operations.moving import join_pane, rehouse_pane
from herdrmux.model.operations.workspaces import focus_pane
from herdrmux.model.pane import Pane
from herdrmux.model.world import World

MoveReason = Literal["same_tab", "zoomed_tab"]


class ToTab(TypedDict):
    type: Literal["tab"]
    tab_id: str
    split: SplitDirection
    target_pane_id: str | None
    ratio: float | None


class ToNewTab(TypedDict):
    type: Literal["new_tab"]
    workspace_id: str | None
    label: str | None


class ToNewWorkspace(TypedDict):
    type: Literal["new_workspace"]
    label: str | None
    tab_label: str | None


class PaneMoveResult(PaneMoved):
    changed: bool
    reason: MoveReason | None
    focused_pane_id: str
    source_layout: PaneLayoutSnapshot | None
    target_layout: PaneLayoutSnapshot


@method("pane.move", "pane_move", "move_result", fails="pane_move_failed")
def move(
    api: Api, *, pane_id: str, destination: ToTab | ToNewTab | ToNewWorkspace, focus: bool = False
) -> PaneMoveResult:
    """Move a pane. In another workspace it gets a new id, and answers to the old one too."""
    world, pane = api.world, find_pane(api.world, pane_id)
    before, source = Topology(world), pane.window
    reason: MoveReason | None = None
    if destination["type"] == "tab":
        reason = _join(world, pane, destination)
    elif source.zoomed:
        reason = "zoomed_tab"
    elif destination["type"] == "new_tab":
        workspace_id = destination["workspace_id"] or home_of_window(source).workspace.id
        rehouse_pane(world, pane, find_workspace(world, workspace_id), destination["label"])
    else:
        directory = describe.directory_of(pane)
        session = launching.empty_workspace(world, directory, destination["label"])
        rehouse_pane(world, pane, session, destination["tab_label"])
        world.publish(EventName.SESSION_CREATED, session=session)
    if focus and reason is None:
        focus_pane(world, pane)
    return {
        **Topology(world).move_of(world, pane, before),
        "changed": reason is None,
        "reason": reason,
        "focused_pane_id": pane.window.active.herdr_id,
        "source_layout": None if source.closed else describe.layout_snapshot(world, source),
        "target_layout": describe.layout_snapshot(world, pane.window),
    }


def _join(world: World, pane: Pane, to: ToTab) -> MoveReason | None:
    window, wanted = find_tab(world, to["tab_id"]), to["target_pane_id"]
    beside = window.active if wanted is None else find_pane(world, wanted, "target_pane_not_found")
    if beside.window is not window:
        raise not_found(f"in tab {window.herdr_id}, pane", wanted, "target_pane_not_found")
    if window is pane.window:
        return "same_tab"
    if window.zoomed or pane.window.zoomed:
        return "zoomed_tab"
    join_pane(world, pane, beside, launching.split_of(beside, to["split"], to["ratio"]))
    return None
