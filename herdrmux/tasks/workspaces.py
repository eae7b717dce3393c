"""Opening and closing a task's workspace."""

from __future__ import annotations

import asyncio
import os
import signal
from contextlib import suppress
from typing import TYPE_CHECKING

from herdrmux.api import checkouts, describe, launching
from herdrmux.api.context import Api
from herdrmux.model.herdr.ids import Checkout, TaskLabel
from herdrmux.model.operations.workspaces import set_checkout
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.system.git import Worktree
from herdrmux.system.processes import group_exists
from herdrmux.tasks import agents
from herdrmux.tasks.records import Task

if TYPE_CHECKING:
    from herdrmux.tasks.work.project import Project

SETUP = "setup"  # the name of its window, and of its shell
_EXIT_SECONDS, _LOOK_SECONDS = 2.0, 0.05


def setup_pane(session: Session | None) -> Pane | None:
    """While the set-up runs, and after it has failed."""
    return next((p for p in agents.panes_in(session) if p.launch.argv[3:4] == (SETUP,)), None)


def checkout_of(project: Project, task: Task) -> Checkout:
    return Checkout(project.repository.git_folder, project.repository.main.path, task.path, True)


def _worktree(project: Project, task: Task) -> Worktree:
    return project.repository.at(task.path) or Worktree(
        task.path, task.branch, "", frozenset(), True
    )


async def open_workspace(api: Api, project: Project, task: Task) -> Session:
    world, checkout = api.world, checkout_of(project, task)
    label = TaskLabel(task.name, task.port)
    if session := checkouts.workspace_at(world, task.path):
        session.workspace.task = label
        set_checkout(world, session, checkout)
        return session
    session = await launching.open_workspace(
        api, task.path, task.name, False, None, checkout, label
    )
    workspace = describe.workspace_info(world, session)
    info = checkouts.worktree_info(world, _worktree(project, task))
    api.feed.announce("worktree_created", workspace=workspace, worktree=info)
    return session


async def close_workspace(api: Api, project: Project, task: Task, force: bool) -> None:
    """Returns once its agents have ended, so that none writes to what is being kept."""
    world, home = api.world, project.repository.main
    if (session := checkouts.workspace_at(world, task.path)) is None:
        return
    if list(world.sessions.values()) == [session]:  # or the server would end with it, halfway
        main = project.repository.checkout(home)
        await launching.open_workspace(api, home.path, None, False, None, main)
    if not force:
        checkouts.check_no_agent_works(world, task.path)
    if session.closed:
        return
    running = (pane for pane in agents.panes_in(session) if pane.tracking.process)
    groups = {pane: pane.process and pane.process.foreground_group() for pane in running}
    checkouts.close_workspace(world, session, checkout_of(project, task))
    info = checkouts.worktree_info(world, _worktree(project, task))
    own_id = session.workspace.id
    api.feed.announce("worktree_removed", workspace_id=own_id, worktree=info, forced=force)
    await _end([group for pane, group in groups.items() if group and pane.closed])


async def _end(groups: list[int]) -> None:
    """They have been hung up on, which ends all but the deaf."""
    for _ in range(round(_EXIT_SECONDS / _LOOK_SECONDS)):
        if not (groups := list(filter(group_exists, groups))):
            return
        await asyncio.sleep(_LOOK_SECONDS)
    for group in filter(group_exists, groups):
        with suppress(OSError):
            os.killpg(group, signal.SIGKILL)
