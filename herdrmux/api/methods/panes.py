"""Making, finding, labelling and ending panes."""

import shlex
from typing import TypedDict

from herdrmux.api import describe, launching
from herdrmux.api.context import Api
from herdrmux.api.lookup import find_pane, find_workspace, find_workspaces
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32
from herdrmux.api.records import PaneInfo, RightClick, SplitDirection
from herdrmux.commands.launch_plan import plan_launch
from herdrmux.model.herdr.workspaces import home_of_window, panes_of
from herdrmux.model.operations.closing import kill_pane
from herdrmux.model.operations.metadata import label_pane
from herdrmux.model.operations.panes import is_running, split_pane
from herdrmux.model.operations.workspaces import focus_pane
from herdrmux.system import processes


@method("pane.split", "pane_info", "pane", fails="pane_split_failed")
async def split(
    api: Api,
    *,
    direction: SplitDirection,
    target_pane_id: str | None,
    workspace_id: str | None,
    ratio: float | None,
    cwd: str | None,
    env: dict[str, str] | None,
    focus: bool = False,
    right_click: RightClick = "herdr",
) -> PaneInfo:
    """Make a pane with a shell. `ratio` is the share that the old pane keeps."""
    world, environment = api.world, launching.checked_environment(env)
    if target_pane_id is None and workspace_id is not None:
        target_pane_id = find_workspace(world, workspace_id).current.window.active.herdr_id
    target = find_pane(world, target_pane_id)
    directory = await launching.start_directory(world, cwd, describe.directory_of(target))
    target = find_pane(world, target.herdr_id)
    session, how = home_of_window(target.window), launching.split_of(target, direction, ratio)
    pane = split_pane(world, target, how, session.options.number("history-limit"))
    pane.launch = plan_launch(session, directory)
    pane.extension.takes_right_clicks = right_click == "pane"
    if focus:
        focus_pane(world, pane)
    await launching.start(api, pane, environment)
    api.after("split-window", pane)
    return describe.pane_info(world, pane)


@method("pane.list", "pane_list", "panes")
def list_panes(api: Api, *, workspace_id: str | None) -> list[PaneInfo]:
    """The panes of one workspace, or of all."""
    panes = panes_of(api.world, find_workspaces(api.world, workspace_id))
    return [describe.pane_info(api.world, pane) for pane in panes]


@method("pane.get", "pane_info", "pane")
def get(api: Api, *, pane_id: str) -> PaneInfo:
    """One pane."""
    return describe.pane_info(api.world, find_pane(api.world, pane_id))


@method("pane.current", "pane_current", "pane")
def current(api: Api, *, caller_pane_id: str | None) -> PaneInfo:
    """The caller's pane, else the focused one."""
    return describe.pane_info(api.world, find_pane(api.world, caller_pane_id))


@method("pane.focus", "pane_info", "pane")
def focus(api: Api, *, pane_id: str) -> PaneInfo:
    """Move the focus to a pane, its tab and its workspace."""
    pane = find_pane(api.world, pane_id)
    focus_pane(api.world, pane)
    api.after("select-pane", pane)
    return describe.pane_info(api.world, pane)


@method("pane.rename", "pane_info", "pane")
def rename(api: Api, *, pane_id: str, label: str | None) -> PaneInfo:
    """Label a pane, or with no label clear it."""
    pane = find_pane(api.world, pane_id)
    label_pane(api.world, pane, label or None)
    return describe.pane_info(api.world, pane)


@method("pane.input.set")
def set_input(api: Api, *, pane_id: str, right_click: RightClick) -> None:
    """Give right clicks to the pane's program, or leave them to the key bindings."""
    find_pane(api.world, pane_id).extension.takes_right_clicks = right_click == "pane"


@method("pane.close")
def close(api: Api, *, pane_id: str) -> None:
    """End a pane and its program. The last takes its tab with it."""
    pane = find_pane(api.world, pane_id)
    kill_pane(api.world, pane)
    api.after("kill-pane", pane.window.active)


class PaneProcess(TypedDict):
    pid: UInt32
    name: str
    argv0: str | None
    argv: list[str] | None
    cmdline: str | None
    cwd: str | None


class PaneProcessInfo(TypedDict):
    pane_id: str
    shell_pid: UInt32 | None
    tty: str | None
    foreground_process_group_id: UInt32 | None
    foreground_processes: list[PaneProcess]


@method("pane.process_info", "pane_process_info", "process_info")
def process_info(api: Api, *, pane_id: str | None) -> PaneProcessInfo:
    """The processes in a pane's foreground."""
    pane = find_pane(api.world, pane_id)
    process = pane.process if is_running(pane) else None
    group = process.foreground_group() if process else None
    return {
        "pane_id": pane.herdr_id,
        "shell_pid": process.pid if process else None,
        "tty": process.tty if process else None,
        "foreground_process_group_id": group,
        "foreground_processes": [
            {
                "pid": member.pid,
                "name": member.name,
                "argv0": next(iter(member.argv), None),
                "argv": member.argv or None,
                "cmdline": shlex.join(member.argv) or None,
                "cwd": processes.working_directory(member.pid),
            }
            for member in (processes.group_members(group, process.pid) if process and group else ())
        ],
    }
