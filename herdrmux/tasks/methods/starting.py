"""Making tasks, bringing them back, and approving the commands that set them up."""

import asyncio
import os
from collections import Counter
from typing import TypedDict

from herdrmux.api import checkouts
from herdrmux.api.context import Api
from herdrmux.api.lookup import find_pane
from herdrmux.api.protocol.registry import method
from herdrmux.errors import CodedError
from herdrmux.model.operations.workspaces import focus_workspace
from herdrmux.system import processes
from herdrmux.system.loop.background import off_loop
from herdrmux.tasks.agents import check_launch
from herdrmux.tasks.board import TaskBoard
from herdrmux.tasks.describe import TaskInfo, task_info
from herdrmux.tasks.launcher import TaskLauncher
from herdrmux.tasks.projects import holding, open_project
from herdrmux.tasks.records import Stage, Task
from herdrmux.tasks.work import dropping, making
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.settings import RepositorySettings, read_settings
from herdrmux.tasks.workspaces import open_workspace


@method("task.new", "task_created", "tasks", fails="task_create_failed", own=True)
async def new(
    api: Api,
    board: TaskBoard,
    launcher: TaskLauncher,
    *,
    name: str,
    cwd: str | None,
    agents: list[str] | None,
    command: list[str] | None,
    base: str | None,
    prompt: str | None,
    setup: bool = True,
    focus: bool = False,
) -> list[TaskInfo]:
    """Make a worktree, set it up, start an agent and prompt it. Several agents make rivals."""
    project, command = await open_project(api.world, cwd), command or []
    settings = await _settings_for(project, setup)
    kinds = agents or [settings.agent] * bool(settings.agent and not command)
    names = await _plan_agents(api, name, kinds, command, prompt)
    for each in names:
        await off_loop(making.check_new_name, project, each)
    base, commit = await off_loop(making.choose_base, project, base)
    folder, rivalry = checkouts.worktrees_folder(api.world), os.urandom(8).hex() * (len(names) > 1)
    made = []
    for each, kind in names.items():
        stage = Stage.SETUP if setup else Stage.LAUNCH
        draft = Task(
            each, each, "", base, commit, 0, 0, kind, command, prompt or "", rivalry, stage
        )
        made.append(await off_loop(making.make_task, project, draft, folder, commit))
        project = await off_loop(project.again)
    return await _launch(api, board, launcher, project, made, focus)


async def _settings_for(project: Project, sets_up: bool) -> RepositorySettings:
    settings = await off_loop(read_settings, project)
    if sets_up:
        await off_loop(settings.approved_steps, "setup")
    return settings


async def _plan_agents(
    api: Api, name: str, kinds: list[str], command: list[str], prompt: str | None
) -> dict[str, str]:
    """The kind of agent for each task to be made. What would fail later is refused now."""
    if len(set(kinds)) > 1 and command:
        raise CodedError("invalid_request", "one command cannot serve agents of several kinds")
    kinds = [await check_launch(api, kind, command, prompt) for kind in kinds or [""]]
    if len(kinds) == 1:
        return {name: kinds[0]}
    names, seen = {}, Counter[str]()
    for kind in kinds:
        seen[kind] += 1
        names[f"{name}-{kind}" + f"-{seen[kind]}" * (seen[kind] > 1)] = kind
    return names


async def _launch(
    api: Api,
    board: TaskBoard,
    launcher: TaskLauncher,
    project: Project,
    tasks: list[Task],
    focus: bool,
) -> list[TaskInfo]:
    """The launch goes on without its caller, and under the next server."""
    sessions = [await open_workspace(api, project, task) for task in tasks]
    if focus:
        focus_workspace(api.world, sessions[0])
    api.peer.is_waiting = True
    problems = await asyncio.gather(*(asyncio.shield(launcher.launch(s)) for s in sessions))
    project = await off_loop(project.again)
    outlooks = (await board.look(project, [task.name for task in tasks])).outlooks
    if failures := [f"{t.name}: {each}" for t, each in zip(tasks, problems, strict=True) if each]:
        advice = "The task is kept, and `task start` tries again"
        raise CodedError("task_start_failed", ". ".join([*failures, advice]))
    return [task_info(api.world, project, outlooks[t.name]) for t in tasks if t.name in outlooks]


