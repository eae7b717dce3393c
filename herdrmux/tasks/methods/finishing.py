"""Checking, syncing, merging and dropping tasks."""

import asyncio
from collections import defaultdict
from dataclasses import replace
from pathlib import Path
from typing import TypedDict

from herdrmux.api.checkouts import check_no_agent_works, workspace_at
from herdrmux.api.context import Api, HungUp
from herdrmux.api.protocol.registry import method
from herdrmux.errors import CodedError, UserError
from herdrmux.system.loop.background import off_loop
from herdrmux.tasks import agents, prompts
from herdrmux.tasks.board import TaskBoard
from herdrmux.tasks.launcher import TaskLauncher
from herdrmux.tasks.projects import holding
from herdrmux.tasks.records import CheckResult, Task
from herdrmux.tasks.scripts import ScriptResult, run_script
from herdrmux.tasks.work import dropping, landing, making, merging, syncing
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.settings import SETTINGS_FILE, read_settings
from herdrmux.tasks.work.snapshots import WorktreeSnapshot, edited_since, take_snapshot
from herdrmux.tasks.workspaces import close_workspace

_TEARDOWN_SECONDS = 120
_SHOWN_LINES = 20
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
    api: Api,
    launcher: TaskLauncher,
    project: Project,
    task: Task,
    command: str,
    before: WorktreeSnapshot,
) -> ScriptResult:
    project.git_of(task)  # which refuses a worktree that has gone
    result = await _run(api, launcher, project, task, task, command)
    after = await off_loop(take_snapshot, project, task)
    tree = before.tree if await off_loop(edited_since, project.git, before, after) else after.tree
    await off_loop(project.store.update, task, check=CheckResult(result.status, tree))
    return result


async def _run(
    api: Api, launcher: TaskLauncher, project: Project, task: Task, place: Task, command: str
) -> ScriptResult:
    """`place` gives the directory and the variables."""
    environment, log = launcher.environment_of(project, place), project.store.path(task.name, "log")
    api.peer.is_waiting = True
    result = await run_script(command, place.path, environment, log, api.peer.gone)
    api.peer.is_waiting = False
    return result


async def _check_result(
    api: Api, launcher: TaskLauncher, project: Project, task: Task, built: merging.Built
) -> None:
    """In a scratch worktree, set up like a task: the task's own tools may read the task's files."""
    setup, command = await _command(project, "setup"), await _command(project, "check")
    place, is_set_up = replace(task, path=merging.scratch_path(task)), False
    where = f"on the result of merging with {built.landing.branch}"
    advice = f"`task sync {task.name}` and `task check {task.name} --send` tell its agent"
    try:
        await off_loop(merging.make_scratch, project, task, built.landing.after)
        if setup:
            port = await off_loop(making.claim_ports, Path(place.path))
            place, is_set_up = replace(place, name=f"{task.name}-merging", port=port), True
            await off_loop(making.copy_included, project, place.path)
            if (result := await _run(api, launcher, project, task, place, setup)).status:
                raise _check_failed(result, f"the set-up failed {where}", advice)
        else:
            await off_loop(merging.link_ignored, project, task)
        if (result := await _run(api, launcher, project, task, place, command)).status:
            raise _check_failed(result, f"the check failed {where}", advice)
    finally:
        if is_set_up:
            await _tear_down(launcher, project, place)
            await off_loop(project.store.path(place.name, "log").unlink, missing_ok=True)
        await off_loop(merging.remove_scratch, project, task)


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
            await off_loop(dropping.check_removable, project, task, discard or force)
        command = await _command(project, "check") if check and is_due else ""
        base = project.branches[plan.into]
        # With all of its base in it, the task's own files are the result.
        is_result = bool(command) and await off_loop(project.git.contains, snapshot.commit, base)
        if is_result:
            result = await _run_check(api, launcher, project, task, command, snapshot)
            if result.status:
                advice = f"`task check {task.name} --send` tells its agent"
                raise _check_failed(result, "the check failed", advice)
        for _ in range(_MERGE_ATTEMPTS):
            project = await off_loop(project.again)
            built = await off_loop(merging.build, project, task, plan, snapshot, is_due)
            if command and not (is_result and built.landing.before == base):
                await _check_result(api, launcher, project, task, built)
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


def _check_failed(result: ScriptResult, what: str, advice: str) -> CodedError:
    output = "\n".join(result.tail.strip().splitlines()[-_SHOWN_LINES:])
    message = f"nothing was merged: {what}, with status {result.status}; {advice}"
    return CodedError("check_failed", f"{message}\n{output}".strip())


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
        await off_loop(dropping.check_removable, project, task, discard or force)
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
    notes = await off_loop(dropping.remove_task, project, task)
    return {"name": task.name, "ref": ref, "notes": [note] * bool(note) + notes}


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
