"""Moving a base forward to a finished merge, and undoing that step if it is cut short."""

import os
import time
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

from herdrmux.errors import CodedError
from herdrmux.system.git import Git, GitFailed, is_within, private_folder, unfinished_in
from herdrmux.system.processes import unreadable
from herdrmux.tasks.records import Landing, Task
from herdrmux.tasks.work.project import Project
from herdrmux.wire.tasks import some

# A file's time lags behind the clock, and a process's start is known only roughly.
_FILE_CLOCK_SECONDS, _PROCESS_CLOCK_SECONDS = 0.02, 2.0
# A program that has git built in holds a lock for less than this.
_LOCK_SECONDS = 1.0
# These may run for hours, and hold no lock.
_READERS = {"blame", "cat-file", "diff", "fsmonitor--daemon", "grep", "log", "show"}


def check_out_of_the_way(project: Project, landing: Landing) -> None:
    if (checkout := project.repository.on(landing.branch)) is None:
        return
    if what := unfinished_in(checkout.path):
        message = f"nothing was merged: {checkout.path} is in the middle of {what}"
        raise CodedError("checkout_has_changes", message)
    git = project.git.at(checkout.path)
    incoming = git.fields("diff-tree", "-r", "-z", "--name-only", landing.before, landing.after)
    status = git.fields("status", "--porcelain", "-z", "--no-renames", "--untracked-files=all")
    if files := sorted({entry[3:] for entry in status}.intersection(incoming)):
        message = f"nothing was merged: it would overwrite your changes in {checkout.path}"
        raise CodedError("checkout_has_changes", f"{message}: {some(files)}")


def check_settled(task: Task) -> None:
    if task.landing:
        raise CodedError("task_busy", f"{task.name}: {unsettled(task.landing)}")


def unsettled(landing: Landing) -> str:
    return f"its merge into {landing.branch} is unfinished, and waits for git to be free there"


def land(project: Project, task: Task, landing: Landing, work: str) -> bool:
    """`work` is the task's last commit. False if the base has moved since the merge was made."""
    project = project.again()
    if project.branches.get(landing.branch) != landing.before:
        return False
    if landing.after != landing.before:
        _move_base(project, task, landing)
    project.store.update(task, landing=None, merged_at=work)
    return True


def _move_base(project: Project, task: Task, landing: Landing) -> None:
    check_out_of_the_way(project, landing)
    landing = Landing(landing.branch, landing.before, landing.after, time.time())
    task = project.store.update(task, landing=landing)
    try:
        _fast_forward(project, landing)
    except GitFailed as error:
        if not settle(project, task):
            is_left = (project.store.get(task.name) or task).landing
            more = "; `task list` puts back what it changed, once git is free there" * bool(is_left)
            raise CodedError("merge_failed", f"nothing was merged: {error}{more}") from None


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


def settle(project: Project, task: Task) -> bool:
    """Whether an interrupted landing had moved the base. If not, its files are put back.

    While git is at work there, the landing stays on record for a later call.
    """
    if (landing := task.landing) is None:
        return False
    checkout = project.repository.on(landing.branch)
    is_free = _free_locks(project, landing, (checkout or project.repository.main).path)
    now = project.git.commit_of(f"refs/heads/{landing.branch}")
    if is_free:
        with suppress(GitFailed, OSError):
            if checkout and now == landing.before:
                _put_back(project.git.at(checkout.path), landing)
            project.store.update(task, landing=None)
    return now is not None and project.git.contains(now, landing.after)


def _changed_since(path: Path, landing: Landing) -> float:
    """When it changed, or 0 if it is missing or older than the landing."""
    with suppress(OSError):
        if (changed := path.lstat().st_ctime) >= landing.began - _FILE_CLOCK_SECONDS:
            return changed
    return 0


def _free_locks(project: Project, landing: Landing, checkout: str) -> bool:
    """Remove those that a killed git has left. False if a running one may hold them."""
    common, private = Path(project.repository.git_folder), private_folder(Path(checkout))
    names = "index", "HEAD", "ORIG_HEAD", "AUTO_MERGE", "reftable/tables.list"
    paths = {private / f"{name}.lock" for name in names}
    paths |= {common / f"refs/heads/{landing.branch}.lock", common / "reftable/tables.list.lock"}
    running = _running_gits(checkout, str(common))
    if any(each.is_moving(landing) for each in running):
        return False  # it has outlived its server, and may yet finish
    if not (locks := {path: when for path in paths if (when := _changed_since(path, landing))}):
        return True
    latest = max(locks.values())
    if any(each.may_lock and each.began < latest + _PROCESS_CLOCK_SECONDS for each in running):
        return False
    time.sleep(min(max(latest + _LOCK_SECONDS - time.time(), 0), _LOCK_SECONDS))
    for path, when in locks.items():
        if _changed_since(path, landing) == when:
            path.unlink(missing_ok=True)
    return True


class _RunningGit(NamedTuple):
    words: list[str]
    began: float

    def is_moving(self, landing: Landing) -> bool:
        is_ours = "--ff-only" in self.words or "--no-write-fetch-head" in self.words
        return is_ours and self.words[-1].startswith(landing.after)

    @property
    def may_lock(self) -> bool:
        plain = (w for w in self.words[1:] if not w.startswith(("-", "/")) and "=" not in w)
        return next(plain, "") not in _READERS


def _running_gits(*folders: str) -> list[_RunningGit]:
    found = []
    for process in psutil.process_iter():
        with suppress(*unreadable()):
            if process.name() == "git" and any(is_within(process.cwd(), f) for f in folders):
                found.append(_RunningGit(process.cmdline(), process.create_time()))
    return [each for each in found if each.words]


def _put_back(git: Git, landing: Landing) -> None:
    """Git writes the files, then the index, then the branch. What the user wrote since stays."""
    git.attempt("read-tree", "-m", "-u", landing.after, landing.before)  # enough, if all is whole
    listing = git.fields("diff-tree", "-r", "-z", landing.before, landing.after)
    pairs = zip(listing[1::2], (entry[1:].split() for entry in listing[::2]), strict=True)
    old = {name: (mode, blob) for name, (mode, _, blob, *_) in pairs}
    differing = set(git.fields("diff-index", "--cached", "-z", "--name-only", landing.after))
    staged = sorted((*old[name], name) for name in old.keys() - differing)  # removals come first
    if staged:
        entries = "".join(f"{mode} {blob}\t{name}\0" for mode, blob, name in staged)
        git.run("update-index", "-z", "--index-info", stdin=entries)
    for name in old:
        if _is_written_by(git, landing, name):
            Path(git.directory, name).unlink()
            with suppress(OSError):
                os.removedirs(Path(git.directory, name).parent)
    deleted = git.fields("ls-files", "-z", "--deleted")
    if missing := "".join(f"{name}\0" for name in deleted if name in old):
        git.run("checkout-index", "--index", "-z", "--stdin", stdin=missing)


def _is_written_by(git: Git, landing: Landing, name: str) -> bool:
    """Whether the file is the merge's, whole or in part."""
    path = Path(git.directory, name)
    if not _changed_since(path, landing) or not (path.is_symlink() or path.is_file()):
        return False
    status, merged, _ = git.attempt("cat-file", "--filters", f"{landing.after}:{name}")
    written = os.readlink(path) if path.is_symlink() else os.fsdecode(path.read_bytes())
    return not status and os.fsencode(merged).startswith(os.fsencode(written))
