"""Removing a task while keeping its work under a ref, and bringing it back."""

import json
import os
import shutil
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple
from urllib.parse import quote

from herdrmux.errors import CodedError
from herdrmux.system.git import GitFailed
from herdrmux.tasks.records import Stage, Task
from herdrmux.tasks.work import making, store
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.snapshots import copy_of_index, loose_commit, take_snapshot

KEPT_DAYS = 30
_REFS = "refs/herdrmux/dropped"


class Dropped(NamedTuple):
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


def check_removable(project: Project, task: Task, force: bool) -> None:
    """Refuse what a ref cannot keep."""
    worktree = project.worktree(task)
    if worktree is None:
        return
    if "locked" in worktree.flags:
        raise CodedError("task_locked", f"{task.path} is locked; `git worktree unlock` frees it")
    if force:
        return
    git = project.git_of(task)
    try:
        entries = git.fields("ls-tree", "-r", "-z", take_snapshot(project, task, strict=True).tree)
        links = [each.partition("\t")[2] for each in entries if each.startswith("160000")]
        nested = [each for each in links if Path(task.path, each, ".git").is_dir()]
        holders = nested or git.submodules_with_work()
        problem = holders and f"{holders[0]} is a repository with work of its own"
    except GitFailed as error:
        problem = str(error)
    if problem:
        message = f"not all of {task.name} could be kept: {problem}; --force removes it anyway"
        raise CodedError("task_has_unkept_work", message)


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


def remove_task(project: Project, task: Task) -> None:
    """After `keep_work`. The worktree goes in one step, so that no half of it is ever kept."""
    git, trash = project.git, f"{task.path}.removed"
    _delete(trash)
    if project.worktree(task):
        os.rename(task.path, trash)
    git.attempt("worktree", "remove", "--force", task.path)
    _delete(trash)
    tip = git.commit_of(f"refs/heads/{task.branch}")
    if tip and git.contains(_ref(task), tip):
        git.attempt("branch", "-D", task.branch)
    for other in project.store.all():
        if other.base == task.branch and not git.has_branch(task.branch):
            project.store.update(other, base=task.base)
    project.store.forget(task)
    dropped_tasks(project)  # so that old ones go, even if nobody lists them


def _delete(folder: str) -> None:
    shutil.rmtree(folder, ignore_errors=True)
    if os.path.exists(folder):  # some tools leave read-only folders
        for path, _, _ in os.walk(folder):
            with suppress(OSError):
                os.chmod(path, 0o700)
        shutil.rmtree(folder, ignore_errors=True)


def dropped_tasks(project: Project) -> list[Dropped]:
    """The newest first. Those whose time is up are let go."""
    listing = project.git.run("for-each-ref", "--format=%(refname) %(parent) %(subject)", _REFS)
    found = []
    for line in listing.splitlines():
        with suppress(ValueError, TypeError, KeyError):  # a ref that somebody else put there
            ref, head, index, text = line.split(" ", 3)
            note = json.loads(text)
            each = Dropped(store.decode(note["task"]), ref, head, index, float(note["when"]))
            if each.expires < time.time():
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
    git.run("update-ref", "-d", dropped.ref)
    return task
