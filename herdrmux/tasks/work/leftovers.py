"""The files of a worktree that no commit holds. They are set aside when their task is removed."""

import filecmp
import os
import shutil
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from herdrmux.system.git import private_folder
from herdrmux.tasks.records import Task
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.snapshots import copy_of_index

MOST_IGNORED_BYTES = 100 << 20
# Tools make these again: folders with such a name, or with such a file in them.
_CACHE_NAMES, _CACHE_MARKS = {"node_modules", "__pycache__"}, ("CACHEDIR.TAG", "pyvenv.cfg")


class Leftovers(NamedTuple):
    kept: list[str]
    too_large: list[str]


def folder_of(project: Project, task: Task) -> Path:
    return Path(project.repository.git_folder, "herdrmux", "dropped", str(task.created))


def find(project: Project, task: Task) -> Leftovers:
    top = Path(task.path)
    with copy_of_index(project.git_of(task)) as git:
        git.attempt("add", "--all", "--ignore-errors")
        others = "ls-files", "-z", "--others", "--exclude-standard"
        kept = git.fields(*others, "--modified")  # what git could not add
        ignored = git.fields(*others, "--ignored", "--directory")
        entries = git.fields("ls-files", "-z", "--stage", "-v")
    for entry in entries:
        details, _, name = entry.partition("\t")
        tag, mode, *_ = details.split()
        if mode == "160000":  # a repository, of which a commit holds only the name of its head
            kept = [each for each in kept if each != name]
            kept += [name] * _has_own_files(top, name)
        elif tag != "H":  # git was told to overlook its changes
            kept.append(name)
    kept = [name for name in dict.fromkeys(kept) if os.path.lexists(top / name)]
    # A folder that holds nothing but ignored files may be listed as well as they are.
    around = {parent for name in ignored for parent in Path(name).parents}
    own = (n for n in ignored if Path(n) not in around and not _is_replaceable(project, top, n))
    room, too_large = MOST_IGNORED_BYTES, list[str]()
    for size, name in sorted((_size(top / name), name) for name in own):
        room -= size
        (kept if room >= 0 else too_large).append(name)
    return Leftovers(kept, too_large)


def _has_own_files(top: Path, name: str) -> bool:
    """Not so a submodule that git has checked out: its repository goes with the worktree."""
    folder, submodules = top / name, private_folder(top) / "modules"
    is_filled = folder.is_dir() and any(folder.iterdir())
    return is_filled and not private_folder(folder).is_relative_to(submodules)


def _is_replaceable(project: Project, top: Path, name: str) -> bool:
    path = top / name
    if name.endswith("/"):
        return path.name in _CACHE_NAMES or any((path / each).exists() for each in _CACHE_MARKS)
    for checkout in project.own_checkouts[:1]:
        with suppress(OSError):
            return filecmp.cmp(path, Path(checkout.path, name), shallow=False)
    return False


def _size(path: Path) -> int:
    """It stops counting past the limit."""
    total, due = 0, [path]
    while due and total <= MOST_IGNORED_BYTES:
        with suppress(OSError):
            total += (each := due.pop()).lstat().st_size
            due += each.iterdir() if each.is_dir() and not each.is_symlink() else ()
    return total


def set_aside(project: Project, task: Task, names: list[str]) -> None:
    for name in names:
        if os.path.lexists(source := Path(task.path, name)):
            _move(source, folder_of(project, task) / name)


def bring_back(project: Project, dropped: Task, path: str) -> None:
    if (folder := folder_of(project, dropped)).exists():
        _move(folder, Path(path))


def _move(source: Path, target: Path) -> None:
    """Folders are joined, and a file takes the place of what is there."""
    if target.is_dir() and not target.is_symlink():
        if source.is_dir() and not source.is_symlink():
            for each in list(source.iterdir()):
                _move(each, target / each.name)
            source.rmdir()
            return
        target.rmdir()
    target.parent.mkdir(parents=True, exist_ok=True)
    target.unlink(missing_ok=True)
    shutil.move(source, target)
