"""Merging a task into its base.

The result is made in a scratch worktree, with git's own commands and so with its hooks and signing.
Only then does the base move, by a fast-forward. Up to that step nothing of the user's has changed.
"""

import os
import re
import shlex
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from herdrmux.errors import CodedError
from herdrmux.system.git import Git, GitFailed, private_folder
from herdrmux.tasks.records import Landing, Task
from herdrmux.tasks.work.forecast import fork_point, merge_in_memory, why_no_forecast
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.snapshots import Snapshot, edited_since, take_snapshot
from herdrmux.wire.tasks import some

Strategy = Literal["merge", "squash", "rebase"]

_CONFLICT_MARKER = re.compile(rb"(?m)^(<{7}|>{7}) ")
_UNFINISHED = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "sequencer": "a cherry-pick",
    "BISECT_LOG": "a bisection",
}
# These react to a result that stands. The fast-forward runs post-merge, in the user's checkout.
_HELD_BACK = ("post-merge", "post-checkout")


class MergePlan(NamedTuple):
    into: str
    strategy: Strategy
    commits_first: bool
    message: str


class Built(NamedTuple):
    landing: Landing
    work: str  # the task's last commit, which is new if its uncommitted work went in


def unresolved_files(git: Git) -> list[str]:
    return list(
        dict.fromkeys(each.partition("\t")[2] for each in git.fields("ls-files", "-u", "-z"))
    )


def settled_snapshot(project: Project, task: Task) -> Snapshot:
    """Refuses a task that is in the middle of something."""
    if worktree := project.worktree(task):
        git = project.git_of(task)
        private = private_folder(Path(task.path))
        for name, what in _UNFINISHED.items():
            if (private / name).exists():
                raise CodedError("task_unfinished", f"{task.name} is in the middle of {what}")
        if worktree.branch != task.branch:
            message = f"{task.path} is on {worktree.branch or 'no branch'}, not on {task.branch}"
            raise CodedError("task_unfinished", message)
        # An agent may mend a conflict in the files, and be unable to tell git so.
        if still_open := [f for f in unresolved_files(git) if _has_markers(Path(task.path, f))]:
            raise CodedError("task_unfinished", f"{task.name} has conflicts in {some(still_open)}")
    return take_snapshot(project, task, strict=True)


def _has_markers(path: Path) -> bool:
    return path.is_file() and bool(_CONFLICT_MARKER.search(path.read_bytes()))


def examine(project: Project, task: Task, plan: MergePlan) -> tuple[Snapshot, bool]:
    """Refuses all that it can before the check. The flag says that the base lacks some work."""
    if plan.into not in project.branches or plan.into == task.branch:
        message = f"{plan.into[:200]} is no branch to merge into; name one with --into"
        raise CodedError("invalid_base", message)
    snapshot = settled_snapshot(project, task)
    if not snapshot.is_clean and not plan.commits_first:
        message = f"{task.name} has uncommitted work; --commit takes it along"
        raise CodedError("task_uncommitted", message)
    git, base = project.git, project.branches[plan.into]
    if snapshot.commit == task.start:
        raise CodedError("nothing_to_merge", f"{task.name} has changed nothing; drop it")
    if git.contains(base, snapshot.commit):
        return snapshot, False
    if why_no_forecast(git):
        return snapshot, True
    tree, conflicts = merge_in_memory(git, base, snapshot.commit)
    if conflicts:
        raise _conflict(task, plan, conflicts)
    _check_out_of_the_way(project, Landing(plan.into, base, tree))
    return snapshot, tree != git.run("rev-parse", f"{base}^{{tree}}")


def check_unchanged(project: Project, task: Task, checked: Snapshot) -> None:
    now = take_snapshot(project, task)
    if now.head != checked.head or edited_since(project.git, checked, now):
        message = f"{task.name} changed while it was being merged, so nothing was merged"
        raise CodedError("task_changed", message)


def _conflict(task: Task, plan: MergePlan, files: Sequence[str]) -> CodedError:
    advice = f"nothing was merged; `task sync {task.name} --send` has its agent resolve that"
    message = f"{task.name} conflicts with {plan.into}: {some(files)}; {advice}"
    return CodedError("merge_conflict", message)


