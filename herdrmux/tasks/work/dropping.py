"""Removing a task while keeping its work under a ref, and bringing it back."""

import json
import os
import shutil
import time
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from urllib.parse import quote

from herdrmux.errors import CodedError
from herdrmux.system.git import GitFailed
from herdrmux.tasks.records import Stage, Task
from herdrmux.tasks.work import leftovers, making, store
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.snapshots import copy_of_index, loose_commit, take_snapshot
from herdrmux.wire.tasks import some

KEPT_DAYS = 30
_REFS = "refs/herdrmux/dropped"


class DroppedTask(NamedTuple):
    """Its commit holds the files. The parents are the task's head, and then its index."""

    task: Task
    ref: str
    head: str
    staged: str
    when: float

    @property
    def expires(self) -> float:
        return self.when + KEPT_DAYS * 86400


def _ref(task: Task) -> str:
    return f"{_REFS}/{quote(task.name, safe='')}/{task.created}"


def check_removable(project: Project, task: Task, discard: bool) -> None:
    """Refuse, unless what cannot be kept may be discarded."""
    worktree = project.repository.at(task.path)
    if worktree and "locked" in worktree.flags:
        raise CodedError("task_locked", f"{task.path} is locked; `git worktree unlock` frees it")
    if discard or project.worktree(task) is None:
        return
    if lost := _not_kept(project, task, leftovers.find(project, task)):
        message = f"removing {task.name} would delete {lost}; --discard lets that happen"
        raise CodedError("task_has_unkept_work", message)


def _not_kept(project: Project, task: Task, found: leftovers.Leftovers) -> str:
    parts = [f"{some(found.too_large)} (ignored, and too large to keep)"] * bool(found.too_large)
    try:
        submodules = [n for n in project.git_of(task).submodules_with_work() if n not in found.kept]
        parts += [f"the work in the submodule {name} that is nowhere else" for name in submodules]
    except GitFailed as error:
        parts.append(f"any work in its submodules, which cannot be read ({error})")
    return " and ".join(parts)


def keep_work(project: Project, task: Task) -> str:
    """Returns the ref. It may be called again, as the work goes on changing."""
    git, ref = project.git, _ref(task)
    if project.worktree(task) is None and git.commit_of(ref):
        return ref  # an earlier removal got this far
    snapshot = take_snapshot(project, task)
    staged = f"{snapshot.head}^{{tree}}"
    if project.worktree(task):
        with suppress(GitFailed), copy_of_index(project.git_of(task)) as aside:
            staged = aside.run("write-tree")  # which fails while a conflict is open
    index = loose_commit(git, staged, [snapshot.head], "index")
    record = project.store.get(task.name) or task
    note = json.dumps({"task": store.encode(record), "when": time.time()})
    git.run("update-ref", ref, loose_commit(git, snapshot.tree, [snapshot.head, index], note))
    return ref


def remove_task(project: Project, task: Task) -> list[str]:
    """After `keep_work`. The worktree goes in one step, so that no half of it is ever kept.

    Returns a note on what could not be kept, if anything.
    """
    git, trash, notes = project.git, f"{task.path}.removed", []
    delete_folder(trash)
    if project.worktree(task):
        found = leftovers.find(project, task)
        if lost := _not_kept(project, task, found):
            notes.append(f"Deleted for good: {lost}.")
        leftovers.set_aside(project, task, found.kept)
        os.rename(task.path, trash)
    git.attempt("worktree", "remove", "--force", task.path)
    delete_folder(trash)
    tip = git.commit_of(f"refs/heads/{task.branch}")
    if tip and git.contains(_ref(task), tip):
        git.attempt("branch", "-D", task.branch)
    for other in project.store.all():
        if other.base == task.branch and not git.has_branch(task.branch):
            project.store.update(other, base=task.base)
    project.store.forget(task)
    dropped_tasks(project)  # so that old ones go, even if nobody lists them
    return notes


def delete_folder(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if os.path.exists(folder):  # some tools leave read-only folders
        for path, _, _ in os.walk(folder):
            with suppress(OSError):
                os.chmod(path, 0o700)
        shutil.rmtree(folder, ignore_errors=True)


def dropped_tasks(project: Project) -> list[DroppedTask]:
    """The newest first. Those whose time is up are let go."""
    listing = project.git.run("for-each-ref", "--format=%(refname) %(parent) %(subject)", _REFS)
    found = []
    for line in listing.splitlines():
        with suppress(ValueError, TypeError, KeyError):  # a ref that somebody else put there
            ref, head, index, text = line.split(" ", 3)
            note = json.loads(text)
            each = DroppedTask(store.decode(note["task"]), ref, head, index, float(note["when"]))
            if each.expires < time.time():
                delete_folder(str(leftovers.folder_of(project, each.task)))
                project.git.attempt("update-ref", "-d", ref)
            else:
                found.append(each)
    return sorted(found, key=lambda each: -each.when)


def restore_task(project: Project, name: str, folder: str, stage: Stage) -> Task:
    making.check_name(project, name)
    dropped = next((each for each in dropped_tasks(project) if each.task.name == name), None)
    if dropped is None:
        message = f"no task {name} was dropped in the last {KEPT_DAYS} days"
        raise CodedError("task_not_found", message)
    branch = dropped.task.branch
    while branch in project.branches:
        branch += "-restored"
    draft = replace(dropped.task, branch=branch, stage=stage, problem="", landing=None)
    if dropped.task.stage is Stage.READY:
        draft = replace(draft, prompt="")  # its agent has had that
    task = making.make_task(project, draft, folder, dropped.head)
    git = project.git.at(task.path)
    git.run("read-tree", "--reset", "-u", dropped.ref)
    git.run("read-tree", "--reset", dropped.staged)
    leftovers.bring_back(project, dropped.task, task.path)
    git.run("update-ref", "-d", dropped.ref)
    return task
