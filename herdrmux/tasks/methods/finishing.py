"""Checking, syncing, merging and dropping tasks."""

import asyncio
from collections import defaultdict
from typing import TypedDict

from herdrmux.api.checkouts import check_no_agent_works, workspace_at
from herdrmux.api.context import Api, HungUp
from herdrmux.api.protocol.registry import method
from herdrmux.errors import CodedError, UserError
from herdrmux.system.loop.background import off_loop
from herdrmux.tasks import agents, checks, prompts
from herdrmux.tasks.board import TaskBoard
from herdrmux.tasks.launcher import TaskLauncher
from herdrmux.tasks.projects import holding
from herdrmux.tasks.records import Task
from herdrmux.tasks.work import dropping, landing, merging, syncing
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.settings import SETTINGS_FILE
from herdrmux.tasks.work.snapshots import WorktreeSnapshot, take_snapshot
from herdrmux.tasks.workspaces import close_workspace

_MERGE_ATTEMPTS = 3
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
        if not (steps := await checks.approved_steps(project, "check")):
            raise CodedError("no_check", f"the repository's {SETTINGS_FILE} names no check")
        pane = agents.required_agent(workspace_at(api.world, task.path), task) if send else None
        before = await off_loop(take_snapshot, project, task)
        result = await checks.check_task(api, launcher, project, task, steps, before)
    if pane is not None and result.status:
        await agents.tell(api, pane, prompts.for_failed_check(steps, result))
    return {
        "name": task.name,
        "passed": not result.status,
        "status": result.status,
        "output": result.tail,
        "log": str(project.store.path(task.name, "log")),
        "sent": send and bool(result.status),
    }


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
    discard: bool = False,
    force: bool = False,
) -> TaskMerged:
    """Check a task, merge it into its base and remove it. A refusal changes nothing."""

    def check_agents() -> None:
        if not force:
            check_no_agent_works(api.world, task.path)

    async def check_and_land(
        project: Project, task: Task
    ) -> tuple[merging.Built, WorktreeSnapshot]:
        check_agents()
        snapshot, is_due = await off_loop(merging.examine, project, task, plan)
        if not keep:
            await off_loop(dropping.check_removable, project, task, discard)
        steps = await checks.approved_steps(project, "check") if check and is_due else ()
        base = project.branches[plan.into]
        # With all of its base in it, the task's own files are the result.
        is_result = bool(steps) and await off_loop(project.git.contains, snapshot.commit, base)
        if is_result:
            result = await checks.check_task(api, launcher, project, task, steps, snapshot)
            if result.status:
                advice = f"`task check {task.name} --send` tells its agent"
                raise checks.check_failed(result, "the check failed", advice)
        for _ in range(_MERGE_ATTEMPTS):
            project = await off_loop(project.again)
            built = await off_loop(merging.build, project, task, plan, snapshot, is_due)
            if steps and not (is_result and built.landing.before == base):
                await checks.check_merged(api, launcher, project, task, built)
            await off_loop(merging.check_unchanged, await off_loop(project.again), task, snapshot)
            check_agents()
            if api.peer.gone.done():
                raise HungUp
            if await off_loop(landing.land, project, task, built.landing, built.work):
                return built, snapshot
        message = f"{plan.into} keeps moving, so nothing was merged; try again"
        raise CodedError("base_moved", message)

    async with holding(api.world, cwd, name) as (project, task):
        plan = merging.MergePlan(into or task.base, strategy, commit, message or "")
        api.peer.is_waiting = True
        async with _merges[project.repository.git_folder]:
            api.peer.is_waiting = False
            built, snapshot = await check_and_land(await off_loop(project.again), task)
        project = await off_loop(project.again)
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


@method("task.drop", "task_dropped", fails="task_drop_failed", own=True)
async def drop(
    api: Api,
    board: TaskBoard,
    launcher: TaskLauncher,
    *,
    name: str | None,
    cwd: str | None,
    discard: bool = False,
    force: bool = False,
) -> TaskDropped:
    """Remove a task. Its work, untracked files too, is kept under a ref for 30 days."""
    async with holding(api.world, cwd, name) as (project, task):
        if not force:
            landing.check_settled(task)
        await off_loop(dropping.check_removable, project, task, discard)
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
    note = await checks.tear_down(launcher, project, task) if project.worktree(task) else ""
    notes = await off_loop(dropping.remove_task, project, task)
    return {"name": task.name, "ref": ref, "notes": [note] * bool(note) + notes}
