"""A repository and its tasks, as git has them now."""

import os
import re
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from pathlib import Path

from herdrmux.errors import CodedError
from herdrmux.system.git import Git, Repository, Worktree, private_folder
from herdrmux.tasks.records import Task
from herdrmux.tasks.work.store import TaskStore


def _mark(task: Task, worktree: str) -> Path:
    return private_folder(Path(worktree)) / f"herdrmux-task-{task.created}"


def mark_worktree(task: Task) -> None:
    """The mark moves with it, and tells it from one of the user's that is on the task's branch."""
    _mark(task, task.path).touch()


def _with_main_checkout(repository: Repository) -> Repository:
    """With --separate-git-dir, git cannot find it from a worktree, so the tasks remember it."""
    main, *linked = repository.worktrees
    if main.path == repository.git_folder and "bare" not in main.flags:
        known = (task.repository for task in TaskStore(repository.git_folder).all())
        main = replace(main, path=next(filter(os.path.isdir, known), main.path))
    return replace(repository, worktrees=[main, *linked])


class Project:
    """One look at the repository. After changing its branches or worktrees, look `again`."""

    def __init__(self, git: Git) -> None:
        self.repository = _with_main_checkout(git.repository())
        self.git = git.at(self.repository.main.path)
        self.store = TaskStore(self.repository.git_folder)
        self._present = {
            each.path: each
            for each in self.repository.worktrees
            if os.path.exists(os.path.join(each.path, ".git"))
        }

    def again(self) -> "Project":
        return Project(self.git)

    @cached_property
    def branches(self) -> dict[str, str]:
        listing = self.git.run(
            "for-each-ref", "--format=%(refname:strip=2) %(objectname)", "refs/heads"
        )
        return dict(line.rpartition(" ")[::2] for line in listing.split("\n") if line)

    @cached_property
    def tasks(self) -> list[Task]:
        return list(filter(None, map(self._follow_git, self.store.all())))

    def find(self, name: str | None) -> Task:
        """With no name, the one whose worktree was asked from."""
        here = self.repository.here.path
        for task in self.tasks:
            if task.name == name or (name is None and task.path == here):
                return task
        problem = f"{here} is no task's worktree" if name is None else f"no task {name[:200]}"
        known = ", ".join(task.name for task in self.tasks) or "none"
        raise CodedError("task_not_found", f"{problem} (tasks: {known})")

    def rivals(self, task: Task) -> list[str]:
        others = (each for each in self.tasks if each.name != task.name)
        return [each.name for each in others if task.rivalry and each.rivalry == task.rivalry]

    def worktree(self, task: Task) -> Worktree | None:
        """None if its files have gone."""
        return self._present.get(task.path)

    def git_of(self, task: Task) -> Git:
        if self.worktree(task) is None:
            message = f"{task.path} has gone; `task start {task.name}` makes it again"
            raise CodedError("task_worktree_missing", message)
        return self.git.at(task.path)

    def head(self, task: Task) -> str:
        worktree = self.worktree(task)
        has_commit = worktree is not None and worktree.head.strip("0")
        return (
            worktree.head if worktree and has_commit else self.branches.get(task.branch, task.start)
        )

    def commit_of_base(self, base: str) -> str | None:
        return self.branches.get(base) or self.git.commit_of(base)

    @cached_property
    def own_checkouts(self) -> list[Worktree]:
        """The user's, the main one first. What agents write in theirs sets nothing up."""
        taken = {task.path for task in self.tasks}
        return [
            each
            for each in self.repository.worktrees
            if not each.flags & {"bare", "prunable"} and each.path not in taken
            if each.branch or not each.is_linked
        ]

    def _is_own(self, task: Task, branch: str) -> bool:
        """Its branch under a new name, or one made since. Any other is not ours to delete."""
        words = "reflog", "show", "--date=unix", "--format=%gd %gs", f"refs/heads/{branch}", "--"
        history = self.git.attempt(*words).output
        times = re.findall(r"(?m)^\S+@\{([0-9]+)\} ", history)
        is_newer = bool(times) and int(times[-1]) > task.created / 1e9
        return is_newer or f"renamed refs/heads/{task.branch} to " in history

    def _follow_git(self, task: Task) -> Task | None:
        """Its worktree may have been moved by hand, its branch renamed, or both removed."""
        worktree = self.repository.at(task.path)
        if worktree and task.branch in self.branches:
            return task
        # While a command holds it, it is only halfway made or removed.
        with suppress(CodedError), self.store.lock(task.name, patience=0):
            now = self.git.repository()
            worktree, moved = now.at(task.path), now.on(task.branch)
            has_branch = self.git.has_branch(task.branch)
            if (
                worktree
                and worktree.branch
                and not has_branch
                and self._is_own(task, worktree.branch)
            ):
                return self.store.update(task, branch=worktree.branch)
            if not worktree and moved and _mark(task, moved.path).exists():
                return self.store.update(task, path=moved.path)
            if not worktree and not has_branch:
                self.store.forget(task)
                return None
        return task
