"""Tabs, which are tmux's windows."""

from herdrmux.api import describe, launching
from herdrmux.api.context import Api
from herdrmux.api.lookup import find_tab, find_workspace, find_workspaces
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt64
from herdrmux.api.records import TabCreated, TabInfo
from herdrmux.commands.launch_plan import plan_launch
from herdrmux.errors import UserError
from herdrmux.model.herdr.workspaces import home_of_window, tabs_of
from herdrmux.model.operations.closing import kill_window
from herdrmux.model.operations.windows import create_window, rename_window
from herdrmux.model.operations.workspaces import focus_tab, reorder_tab


@method("tab.create", "tab_created", fails="tab_create_failed")
async def create(
    api: Api,
    *,
    workspace_id: str | None,
    cwd: str | None,
    label: str | None,
    env: dict[str, str] | None,
    focus: bool = False,
) -> TabCreated:
    """Make a tab with a shell, after the others."""
    world, environment = api.world, launching.checked_environment(env)
    session = find_workspace(world, workspace_id)
    default = describe.directory_of(session.current.window.active) or session.directory
    launch = plan_launch(session, await launching.start_directory(world, cwd, default))
    session = find_workspace(world, session.workspace.id)
    index, size = max(session.links) + 1, launching.window_size(world, session)
    window = create_window(world, session, index, size, launch=launch, name=label).window
    if focus:
        focus_tab(world, window)
    await launching.start(api, window.active, environment)
    api.after("new-window", window.active)
    return describe.tab_created(world, window)


@method("tab.list", "tab_list", "tabs")
def list_tabs(api: Api, *, workspace_id: str | None) -> list[TabInfo]:
    """The tabs of one workspace, or of all."""
    return describe.tab_list(api.world, find_workspaces(api.world, workspace_id))


@method("tab.get", "tab_info", "tab")
def get(api: Api, *, tab_id: str) -> TabInfo:
    """One tab."""
    return describe.tab_info(api.world, find_tab(api.world, tab_id))


@method("tab.focus", "tab_info", "tab")
def focus(api: Api, *, tab_id: str) -> TabInfo:
    """Move the focus to a tab, which marks its agents as seen."""
    window = find_tab(api.world, tab_id)
    focus_tab(api.world, window)
    api.after("select-window", window.active)
    return describe.tab_info(api.world, window)


@method("tab.rename", "tab_info", "tab")
def rename(api: Api, *, tab_id: str, label: str) -> TabInfo:
    """Label a tab, which stops it from renaming itself."""
    window = find_tab(api.world, tab_id)
    rename_window(api.world, window, label)
    api.after("rename-window", window.active)
    return describe.tab_info(api.world, window)


@method("tab.move", "tab_list", "tabs", fails="tab_move_failed")
def move(api: Api, *, tab_id: str, insert_index: UInt64) -> list[TabInfo]:
    """Put a tab before the one that is now at an index, counted from 0."""
    window = find_tab(api.world, tab_id)
    session = home_of_window(window)
    if insert_index > len(order := tabs_of(session)):
        raise UserError(f"insert_index must be at most {len(order)}")
    later = (each for each in order[insert_index:] if each is not window)
    reorder_tab(api.world, window, next(later, None))
    return describe.tab_list(api.world, [session])


@method("tab.close")
def close(api: Api, *, tab_id: str) -> None:
    """End a tab and its programs. The last takes its workspace with it."""
    kill_window(api.world, find_tab(api.world, tab_id))
