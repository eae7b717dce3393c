"""Workspaces, which are tmux's sessions."""

from herdrmux.api import describe, launching
from herdrmux.api.context import Api
from herdrmux.api.lookup import find_workspace
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt64
from herdrmux.api.records import WorkspaceCreated, WorkspaceInfo
from herdrmux.errors import CodedError, UserError
from herdrmux.model.operations import workspaces
from herdrmux.model.operations.closing import kill_session
from herdrmux.model.operations.metadata import MetadataReport, report_metadata


@method("workspace.create", "workspace_created", fails="workspace_create_failed")
async def create(
    api: Api,
    *,
    cwd: str | None,
    label: str | None,
    env: dict[str, str] | None,
    source_workspace_id: str | None,
    focus: bool = False,
) -> WorkspaceCreated:
    """Make a workspace with one tab and a shell."""
    world, environment = api.world, launching.checked_environment(env)
    default = launching.home_folder(world)
    if world.sessions or source_workspace_id is not None:
        source = find_workspace(world, source_workspace_id)
        default = describe.directory_of(source.current.window.active) or default
    directory = await launching.start_directory(world, cwd, default)
    session = await launching.open_workspace(api, directory, label, focus, environment)
    return describe.workspace_created(world, session)


@method("workspace.list", "workspace_list", "workspaces")
def list_workspaces(api: Api) -> list[WorkspaceInfo]:
    """Every workspace, in order."""
    return describe.workspace_list(api.world)


@method("workspace.get", "workspace_info", "workspace")
def get(api: Api, *, workspace_id: str) -> WorkspaceInfo:
    """One workspace."""
    return describe.workspace_info(api.world, find_workspace(api.world, workspace_id))


@method("workspace.focus", "workspace_info", "workspace")
def focus(api: Api, *, workspace_id: str) -> WorkspaceInfo:
    """Move the focus, and attached clients, to a workspace."""
    session = find_workspace(api.world, workspace_id)
    workspaces.focus_workspace(api.world, session)
    return describe.workspace_info(api.world, session)


@method("workspace.rename", "workspace_info", "workspace")
def rename(api: Api, *, workspace_id: str, label: str) -> WorkspaceInfo:
    """Label a workspace, and name its session after that."""
    session = find_workspace(api.world, workspace_id)
    workspaces.label_workspace(api.world, session, label)
    api.after("rename-session", session.current.window.active)
    return describe.workspace_info(api.world, session)


@method("workspace.move", "workspace_list", "workspaces", fails="workspace_move_failed")
def move(api: Api, *, workspace_id: str, insert_index: UInt64) -> list[WorkspaceInfo]:
    """Put a workspace before the one that is now at an index, counted from 0."""
    world, session = api.world, find_workspace(api.world, workspace_id)
    order = list(world.sessions.values())
    if insert_index > len(order):
        raise UserError(f"insert_index must be at most {len(order)}")
    before = next((each for each in order[insert_index:] if each is not session), None)
    workspaces.reorder_workspaces(world, [session], before)
    listed = describe.workspace_list(world)
    if order != list(world.sessions.values()):
        moved = {"workspace_id": session.workspace.id, "insert_index": insert_index}
        api.feed.announce("workspace_moved", **moved, workspaces=listed)
    return listed


@method("workspace.move_block", "workspace_list", "workspaces", fails="workspace_move_block_failed")
def move_block(
    api: Api, *, workspace_ids: list[str], before_workspace_id: str | None
) -> list[WorkspaceInfo]:
    """Put several workspaces together before another, or last."""
    world, order = api.world, list(api.world.sessions)
    block = [find_workspace(world, each) for each in workspace_ids]
    before = None if before_workspace_id is None else find_workspace(world, before_workspace_id)
    if not block or len(set(block)) < len(block) or before in block:
        raise UserError("give one or more distinct workspaces, without the one to go before")
    workspaces.reorder_workspaces(world, block, before)
    listed = describe.workspace_list(world)
    if order != list(world.sessions):
        api.feed.announce(
            "workspace_reordered",
            workspace_ids=[session.workspace.id for session in block],
            before_workspace_id=before and before.workspace.id,
            workspaces=listed,
        )
    return listed


@method("workspace.report_metadata")
def report_workspace_metadata(
    api: Api,
    *,
    workspace_id: str,
    source: str,
    tokens: dict[str, str | None],
    seq: UInt64 | None,
    ttl_ms: UInt64 | None,
) -> None:
    """Set or remove a workspace's tokens."""
    session = find_workspace(api.world, workspace_id)
    report_metadata(api.world, session, MetadataReport(source, tokens, seq, ttl_ms))


@method("workspace.close")
def close(api: Api, *, workspace_id: str, close_group: bool = False) -> None:
    """End a workspace and its programs. No checkout is ever deleted."""
    session = find_workspace(api.world, workspace_id)
    checkouts = {each: each.workspace.checkout for each in api.world.sessions.values()}
    own = checkouts[session]
    group = [
        each
        for each, other in checkouts.items()
        if own and not own.is_linked and other and other.is_linked
        if other.git_folder == own.git_folder
    ]
    if group and not close_group:
        raise CodedError(
            "workspace_group_close_required",
            f"workspace {workspace_id} has open worktrees; close them too with close_group",
        )
    for each in (*group, session):
        kill_session(api.world, each)
