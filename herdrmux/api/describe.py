"""The model as herdr's records."""

from collections.abc import Iterable

from herdrmux.agents.outcomes import Ending, Usage
from herdrmux.agents.state import AgentState, most_urgent
from herdrmux.api import records
from herdrmux.model.herdr import workspaces
from herdrmux.model.herdr.ids import number_of, workspace_of
from herdrmux.model.layout.halves import CellGroup
from herdrmux.model.layout.tree import Axis
from herdrmux.model.operations.panes import is_running
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.window import Window
from herdrmux.model.world import World
from herdrmux.system.processes import working_directory

AXES: dict[records.SplitDirection, Axis] = {"right": Axis.X, "down": Axis.Y}
DIRECTIONS = {axis: direction for direction, axis in AXES.items()}


def status_of(panes: Iterable[Pane]) -> records.Status:
    state = most_urgent(pane.agent.state for pane in panes if pane.agent) or AgentState.UNKNOWN
    return state.value


def workspace_info(world: World, session: Session) -> records.WorkspaceInfo:
    tabs, checkout = workspaces.tabs_of(session), session.workspace.checkout
    panes = [pane for window in tabs for pane in window.panes]
    return {
        "workspace_id": session.workspace.id,
        "number": list(world.sessions.values()).index(session) + 1,
        "label": workspaces.workspace_label(session),
        "focused": session is workspaces.focused_session(world),
        "pane_count": len(panes),
        "tab_count": len(tabs),
        "active_tab_id": session.current.window.herdr_id,
        "agent_status": status_of(panes),
        "tokens": session.metadata.token_values or None,
        "worktree": None
        if checkout is None
        else {
            "repo_key": checkout.git_folder,
            "repo_name": checkout.repository_name,
            "repo_root": checkout.repository,
            "checkout_path": checkout.path,
            "is_linked_worktree": checkout.is_linked,
        },
    }


def workspace_list(world: World) -> list[records.WorkspaceInfo]:
    return [workspace_info(world, session) for session in world.sessions.values()]


def tab_info(world: World, window: Window) -> records.TabInfo:
    return {
        "tab_id": window.herdr_id,
        "workspace_id": workspace_of(window.herdr_id),
        "number": number_of(window.herdr_id),
        "label": workspaces.tab_label(window),
        "focused": window is workspaces.focused_window(world),
        "pane_count": len(window.panes),
        "agent_status": status_of(window.panes),
    }


def tab_list(world: World, sessions: Iterable[Session]) -> list[records.TabInfo]:
    return [tab_info(world, window) for each in sessions for window in workspaces.tabs_of(each)]


def tab_created(world: World, window: Window) -> records.TabCreated:
    return {"tab": tab_info(world, window), "root_pane": pane_info(world, window.panes[0])}


def workspace_created(world: World, session: Session) -> records.WorkspaceCreated:
    window = session.current.window
    return {"workspace": workspace_info(world, session), **tab_created(world, window)}


def terminal_id(world: World, pane: Pane) -> str:
    return f"term_{int(world.facts.started * 1000):x}{pane.id:04x}"


def directory_of(pane: Pane) -> str:
    running = pane.process and is_running(pane) and working_directory(pane.process.pid)
    return running or pane.launch.directory


def pane_status(pane: Pane) -> records.PaneStatus:
    shown, agent = workspaces.presentation(pane), pane.agent
    return {
        "pane_id": pane.herdr_id,
        "workspace_id": workspace_of(pane.herdr_id),
        "agent": pane.agent.kind if pane.agent else None,
        "agent_status": status_of([pane]),
        "title": shown.title,
        "display_agent": shown.display_agent,
        "state_labels": shown.state_labels or None,
        **outcome_fields(pane.listed_agent.ending if pane.listed_agent else None),
        "retrying": (agent.retrying or None) if agent else None,
        "suspended": (agent.suspended or None) if agent else None,
        "asleep": (agent.asleep or None) if agent else None,
    }


