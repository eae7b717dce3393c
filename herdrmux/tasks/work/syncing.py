"""Bringing a task's base into it."""

from collections.abc import Sequence
from typing import NamedTuple

from herdrmux.errors import CodedError
from herdrmux.system.git import GitFailed
from herdrmux.tasks.records import Task
from herdrmux.tasks.work.forecast import merge_in_memory, why_no_forecast
from herdrmux.tasks.work.merging import settled_snapshot, title_of, unresolved_files
from herdrmux.tasks.work.project import Project
from herdrmux.wire.tasks import some


class Synced(NamedTuple):
    commits: int
    conflicts: Sequence[str] = ()  # left open in the worktree


def sync(project: Project, task: Task, commits_first: bool, leaves_conflicts: bool) -> Synced:
    """Uncommitted work is committed first if asked, or if a conflict is to be left in it."""
    git, base = project.git_of(task), project.commit_of_base(task.base)
    if base is None:
        raise CodedError("invalid_base", f"the base of {task.name}, {task.base}, has gone")
    snapshot = settled_snapshot(project, task)
    count = int(git.run("rev-list", "--count", f"{snapshot.commit}..{base}"))
    foreseen = count and not why_no_forecast(git) and merge_in_memory(git, snapshot.commit, base)
    conflicts = foreseen.conflicts if foreseen else ()
    if conflicts and not leaves_conflicts:
        raise _conflict(task, conflicts)
    if not snapshot.is_clean and (commits_first or conflicts):
        git.run("add", "--all")
        git.run("commit", "--quiet", "--file=-", stdin=title_of(task))
    elif count and (snapshot.merging or _overlaps(project, task, base)):
        message = f"{task.name} has uncommitted work in the way; --commit commits it first"
        raise CodedError("task_uncommitted", message)
    if not count:
        return Synced(0)
    named = f"refs/heads/{task.base}" if task.base in project.branches else task.base
    try:
        careful = "--no-autostash", "--no-overwrite-ignore"
        git.run(
            "merge", "-q", "--ff", *careful, "-m", f"Merge {task.base} into {task.branch}", named
        )
    except GitFailed as error:
        if (conflicts := unresolved_files(git)) and leaves_conflicts:
            return Synced(count, conflicts)
        git.attempt("merge", "--abort")
        if conflicts:
            raise _conflict(task, conflicts) from None
        raise CodedError("merge_failed", f"nothing was brought in: {error}") from None
    return Synced(count)


def _overlaps(project: Project, task: Task, base: str) -> bool:
    """Git merges only into an index that matches the head, and only past files that it leaves."""
    git = project.git_of(task)
    incoming = set(git.fields("diff", "-z", "--name-only", "--no-renames", f"HEAD...{base}"))
    status = git.fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    return any(entry[0] not in " ?" or entry[3:] in incoming for entry in status)


def _conflict(task: Task, files: Sequence[str]) -> CodedError:
    advice = "nothing was changed; --send has its agent resolve that"
    message = f"{task.name} conflicts with {task.base}: {some(files)}; {advice}"
    return CodedError("merge_conflict", message)
