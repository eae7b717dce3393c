"""Checking, syncing, merging and dropping tasks."""

import asyncio
from collections import defaultdict
from typing import TypedDict

from herdrmux.api.checkouts import check_no_agent_works, workspace_at
from herdrmux.api.context import Api, HungUp
from herdrmux.api.protocol.registry import method
from herdrmux.errors import CodedError, UserError
from herdrmux.system.background import off_loop
from herdrmux.tasks import agents, prompts
from herdrmux.tasks.board import TaskBoard
from herdrmux.tasks.launcher import TaskLauncher
from herdrmux.tasks.projects import holding
from herdrmux.tasks.records import CheckResult, Task
from herdrmux.tasks.scripts import ScriptResult, run_script
from herdrmux.tasks.work import dropping, merging, syncing
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.settings import SETTINGS_FILE, read_settings
from herdrmux.tasks.work.snapshots import Snapshot, edited_since, take_snapshot
from herdrmux.tasks.workspaces import close_workspace

_TEARDOWN_SECONDS = 120
_SHOWN_LINES = 20
# By git folder: a merge builds on what the one before it left.
_merges: defaultdict[str, asyncio.Lock] = defaultdict(asyncio.Lock)


class TaskChecked(TypedDict):
    name: str
    passed: bool
    status: int
    output: str  # its end
    log: str
    sent: bool


@method("task.check", "task_checked", fails="task_check_failed", own=True)
async def check(
    api: Api, launcher: TaskLauncher, *, name: str | None, cwd: str | None, send: bool = False
) -> TaskChecked:
    """Run the repository's check in the worktree. With `send`, a failure goes to the agent."""
    async with holding(api.world, cwd, name) as (project, task):
        if not (command := await _command(project, "check")):
            raise CodedError("no_check", f"the repository's {SETTINGS_FILE} names no check")
        pane = agents.required_agent(workspace_at(api.world, task.path), task) if send else None
        before = await off_loop(take_snapshot, project, task)
        result = await _run_check(api, launcher, project, task, command, before)
    if pane is not None and result.status:
        await agents.tell(api, pane, prompts.for_failed_check(command, result))
    return {
        "name": task.name,
        "passed": not result.status,
        "status": result.status,
        "output": result.tail,
        "log": str(project.store.path(task.name, "log")),
        "sent": send and bool(result.status),
    }


async def _command(project: Project, name: str) -> str:
    return await off_loop(lambda: read_settings(project).approved_command(name))


async def _run_check(
    api: Api, launcher: TaskLauncher, project: Project, task: Task, command: str, before: Snapshot
) -> ScriptResult:
    directory, log = project.git_of(task).directory, project.store.path(task.name, "log")
    api.peer.is_waiting = True
    environment = launcher.environment_of(project, task)
    result = await run_script(command, directory, environment, log, api.peer.gone)
    api.peer.is_waiting = False
    after = await off_loop(take_snapshot, project, task)
    tree = before.tree if await off_loop(edited_since, project.git, before, after) else after.tree
    await off_loop(project.store.update, task, check=CheckResult(result.status, tree))
    return result


class TaskSynced(TypedDict):
    name: str
    base: str
    commits: int
    conflicts: list[str]  # left in the worktree, for the agent


@method("task.sync", "task_synced", fails="task_sync_failed", own=True)
async def sync(
    api: Api,
    board: TaskBoard,
    *,
    name: str | None,
    cwd: str | None,
    commit: bool = False,
    send: bool = False,
    force: bool = False,
) -> TaskSynced:
    """Merge the base into the task. A conflict is refused, or with `send` goes to the agent."""
    async with holding(api.world, cwd, name) as (project, task):
        if not force:
            check_no_agent_works(api.world, task.path)
        pane = agents.required_agent(workspace_at(api.world, task.path), task) if send else None
        commits, conflicts = await off_loop(syncing.sync, project, task, commit, send)
    board.look_soon(project.git.directory, task.name)
    if pane is not None and conflicts:
        await agents.tell(api, pane, prompts.for_conflicts(task.base, conflicts))
    return {"name": task.name, "base": task.base, "commits": commits, "conflicts": list(conflicts)}


class TaskDropped(TypedDict):
    name: str
    ref: str | None  # where its work is kept
    notes: list[str]


class TaskMerged(TaskDropped):
    repository: str
    into: str
    commit: str
    rivals: list[str]


