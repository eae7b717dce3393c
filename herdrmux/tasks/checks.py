"""Running a repository's check and teardown, in a task's worktree or on the result of its merge."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from herdrmux.api.context import Api, HungUp
from herdrmux.errors import CodedError, UserError
from herdrmux.system.loop.background import off_loop
from herdrmux.tasks.launcher import TaskLauncher
from herdrmux.tasks.records import CheckResult, Task
from herdrmux.tasks.scripts import ScriptResult, run_script
from herdrmux.tasks.work import lending, making, merging
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.settings import read_settings
from herdrmux.tasks.work.snapshots import WorktreeSnapshot, edited_since, take_snapshot
from herdrmux.wire.tasks import some

_TEARDOWN_SECONDS = 120
_SHOWN_LINES = 20


async def approved_steps(project: Project, name: str) -> Sequence[str]:
    return await off_loop(lambda: read_settings(project).approved_steps(name))


async def check_task(
    api: Api,
    launcher: TaskLauncher,
    project: Project,
    task: Task,
    steps: Sequence[str],
    before: WorktreeSnapshot,
) -> ScriptResult:
    """In its own worktree. The result goes on record."""
    project.git_of(task)  # which refuses a worktree that has gone
    result = await _run(api, launcher, project, task, task, steps)
    after = await off_loop(take_snapshot, project, task)
    tree = before.tree if await off_loop(edited_since, project.git, before, after) else after.tree
    await off_loop(project.store.update, task, check=CheckResult(result.status, tree))
    return result


async def check_merged(
    api: Api, launcher: TaskLauncher, project: Project, task: Task, built: merging.Built
) -> None:
    """In a scratch worktree, set up like a task. Raises CodedError if that or the check fails."""
    setup, check = await approved_steps(project, "setup"), await approved_steps(project, "check")
    scratch, is_set_up = replace(task, path=merging.scratch_path(task)), False
    where = f"on the result of merging with {built.landing.branch}"
    advice = f"`task sync {task.name}` and `task check {task.name} --send` tell its agent"
    try:
        await off_loop(merging.make_scratch, project, task, built.landing.after)
        await off_loop(making.copy_included, project, scratch.path)
        if setup:
            port = await off_loop(making.claim_ports, Path(scratch.path))
            scratch, is_set_up = replace(scratch, name=f"{task.name}-merging", port=port), True
            if (result := await _run(api, launcher, project, task, scratch, setup)).status:
                raise check_failed(result, f"the set-up failed {where}", advice)
        elif withheld := await off_loop(lending.lend_for_check, project, task, scratch.path):
            advice = (
                f"it ran without {some(withheld)}, which may lead back to the task's own files; "
                f"after `task sync {task.name}` it runs in the task's worktree"
            )
        if (result := await _run(api, launcher, project, task, scratch, check)).status:
            raise check_failed(result, f"the check failed {where}", advice)
    finally:
        if is_set_up:
            await tear_down(launcher, project, scratch)
            await off_loop(project.store.path(scratch.name, "log").unlink, missing_ok=True)
        await off_loop(merging.remove_scratch, project, task)


async def _run(
    api: Api,
    launcher: TaskLauncher,
    project: Project,
    task: Task,
    place: Task,
    steps: Sequence[str],
) -> ScriptResult:
    """`place` gives the directory and the variables, and `task` the log."""
    environment, log = launcher.environment_of(project, place), project.store.path(task.name, "log")
    api.peer.is_waiting = True
    result = await run_script(steps, place.path, environment, log, api.peer.gone)
    api.peer.is_waiting = False
    return result


def check_failed(result: ScriptResult, what: str, advice: str) -> CodedError:
    output = "\n".join(result.tail.strip().splitlines()[-_SHOWN_LINES:])
    message = f"nothing was merged: {what}, with status {result.status}; {advice}"
    return CodedError("check_failed", f"{message}\n{output}".strip())


async def tear_down(launcher: TaskLauncher, project: Project, task: Task) -> str:
    """Returns what went wrong, which stops nothing."""
    environment, log = launcher.environment_of(project, task), project.store.path(task.name, "log")
    patience = asyncio.ensure_future(asyncio.sleep(_TEARDOWN_SECONDS))
    try:
        if not (steps := await approved_steps(project, "teardown")):
            return ""
        status, tail = await run_script(steps, task.path, environment, log, patience)
    except UserError as error:
        return str(error)
    except HungUp:
        return f"the teardown was stopped after {_TEARDOWN_SECONDS} seconds"
    finally:
        patience.cancel()
    last_line = tail.strip().rpartition("\n")[2]
    return f"the teardown failed with status {status}: {last_line}" if status else ""
