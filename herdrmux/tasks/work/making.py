"""Making a task's worktree, with its ignored files and its ports."""

import errno
import os
import shutil
import socket
import threading
import time
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from herdrmux.api.checkouts import claim_path
from herdrmux.errors import CodedError, UserError
from herdrmux.model.herdr.ids import PORTS_EACH
from herdrmux.system.git import is_within
from herdrmux.system.paths import state_folder
from herdrmux.tasks.records import Task
from herdrmux.tasks.work.project import Project, mark_worktree

INCLUDE_FILE = ".worktreeinclude"
# Above what people choose for their servers, and below what the system hands out.
_PORTS = range(20000, 32000, PORTS_EACH)
_LOCAL_ADDRESSES = "0.0.0.0", "127.0.0.1", "::", "::1"
_LONGEST_NAME = 60
_claiming = threading.Lock()


def choose_base(project: Project, base: str | None) -> tuple[str, str]:
    """Its name and its commit. From within a task, the default is that task's own base."""
    here = project.repository.here
    if base is None or base == "HEAD":
        within = [task.base for task in project.tasks if task.path == here.path and base is None]
        bare = "bare" in here.flags and project.git.run("branch", "--show-current")
        base = next(iter(within), None) or here.branch or bare or here.head
    asked_from = project.git.at(here.path)
    if not (commit := project.branches.get(base) or asked_from.commit_of(base)):
        advice = "; a task starts from one, so make a first commit" * (not project.branches)
        raise CodedError("invalid_base", f"{base[:200]} names no commit{advice}")
    is_branch = base in project.branches or project.git.commit_of(f"refs/remotes/{base}")
    return base if is_branch else commit, commit


def check_name(project: Project, name: str) -> None:
    if len(os.fsencode(name)) > _LONGEST_NAME:
        raise CodedError("invalid_task_name", f"a name has {_LONGEST_NAME} bytes at most")
    try:
        project.git.check_branch_name(name)
    except UserError as error:
        raise CodedError("invalid_task_name", str(error)) from None
    if any(task.name == name for task in project.tasks):
        raise CodedError("task_exists", f"there is a task {name} already")


def check_new_name(project: Project, name: str) -> None:
    check_name(project, name)
    if name in project.branches:
        raise CodedError("task_exists", f"there is a branch {name} already; choose another name")


def make_task(project: Project, draft: Task, folder: str, commit: str) -> Task:
    """Its record comes first, so that whatever a crash leaves behind is listed."""
    store, git = project.store, project.git
    with store.lock(draft.name):
        if store.get(draft.name):
            raise CodedError("task_exists", f"there is a task {draft.name} already")
        is_free = draft.path and not (
            os.path.lexists(draft.path) or project.repository.at(draft.path)
        )
        path = draft.path if is_free else claim_path(folder, project.repository, draft.name)
        task = store.save(
            replace(draft, path=path, created=time.time_ns(), repository=git.directory)
        )
        try:
            task = store.update(task, port=claim_ports(store.path(task.name)))
            git.add_worktree(path, task.branch, "--no-track", commit)
        except UserError:
            store.forget(task)
            with suppress(OSError):
                os.rmdir(path)
            raise
        mark_worktree(task)
        copy_included(project, path)
    return task


def remake_worktree(project: Project, task: Task) -> None:
    project.git.attempt("worktree", "remove", "--force", task.path)  # git's note of the lost one
    project.git.add_worktree(task.path, task.branch)
    mark_worktree(task)
    copy_included(project, task.path)


def copy_included(project: Project, path: str) -> None:
    """The files that git ignores, and that `.worktreeinclude` names."""
    sources = (each.path for each in project.own_checkouts)
    source = next((each for each in sources if Path(each, INCLUDE_FILE).is_file()), None)
    if source is None:
        return
    git = project.git.at(source)
    named = git.fields("ls-files", "-z", "--others", "--ignored", f"--exclude-from={INCLUDE_FILE}")
    asked = "".join(f"./{name}\0" for name in named)  # or a leading colon would be git's magic
    for name in git.attempt("check-ignore", "-z", "--stdin", stdin=asked).output.split("\0")[:-1]:
        original, copy = Path(source, name), Path(path, name)
        is_inside = is_within(os.path.realpath(copy.parent), path)
        if is_inside and not name.endswith("/") and not os.path.lexists(copy):
            copy.parent.mkdir(parents=True, exist_ok=True)
            shutil.copy2(original, copy, follow_symlinks=False)


def claim_ports(record: Path) -> int:
    """A claim is a link to the task's record, so it lapses however the task ends."""
    folder = state_folder() / "task-ports"
    folder.mkdir(mode=0o700, parents=True, exist_ok=True)
    with _claiming:
        for claim in folder.iterdir():
            if not claim.exists() or claim.readlink() == record:
                claim.unlink(missing_ok=True)
        for port in _PORTS:
            if (folder / str(port)).exists() or any(map(_is_used, range(port, port + PORTS_EACH))):
                continue
            with suppress(FileExistsError):
                (folder / str(port)).symlink_to(record)
                return port
    raise UserError("every block of ports is taken; drop some tasks")


def _is_used(port: int) -> bool:
    for address in _LOCAL_ADDRESSES:
        try:
            with socket.socket(socket.AF_INET6 if ":" in address else socket.AF_INET) as probe:
                probe.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
                probe.bind((address, port))
        except OSError as error:
            if error.errno == errno.EADDRINUSE:
                return True
    return False
