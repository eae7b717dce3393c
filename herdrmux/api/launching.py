"""Making workspaces, tabs and panes, and starting their programs."""

import asyncio
import os
from collections.abc import Mapping

from herdrmux.api.context import Api
from herdrmux.api.describe import AXES
from herdrmux.api.records import SplitDirection
from herdrmux.commands.launch_plan import plan_launch
from herdrmux.errors import CodedError, UserError
from herdrmux.model.environment import Environment
from herdrmux.model.event_names import EventName
from herdrmux.model.herdr import workspaces
from herdrmux.model.herdr.ids import Checkout, TaskLabel
from herdrmux.model.layout.halves import first_size
from herdrmux.model.layout.splitting import Split
from herdrmux.model.operations.closing import kill_pane
from herdrmux.model.operations.sessions import create_session
from herdrmux.model.operations.sizing import size_for_new_window
from herdrmux.model.operations.windows import create_window
from herdrmux.model.operations.workspaces import focus_workspace, name_for_label
from herdrmux.model.options.table import OPTIONS
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.targets.target import best_client
from herdrmux.model.world import World
from herdrmux.system.paths import home_of

HEADLESS_SIZE = "120x40"


def checked_environment(env: Mapping[str, str] | None) -> Mapping[str, str]:
    for name, value in (env or {}).items():
        if not name or "=" in name or "\0" in name + value:
            raise CodedError("invalid_env", f"{name[:80]!r} cannot be set: a bad name, or a NUL")
    return env or {}


def home_folder(world: World) -> str:
    return world.environment.value("HOME") or home_of("") or "/"


def expand_home(world: World, path: str) -> str:
    return home_folder(world) + path[1:] if path.partition("/")[0] == "~" else path


async def start_directory(world: World, cwd: str | None, default: str) -> str:
    """It waits, so call it before looking up whatever is to be changed."""
    if not cwd:
        return default
    path = os.path.normpath(os.path.join(default, expand_home(world, cwd)))
    if not await asyncio.to_thread(os.path.isdir, path):
        raise UserError(f"{path[:500]} is not a directory")
    return path


def window_size(world: World, session: Session) -> tuple[int, int]:
    return size_for_new_window(world, session, best_client(world, session))


def split_of(pane: Pane, direction: SplitDirection, ratio: float | None) -> Split:
    axis = AXES[direction]
    whole = pane.window.layout.find(pane.id).size[axis]
    return Split(axis, None if ratio is None else whole - 1 - first_size(whole, ratio))


async def start(api: Api, pane: Pane, environment: Mapping[str, str]) -> None:
    """If the program cannot start, the pane goes again."""
    session = workspaces.home_of_window(pane.window)
    try:
        await api.services.panes.start(pane, session, environment)
    except UserError:
        if not pane.closed:
            kill_pane(api.world, pane)
        raise
    if pane.closed:
        raise UserError("the pane closed as it started")


def empty_workspace(world: World, directory: str, label: str | None) -> Session:
    """The caller gives it a window, then publishes session-created."""
    label = workspaces.folder_name(directory) if label is None else label
    session = create_session(world, name_for_label(world, label), directory, Environment())
    session.workspace.label = label
    if session.options.text("default-size") == OPTIONS["default-size"].default:
        session.options.own["default-size"] = HEADLESS_SIZE
    return session


async def open_workspace(
    api: Api,
    directory: str,
    label: str | None,
    focus: bool,
    environment: Mapping[str, str] | None = None,
    checkout: Checkout | None = None,
    task: TaskLabel | None = None,
) -> Session:
    world, is_first = api.world, not api.world.sessions
    session = empty_workspace(world, directory, label)
    session.workspace.checkout, session.workspace.task = checkout, task
    size, launch = window_size(world, session), plan_launch(session, directory)
    pane = create_window(world, session, None, size, launch=launch).window.active
    if focus or is_first:
        focus_workspace(world, session)
    await start(api, pane, environment or {})
    world.publish(EventName.SESSION_CREATED, session=session)
    api.after("new-session", pane)
    return session