def outcome_fields(ending: Ending | None) -> records.TurnOutcome:
    return {
        "outcome": ending.outcome.value if ending else None,
        "outcome_message": (ending.message or None) if ending else None,
        "resets_at": int(ending.resets_at) if ending and ending.resets_at else None,
    }


def _usage(usage: Usage) -> records.AgentUsage:
    return {
        "model": usage.model or None,
        "input_tokens": usage.input,
        "output_tokens": usage.output,
        "cached_tokens": usage.cached,
        "context_percent": usage.context_percent,
        "cost_usd": usage.cost,
    }


def _occupied(world: World, pane: Pane) -> records.Occupied:
    conversation, title = pane.tracking.conversation, workspaces.terminal_title(world, pane)
    process = pane.process if is_running(pane) else None
    return {
        **pane_status(pane),
        "terminal_id": terminal_id(world, pane),
        "tab_id": pane.window.herdr_id,
        "focused": pane is workspaces.focused_pane(world),
        "cwd": directory_of(pane) or None,
        "foreground_cwd": process.foreground_directory() if process else None,
        "terminal_title": title or None,
        "terminal_title_stripped": workspaces.without_spinner(title) or None,
        "agent_session": None
        if conversation is None
        else {
            "source": conversation.source,
            "agent": conversation.kind,
            "kind": "path" if conversation.is_path else "id",
            "value": conversation.value,
        },
        "tokens": pane.metadata.token_values or None,
        "revision": pane.metadata.revision,
    }


def scroll_info(pane: Pane) -> records.PaneScrollInfo:
    history = 0 if pane.screen.main_screen else pane.screen.history.size
    top, most = (pane.mode and pane.mode.scroll_extent()) or (history, history)
    return {
        "offset_from_bottom": most - top,
        "max_offset_from_bottom": most,
        "viewport_rows": pane.height,
    }


def pane_info(world: World, pane: Pane) -> records.PaneInfo:
    return {**_occupied(world, pane), "label": pane.label, "scroll": scroll_info(pane)}


def agent_info(world: World, pane: Pane) -> records.AgentInfo:
    agent, known = pane.agent, pane.tracking
    return {
        **_occupied(world, pane),
        "name": known.name or None,
        "state_change_seq": agent.change_number if agent else 0,
        "completion_seq": agent.change_number if agent and agent.completed else None,
        "launch_pending": known.launch is not None or None,
        "interactive_ready": known.is_ready or None,
        "screen_detection_skipped": known.hook_decides or None,
        "usage": _usage(known.usage) if known.usage else None,
    }


def _rect(group: CellGroup) -> records.Rect:
    """As in herdr, rectangles touch: each takes in the border before it."""
    (x, y), width, height = group.cells[0].offset, group.extent(Axis.X), group.extent(Axis.Y)
    left, top = max(x - 1, 0), max(y - 1, 0)
    return {"x": left, "y": top, "width": width + x - left, "height": height + y - top}


def layout_snapshot(world: World, window: Window) -> records.PaneLayoutSnapshot:
    root = CellGroup.of(window.layout.root)
    splits = [(path, group) for path, group in root.walk() if group.is_split]
    return {
        "workspace_id": workspace_of(window.herdr_id),
        "tab_id": window.herdr_id,
        "zoomed": window.zoomed,
        "area": _rect(root),
        "focused_pane_id": window.active.herdr_id,
        "panes": [
            {
                "pane_id": world.panes[leaf.pane_id].herdr_id,
                "focused": leaf.pane_id == window.active.id,
                "rect": _rect(CellGroup.of(leaf)),
            }
            for leaf in window.layout.root.leaves()
        ],
        "splits": [
            {
                "id": f"split_{index}_{path or 'root'}",
                "direction": DIRECTIONS[group.axis],
                "ratio": group.ratio,
                "rect": _rect(group),
            }
            for index, (path, group) in enumerate(splits)
        ],
    }