def build(project: Project, task: Task, plan: MergePlan, snapshot: Snapshot, is_due: bool) -> Built:
    base = project.branches[plan.into]
    if not is_due:
        return Built(Landing(plan.into, base, base), snapshot.head)
    with _scratch_worktree(project, task, plan.into, snapshot.head) as git:
        try:
            work = snapshot.commit
            if not snapshot.is_clean and plan.strategy != "squash":
                git.run("read-tree", "--reset", "-u", snapshot.tree)
                if snapshot.merging:
                    merge_head = Path(git.path("--git-path", "MERGE_HEAD"))
                    merge_head.write_text("".join(f"{each}\n" for each in snapshot.merging))
                git.run("commit", "--quiet", "--file=-", stdin=plan.message or title_of(task))
                work = git.run("rev-parse", "HEAD")
            _combine(git, task, plan, base, work)
        except GitFailed as error:
            if files := unresolved_files(git):
                raise _conflict(task, plan, files) from None
            raise CodedError("merge_failed", f"nothing was merged: {error}") from None
        return Built(Landing(plan.into, base, git.run("rev-parse", "HEAD")), work)


def _combine(git: Git, task: Task, plan: MergePlan, base: str, work: str) -> None:
    if plan.strategy == "rebase":
        git.using("rebase.updateRefs=false").run("rebase", "--quiet", base)
        return
    git.run("checkout", "--quiet", "--force", "--detach", base)
    if plan.strategy == "merge":
        message = plan.message or f"Merge branch '{task.branch}'"
        git.run("merge", "--quiet", "--no-ff", "--commit", "--no-edit", "-m", message, work)
        return
    git.run("merge", "--quiet", "--ff", "--squash", work)
    if not git.succeeds("diff", "--cached", "--quiet"):
        message = plan.message or _squash_message(git, task, base, work)
        git.run("commit", "--quiet", "--file=-", stdin=message)


def title_of(task: Task) -> str:
    """For a commit that nobody gave a message."""
    line = task.prompt.strip().partition("\n")[0].strip()
    return line if 0 < len(line) <= 72 else f"Work on {task.name}"


def _squash_message(git: Git, task: Task, base: str, work: str) -> str:
    commits = f"{fork_point(git, task, base, work)}..{work}"
    log = git.fields("log", "-z", "--no-show-signature", "--no-merges", "--format=%B", commits)
    messages = [each.strip() for each in reversed(log) if each.strip()]
    if len(messages) == 1:
        return messages[0]
    subjects = (each.partition("\n")[0] for each in messages)
    return f"{title_of(task)}\n\n" + "".join(f"- {each}\n" for each in subjects)


@contextmanager
def _scratch_worktree(project: Project, task: Task, into: str, commit: str) -> Iterator[Git]:
    """Hooks and identity are the user's, and hooks find the tools that the task was set up with."""
    path, home = scratch_path(task), project.repository.on(into) or project.repository.main
    hooks = project.git.at(home.path).path("--git-path", "hooks")
    _remove_scratch(project, task)
    try:
        silent = project.git.using(f"core.hooksPath={os.devnull}")
        silent.run("worktree", "add", "--quiet", "--detach", path, commit)
        if project.worktree(task):
            _link_ignored(project.git_of(task), path)
        with tempfile.TemporaryDirectory(prefix="herdrmux-", dir=project.store.folder) as folder:
            _stand_in_for(Path(hooks), Path(folder))
            yield project.git.at(path).using(f"core.hooksPath={folder}", "submodule.recurse=false")
    finally:
        _remove_scratch(project, task)


def scratch_path(task: Task) -> str:
    return f"{task.path}.merging"


def _remove_scratch(project: Project, task: Task) -> None:
    shutil.rmtree(scratch_path(task), ignore_errors=True)
    project.git.attempt("worktree", "remove", "--force", "--force", scratch_path(task))


def _link_ignored(git: Git, scratch: str) -> None:
    ignored = git.fields(
        "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
    )
    for name in ignored:
        with suppress(OSError):
            Path(scratch, name).symlink_to(Path(git.directory, name))


