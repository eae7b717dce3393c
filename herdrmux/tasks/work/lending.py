"""Linking a task's ignored files, such as its installed packages, into a scratch worktree."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

from herdrmux.system.git import is_within
from herdrmux.tasks.records import Task
from herdrmux.tasks.work.project import Project

_SEARCHED_BYTES = 1 << 20
_BINARY_TEST_BYTES = 4096


def lend_all(project: Project, task: Task, scratch: str) -> list[str]:
    """Returns the links' names."""
    names = _ignored(project, task)
    for name in names:
        _link(task, scratch, name)
    return names


def lend_for_check(project: Project, task: Task, scratch: str) -> list[str]:
    """Returns those that are withheld, since a check would find the task's sources through them.

    An editable install, a link to a package of the repository and a build folder all do that.
    """
    names, withheld = _ignored(project, task), []
    lent = {os.path.join(task.path, name) for name in names}

    def is_source(path: str) -> bool:
        around = map(str, (Path(path), *Path(path).parents))
        return is_within(path, task.path) and lent.isdisjoint(around)

    for name in names:
        if os.path.lexists(Path(scratch, name)):
            continue
        if any(map(is_source, _paths_named_in(os.path.join(task.path, name), task.path))):
            withheld.append(name)
        else:
            _link(task, scratch, name)
    return withheld


def _ignored(project: Project, task: Task) -> list[str]:
    if project.worktree(task) is None:
        return []
    listing = "ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"
    return [name.removesuffix("/") for name in project.git_of(task).fields(*listing)]


def _link(task: Task, scratch: str, name: str) -> None:
    with suppress(OSError):
        Path(scratch, name).symlink_to(Path(task.path, name))


def _paths_named_in(start: str, worktree: str) -> Iterator[str]:
    """Where the links at or below `start` lead, and the worktree's paths in the text files."""
    mention = re.compile(re.escape(os.fsencode(worktree)) + rb"(?![\w.-])(?:/[^\s\"':;,)]*)?")
    due = [start]
    while due:
        with suppress(OSError):
            if os.path.islink(path := due.pop()):
                yield os.path.realpath(path)
            elif os.path.isdir(path):
                due += (os.path.join(path, name) for name in os.listdir(path))
            elif os.path.isfile(path):
                with open(path, "rb") as file:
                    if b"\0" not in (text := file.read(_BINARY_TEST_BYTES)):
                        found = mention.findall(text + file.read(_SEARCHED_BYTES))
                        yield from (os.path.normpath(os.fsdecode(each)) for each in found)
