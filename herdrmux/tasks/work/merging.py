"""Merging a task into its base.

The result is made in a scratch worktree, with git's own commands and so with its hooks and signing.
Only then does the base move (landing.py). Up to that step nothing of the user's has changed.
"""

import os
import re
import shlex
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Literal, NamedTuple

from herdrmux.errors import CodedError
from herdrmux.system.git import Git, GitFailed, unfinished_in
from herdrmux.tasks.records import Landing, Task
from herdrmux.tasks.work.dropping import delete_folder
from herdrmux.tasks.work.forecast import fork_point, merge_in_memory, why_no_forecast
from herdrmux.tasks.work.landing import check_out_of_the_way, check_settled, settle
from herdrmux.tasks.work.lending import lend_all
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.snapshots import WorktreeSnapshot, edited_since, take_snapshot
from herdrmux.wire.tasks import some

Strategy = Literal["merge", "squash", "rebase"]

_CONFLICT_MARKER = re.compile(rb"(?m)^(<{7}|>{7}) ")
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


def settled_snapshot(project: Project, task: Task) -> WorktreeSnapshot:
    """Refuses a task that is in the middle of something."""
    if worktree := project.worktree(task):
        git = project.git_of(task)
        if what := unfinished_in(task.path):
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


def examine(project: Project, task: Task, plan: MergePlan) -> tuple[WorktreeSnapshot, bool]:
    """Refuses all that it can before the check. The flag is false if the base has all the work."""
    if plan.into not in project.branches or plan.into == task.branch:
        message = f"{plan.into[:200]} is no branch to merge into; name one with --into"
        raise CodedError("invalid_base", message)
    check_settled(task)
    snapshot = settled_snapshot(project, task)
    if not snapshot.is_clean and not plan.commits_first:
        message = f"{task.name} has uncommitted work; --commit takes it along"
        raise CodedError("task_uncommitted", message)
    git, base = project.git, project.branches[plan.into]
    start = fork_point(git, task, base, snapshot.commit)
    if stray := _stray_repositories(git, start, snapshot.tree):
        advice = "make it a submodule, ignore it, or remove its .git"
        message = f"{some(stray)} is a repository, whose files would not be merged; {advice}"
        raise CodedError("task_has_repository", message)
    if snapshot.commit == task.start:
        raise CodedError("nothing_to_merge", f"{task.name} has changed nothing; drop it")
    if git.contains(base, snapshot.commit):
        return snapshot, False
    if why_no_forecast(git):
        return snapshot, True
    tree, conflicts = merge_in_memory(git, base, snapshot.commit)
    if conflicts:
        raise _conflict(task, plan, conflicts)
    check_out_of_the_way(project, Landing(plan.into, base, tree))
    return snapshot, tree != git.run("rev-parse", f"{base}^{{tree}}")


def _stray_repositories(git: Git, start: str, tree: str) -> list[str]:
    """Git would commit only the name of such a one's head, which nobody could fetch."""
    listing = git.fields("diff-tree", "-r", "-z", "--diff-filter=AT", start, tree)
    pairs = zip(listing[::2], listing[1::2], strict=True)
    if not (links := [name for entry, name in pairs if entry.split()[1] == "160000"]):
        return []
    known = git.attempt("config", "-z", f"--blob={tree}:.gitmodules", "--list").output
    return [name for name in links if f".path\n{name}\0" not in known]


def check_unchanged(project: Project, task: Task, checked: WorktreeSnapshot) -> None:
    now = take_snapshot(project, task)
    if now.head != checked.head or edited_since(project.git, checked, now):
        message = f"{task.name} changed while it was being merged, so nothing was merged"
        raise CodedError("task_changed", message)


def _conflict(task: Task, plan: MergePlan, files: Sequence[str]) -> CodedError:
    advice = f"nothing was merged; `task sync {task.name} --send` has its agent resolve that"
    message = f"{task.name} conflicts with {plan.into}: {some(files)}; {advice}"
    return CodedError("merge_conflict", message)


def build(
    project: Project, task: Task, plan: MergePlan, snapshot: WorktreeSnapshot, is_due: bool
) -> Built:
    if (base := project.branches.get(plan.into)) is None:
        raise CodedError("invalid_base", f"nothing was merged: {plan.into} has gone")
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
        _check_rebased(git, task, base, work)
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


def _check_rebased(git: Git, task: Task, base: str, work: str) -> None:
    """A rebase leaves out merge commits, and with them whatever was edited in one."""
    if not git.run("rev-list", "-1", "--merges", f"{base}..{work}"):
        return
    whole = work if why_no_forecast(git) else merge_in_memory(git, base, work).tree
    if lost := git.fields("diff-tree", "-r", "-z", "--name-only", whole, "HEAD"):
        problem = f"a rebase would lose what the merge commits of {task.name} did to {some(lost)}"
        raise CodedError("merge_failed", f"nothing was merged: {problem}; merge or squash it")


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
    try:
        make_scratch(project, task, commit)
        links = lend_all(project, task, path)
        with tempfile.TemporaryDirectory(prefix="herdrmux-", dir=project.store.folder) as folder:
            _stand_in_for(Path(hooks), Path(folder))
            # To git a link is no folder, so a hook's `git add --all` would commit it.
            escaped = (re.sub(r"[][*?\\ ]", r"\\\g<0>", n).replace("\n", "?") for n in links)
            Path(folder, "links").write_bytes(os.fsencode("".join(f"/{n}\n" for n in escaped)))
            settings = f"core.hooksPath={folder}", f"core.excludesFile={folder}/links"
            yield project.git.at(path).using(*settings, "submodule.recurse=false")
    finally:
        remove_scratch(project, task)


def scratch_path(task: Task) -> str:
    return f"{task.path}.merging"


def make_scratch(project: Project, task: Task, commit: str) -> None:
    remove_scratch(project, task)
    silent = project.git.using(f"core.hooksPath={os.devnull}")
    silent.run("worktree", "add", "--quiet", "--detach", scratch_path(task), commit)


def remove_scratch(project: Project, task: Task) -> None:
    delete_folder(scratch_path(task))
    project.git.attempt("worktree", "remove", "--force", "--force", scratch_path(task))


def _stand_in_for(hooks: Path, folder: Path) -> None:
    """Scripts, not links: a hook may look for its neighbours by its own path."""
    for hook in hooks.iterdir() if hooks.is_dir() else ():
        if hook.name not in _HELD_BACK and hook.is_file() and os.access(hook, os.X_OK):
            script = f'#!/bin/sh\nexec {shlex.quote(str(hook))} "$@"\n'
            (folder / hook.name).write_bytes(os.fsencode(script))
            (folder / hook.name).chmod(0o700)


def recover(project: Project, task: Task) -> None:
    """Clear up after a merge that was cut short. One that is under way holds the lock."""
    if task.landing or project.repository.at(scratch_path(task)):
        with suppress(CodedError), project.store.lock(task.name, patience=0):
            settle(project.again(), project.store.get(task.name) or task)
            remove_scratch(project, task)


def follow_base(project: Project, task: Task, built: Built, snapshot: WorktreeSnapshot) -> None:
    """A task that is kept goes on from the result, so that its work is not merged twice."""
    if project.worktree(task) is None or project.head(task) != snapshot.head:
        return
    git = project.git_of(task)
    git.run("reset", "--quiet", "--mixed", built.work)
    if git.succeeds("reset", "--quiet", "--keep", built.landing.after):
        project.store.update(task, merged_at=built.landing.after)