def _stand_in_for(hooks: Path, folder: Path) -> None:
    """Scripts, not links: a hook may look for its neighbours by its own path."""
    for hook in hooks.iterdir() if hooks.is_dir() else ():
        if hook.name not in _HELD_BACK and hook.is_file() and os.access(hook, os.X_OK):
            script = f'#!/bin/sh\nexec {shlex.quote(str(hook))} "$@"\n'
            (folder / hook.name).write_bytes(os.fsencode(script))
            (folder / hook.name).chmod(0o700)


def _check_out_of_the_way(project: Project, landing: Landing) -> None:
    if (checkout := project.repository.on(landing.branch)) is None:
        return
    git = project.git.at(checkout.path)
    incoming = git.fields("diff-tree", "-r", "-z", "--name-only", landing.before, landing.after)
    status = git.fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    if files := sorted({entry[3:] for entry in status}.intersection(incoming)):
        message = f"nothing was merged: it would overwrite your changes in {checkout.path}"
        raise CodedError("checkout_has_changes", f"{message}: {some(files)}")


def land(project: Project, task: Task, built: Built) -> Task:
    """Move the base. `project` must be a fresh look."""
    landing = built.landing
    if landing.after != landing.before:
        if project.branches.get(landing.branch) != landing.before:
            message = f"{landing.branch} moved meanwhile, so nothing was merged; try again"
            raise CodedError("base_moved", message)
        _check_out_of_the_way(project, landing)
        task = project.store.update(task, landing=landing)
        try:
            _fast_forward(project, landing)
        except GitFailed as error:
            if not _settle(project.again(), task):
                raise CodedError("merge_failed", f"nothing was merged: {error}") from None
    return project.store.update(task, landing=None, merged_at=built.work)


def _fast_forward(project: Project, landing: Landing) -> None:
    if checkout := project.repository.on(landing.branch):
        git = project.git.at(checkout.path).using(f"branch.{landing.branch}.mergeOptions=")
        careful = "--no-autostash", "--no-overwrite-ignore", "--no-verify-signatures"
        git.run("merge", "--quiet", "--ff-only", *careful, landing.after)
    else:
        # Unlike update-ref, this refuses a branch that somebody is rebasing.
        alone = "--no-write-fetch-head", "--no-tags", "--no-recurse-submodules", "--no-auto-gc"
        refspec = f"{landing.after}:refs/heads/{landing.branch}"
        project.git.using("protocol.file.allow=always").run("fetch", "-q", *alone, ".", refspec)


def _settle(project: Project, task: Task) -> bool:
    """Whether an interrupted landing had moved the base. If not, its files are put back."""
    if (landing := task.landing) is None:
        return False
    now = project.branches.get(landing.branch)
    has_landed = now is not None and project.git.contains(now, landing.after)
    if now == landing.before and (checkout := project.repository.on(landing.branch)):
        # Git changes the files and then the branch. This keeps what the user has changed.
        git = project.git.at(checkout.path)
        locks = "index.lock", f"refs/heads/{landing.branch}.lock"
        paths = [git.path("--git-path", each) for each in locks]
        paths.append(os.path.join(project.repository.git_folder, "reftable/tables.list.lock"))
        if any(map(os.path.exists, paths)):
            return False  # git has outlived its server, and may yet finish
        git.attempt("read-tree", "-m", "-u", landing.after, landing.before)
    project.store.update(task, landing=None)
    return has_landed


def recover(project: Project, task: Task) -> None:
    """Clear up after a merge that was cut short. One that is under way holds the lock."""
    if task.landing or project.repository.at(scratch_path(task)):
        with suppress(CodedError), project.store.lock(task.name, patience=0):
            _settle(project.again(), project.store.get(task.name) or task)
            _remove_scratch(project, task)


def follow_base(project: Project, task: Task, built: Built, snapshot: Snapshot) -> None:
    """A task that is kept goes on from the result, so that its work is not merged twice."""
    if project.worktree(task) is None or project.head(task) != snapshot.head:
        return
    git = project.git_of(task)
    git.run("reset", "--quiet", "--mixed", built.work)
    if git.succeeds("reset", "--quiet", "--keep", built.landing.after):
        project.store.update(task, merged_at=built.landing.after)