@method("task.merge", "task_merged", fails="merge_failed", own=True)
async def merge(
    api: Api,
    board: TaskBoard,
    launcher: TaskLauncher,
    *,
    name: str | None,
    cwd: str | None,
    into: str | None,
    message: str | None,
    strategy: merging.Strategy = "merge",
    commit: bool = False,
    keep: bool = False,
    check: bool = True,
    force: bool = False,
) -> TaskMerged:
    """Check a task, merge it into its base and remove it. A refusal changes nothing."""

    def check_agents() -> None:
        if not force:
            check_no_agent_works(api.world, task.path)

    async with holding(api.world, cwd, name) as (project, task):
        plan = merging.MergePlan(into or task.base, strategy, commit, message or "")
        check_agents()
        snapshot, is_due = await off_loop(merging.examine, project, task, plan)
        if not keep:
            await off_loop(dropping.check_removable, project, task, force)
        if check and is_due and (command := await _command(project, "check")):
            result = await _run_check(api, launcher, project, task, command, snapshot)
            if result.status:
                raise _check_failed(task, result)
        async with _merges[project.repository.git_folder]:
            project = await off_loop(project.again)
            built = await off_loop(merging.build, project, task, plan, snapshot, is_due)
            project = await off_loop(project.again)
            await off_loop(merging.check_unchanged, project, task, snapshot)
            check_agents()
            if api.peer.gone.done():
                raise HungUp
            task = await off_loop(merging.land, project, task, built)
        rivals = await off_loop(project.rivals, task)
        after: TaskDropped = {"name": task.name, "ref": None, "notes": []}
        try:
            if keep:
                await off_loop(merging.follow_base, project, task, built, snapshot)
            else:
                after = await _remove(api, launcher, project, task, force)
        except UserError as error:
            after["notes"].append(f"it is merged, but stays as it was: {error}")
    board.look_soon(project.git.directory, task.name)
    return {
        **after,
        "repository": project.repository.main.path,
        "into": plan.into,
        "commit": built.landing.after,
        "rivals": rivals,
    }


def _check_failed(task: Task, result: ScriptResult) -> CodedError:
    output = "\n".join(result.tail.strip().splitlines()[-_SHOWN_LINES:])
    advice = f"`task check {task.name} --send` tells its agent"
    message = f"nothing was merged: the check failed with status {result.status}; {advice}"
    return CodedError("check_failed", f"{message}\n{output}".strip())


@method("task.drop", "task_dropped", fails="task_drop_failed", own=True)
async def drop(
    api: Api,
    board: TaskBoard,
    launcher: TaskLauncher,
    *,
    name: str | None,
    cwd: str | None,
    force: bool = False,
) -> TaskDropped:
    """Remove a task. Its work, untracked files too, is kept under a ref for 30 days."""
    async with holding(api.world, cwd, name) as (project, task):
        await off_loop(dropping.check_removable, project, task, force)
        dropped = await _remove(api, launcher, project, task, force)
    board.look_soon(project.git.directory)
    return dropped


async def _remove(
    api: Api, launcher: TaskLauncher, project: Project, task: Task, force: bool
) -> TaskDropped:
    """Its work is kept before anything ends, and again once nothing can add to it."""
    if not force:
        check_no_agent_works(api.world, task.path)
    await off_loop(dropping.keep_work, project, task)
    await close_workspace(api, project, task, force)
    project = await off_loop(project.again)
    ref = await off_loop(dropping.keep_work, project, task)
    note = await _tear_down(launcher, project, task) if project.worktree(task) else ""
    await off_loop(dropping.remove_task, project, task)
    return {"name": task.name, "ref": ref, "notes": [note] * bool(note)}


async def _tear_down(launcher: TaskLauncher, project: Project, task: Task) -> str:
    """What went wrong, which stops nothing."""
    patience = asyncio.ensure_future(asyncio.sleep(_TEARDOWN_SECONDS))
    try:
        if not (command := await _command(project, "teardown")):
            return ""
        environment, log = (
            launcher.environment_of(project, task),
            project.store.path(task.name, "log"),
        )
        status, tail = await run_script(command, task.path, environment, log, patience)
    except UserError as error:
        return str(error)
    except HungUp:
        return f"the teardown was stopped after {_TEARDOWN_SECONDS} seconds"
    finally:
        patience.cancel()
    last_line = tail.strip().rpartition("\n")[2]
    return f"the teardown failed with status {status}: {last_line}" if status else ""
