"""Noting a task's files around each turn of its agent."""

import os
from pathlib import Path

from herdrmux.tasks.records import Task
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.snapshots import take_snapshot


def note_turn_start(project: Project, task: Task, began: float) -> None:
    """The agent may have been quicker than we are. Then its turn counts from the last one's end."""
    before, now = task.turn_end or task.start, take_snapshot(project, task).tree
    listing = project.git.attempt("diff-tree", "-r", "-z", "--name-only", before, now).output
    is_ahead = any(_changed_at(Path(task.path, f)) >= began for f in listing.split("\0")[:-1])
    project.store.update(task, turn_start=before if is_ahead else now)


def _changed_at(path: Path) -> float:
    """A file that has gone changed its folder."""
    return next(each for each in (path, *path.parents) if os.path.lexists(each)).lstat().st_ctime
