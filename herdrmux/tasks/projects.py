"""From a request to its repository and its task."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager

from herdrmux.api import checkouts, describe
from herdrmux.api.lookup import find_workspace
from herdrmux.model.world import World
from herdrmux.system.loop.background import off_loop
from herdrmux.tasks.records import Task
from herdrmux.tasks.work import merging
from herdrmux.tasks.work.project import Project


async def open_project(world: World, cwd: str | None) -> Project:
    """With no directory, the focused workspace's."""
    if cwd is None:
        session = find_workspace(world, None)
        checkout = session.workspace.checkout
        cwd = checkout.path if checkout else describe.directory_of(session.current.window.active)
    return await off_loop(_recovered, await off_loop(Project, checkouts.git_in(world, cwd)))


def _recovered(project: Project) -> Project:
    for task in project.tasks:
        merging.recover(project, task)
    return project


async def find_task(world: World, cwd: str | None, name: str | None) -> tuple[Project, Task]:
    project = await open_project(world, cwd)
    return project, project.find(name)


@asynccontextmanager
async def holding(
    world: World, cwd: str | None, name: str | None
) -> AsyncIterator[tuple[Project, Task]]:
    """No other command changes the task meanwhile, on this server or another."""
    project, task = await find_task(world, cwd, name)
    with await off_loop(project.store.lock, task.name):
        project = await off_loop(project.again)
        yield project, await off_loop(project.find, task.name)