@method("task.start", "task_started", "tasks", fails="task_start_failed", own=True)
async def start(
    api: Api,
    board: TaskBoard,
    launcher: TaskLauncher,
    *,
    name: str | None,
    cwd: str | None,
    setup: bool = True,
    focus: bool = False,
) -> list[TaskInfo]:
    """Do whatever a task lacks: its worktree, workspace, set-up, agent or first prompt."""
    async with holding(api.world, cwd, name) as (project, task):
        stage, prompt = task.stage, task.prompt
        if stage is Stage.READY:
            stage, prompt = Stage.LAUNCH, ""
        if project.worktree(task) is None:
            await off_loop(making.remake_worktree, project, task)
            project, stage = await off_loop(project.again), Stage.SETUP
        stage = stage if setup else Stage.LAUNCH
        await _settings_for(project, stage is Stage.SETUP)
        task = await off_loop(project.store.update, task, stage=stage, prompt=prompt, problem="")
    return await _launch(api, board, launcher, project, [task], focus)


@method("task.restore", "task_restored", "tasks", fails="task_restore_failed", own=True)
async def restore(
    api: Api,
    board: TaskBoard,
    launcher: TaskLauncher,
    *,
    name: str,
    cwd: str | None,
    setup: bool = True,
    focus: bool = False,
) -> list[TaskInfo]:
    """Bring back a task that was dropped or merged, with all its work and a new agent."""
    project, folder = await open_project(api.world, cwd), checkouts.worktrees_folder(api.world)
    await _settings_for(project, setup)
    stage = Stage.SETUP if setup else Stage.LAUNCH
    task = await off_loop(dropping.restore_task, project, name, folder, stage)
    return await _launch(api, board, launcher, await off_loop(project.again), [task], focus)


class TaskSettings(TypedDict):
    repository: str
    path: str
    agent: str | None
    commands: dict[str, str]
    digest: str
    approved: bool


@method("task.settings", "task_settings", own=True)
async def settings(api: Api, *, cwd: str | None) -> TaskSettings:
    """A repository's commands for tasks, and whether they are approved."""
    project = await open_project(api.world, cwd)
    read = await off_loop(read_settings, project)
    return {
        "repository": project.repository.main.path,
        "path": read.path,
        "agent": read.agent or None,
        "commands": read.commands,
        "digest": read.digest,
        "approved": await off_loop(read.is_approved),
    }


@method("task.approve", "task_settings", own=True)
async def approve(api: Api, *, cwd: str | None, digest: str, pane_id: str | None) -> TaskSettings:
    """Let the commands run that the user has read. `pane_id` is the caller's pane."""
    if await _is_from_an_agent(api, pane_id):
        message = "an agent cannot approve commands; ask the user to run `herdrmux task approve`"
        raise CodedError("approval_needs_user", message)
    read = await off_loop(read_settings, await open_project(api.world, cwd))
    if read.digest != digest:
        raise CodedError("commands_not_approved", f"{read.path} has changed since it was read")
    await off_loop(read.approve)
    return await settings(api, cwd=cwd)


async def _is_from_an_agent(api: Api, claimed_pane: str | None) -> bool:
    """A caller may name no pane, or another's, so its ancestors count too."""
    if claimed_pane is not None and find_pane(api.world, claimed_pane).agent:
        return True
    caller = api.peer.process_id
    ancestors = await off_loop(lambda: {each.pid for _, each in processes.lineage(caller)})
    panes = api.world.panes.values()
    return any(pane.agent and pane.process and pane.process.pid in ancestors for pane in panes)
