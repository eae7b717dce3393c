"""The records that several methods and events share."""

from typing import Literal, TypedDict

from herdrmux.api.protocol.shapes import UInt16, UInt32, UInt64

VERSION = "0.9.3"  # of herdr, as its clients and plugins are to see us
PROTOCOL = 22

Status = Literal["idle", "working", "blocked", "done", "unknown"]
Direction = Literal["left", "right", "up", "down"]
SplitDirection = Literal["right", "down"]
RightClick = Literal["herdr", "pane"]
ReadSource = Literal["visible", "recent", "recent_unwrapped", "detection"]
ReadFormat = Literal["text", "ansi"]


class WorkspaceWorktreeInfo(TypedDict):
    repo_key: str
    repo_name: str
    repo_root: str
    checkout_path: str
    is_linked_worktree: bool


class WorktreeInfo(TypedDict):
    path: str
    label: str
    branch: str | None
    is_bare: bool
    is_detached: bool
    is_prunable: bool
    is_linked_worktree: bool
    open_workspace_id: str | None


class WorkspaceInfo(TypedDict):
    workspace_id: str
    number: UInt64
    label: str
    focused: bool
    pane_count: UInt64
    tab_count: UInt64
    active_tab_id: str
    agent_status: Status
    tokens: dict[str, str] | None
    worktree: WorkspaceWorktreeInfo | None


class TabInfo(TypedDict):
    tab_id: str
    workspace_id: str
    number: UInt64
    label: str
    focused: bool
    pane_count: UInt64
    agent_status: Status


class AgentSessionInfo(TypedDict):
    source: str
    agent: str
    kind: Literal["id", "path"]
    value: str


class PaneScrollInfo(TypedDict):
    offset_from_bottom: UInt64
    max_offset_from_bottom: UInt64
    viewport_rows: UInt64


Outcome = Literal["ok", "failed", "limited", "interrupted", "exited", "unconfirmed"]


class TurnOutcome(TypedDict):
    outcome: Outcome | None
    outcome_message: str | None
    resets_at: UInt64 | None


class PaneStatus(TurnOutcome):
    pane_id: str
    workspace_id: str
    agent: str | None
    agent_status: Status
    title: str | None
    display_agent: str | None
    state_labels: dict[str, str] | None
    retrying: str | None
    suspended: bool | None
    asleep: bool | None


class Occupied(PaneStatus):
    terminal_id: str
    tab_id: str
    focused: bool
    cwd: str | None
    foreground_cwd: str | None
    terminal_title: str | None
    terminal_title_stripped: str | None
    agent_session: AgentSessionInfo | None
    tokens: dict[str, str] | None
    revision: UInt64


class PaneInfo(Occupied):
    label: str | None
    scroll: PaneScrollInfo | None


class AgentUsage(TypedDict):
    model: str | None
    input_tokens: UInt64
    output_tokens: UInt64
    cached_tokens: UInt64
    context_percent: UInt16 | None
    cost_usd: float | None


class AgentInfo(Occupied):
    name: str | None
    state_change_seq: UInt64
    completion_seq: UInt64 | None
    launch_pending: bool | None
    interactive_ready: bool | None
    screen_detection_skipped: bool | None
    usage: AgentUsage | None


class Rect(TypedDict):
    x: UInt16
    y: UInt16
    width: UInt16
    height: UInt16


class PaneLayoutPane(TypedDict):
    pane_id: str
    focused: bool
    rect: Rect


class PaneLayoutSplit(TypedDict):
    id: str
    direction: SplitDirection
    ratio: float
    rect: Rect


class PaneLayoutSnapshot(TypedDict):
    workspace_id: str
    tab_id: str
    zoomed: bool
    area: Rect
    focused_pane_id: str
    panes: list[PaneLayoutPane]
    splits: list[PaneLayoutSplit]


class PaneReadResult(TypedDict):
    pane_id: str
    workspace_id: str
    tab_id: str
    source: ReadSource
    format: ReadFormat
    text: str
    revision: UInt64
    truncated: bool
    note: str | None


class OutputMatch(TypedDict):
    type: Literal["substring", "regex"]
    value: str


class PaneTextPoint(TypedDict):
    row: UInt32
    col: UInt16


class TabCreated(TypedDict):
    tab: TabInfo
    root_pane: PaneInfo


class WorkspaceCreated(TabCreated):
    workspace: WorkspaceInfo


class PaneMoved(TypedDict):
    pane: PaneInfo
    previous_pane_id: str
    previous_tab_id: str
    previous_workspace_id: str
    created_tab: TabInfo | None
    created_workspace: WorkspaceInfo | None
    closed_tab_id: str | None
    closed_workspace_id: str | None
