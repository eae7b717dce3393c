"""Which tasks would conflict with their base or with each other, found by merging in memory."""

import os
import re
import threading
import time
from collections.abc import Callable, Collection, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from itertools import combinations
from typing import NamedTuple, TypeVar

from herdrmux.errors import CodedError
from herdrmux.system.git import Git, GitFailed
from herdrmux.tasks.records import Task
from herdrmux.tasks.work.changes import FileChange, changed_files
from herdrmux.tasks.work.project import Project
from herdrmux.tasks.work.snapshots import WorktreeSnapshot, loose_commit, take_snapshot

K = TypeVar("K")
V = TypeVar("V")

LEAST_GIT = (2, 38)
# How long one task's forecast may spend on looking at the others' files again.
_OTHERS_SECONDS = 0.4
_OWN_COMMITS = re.compile(r"(?m)^(commit|cherry-pick|am|revert)\b")


class Merged(NamedTuple):
    tree: str
    conflicts: Sequence[str]


def merge_in_memory(git: Git, ours: str, theirs: str) -> Merged:
    flags = "--write-tree", "--name-only", "--no-messages", "--allow-unrelated-histories", "-z"
    status, output, errors = git.attempt("merge-tree", *flags, ours, theirs)
    if status > 1 or not output:
        raise GitFailed(" ".join(errors.split()))
    tree, *names = output.split("\0")
    # Where a file meets a folder, git moves the file aside and names it after its commit.
    files = (name.removesuffix(f"~{ours}").removesuffix(f"~{theirs}") for name in names if name)
    return Merged(tree, list(dict.fromkeys(files)) or ["(a renamed folder)"] * status)


def why_no_forecast(git: Git) -> str:
    version = git.run("version")
    if tuple(map(int, re.findall("[0-9]+", version)[:2])) >= LEAST_GIT:
        return ""
    return "conflicts are not forecast: that needs git {}.{}, and this is {}".format(
        *LEAST_GIT, version
    )


class Footprint(NamedTuple):
    """Two changes whose footprints are apart cannot conflict."""

    paths: frozenset[str]
    folders: frozenset[str]
    vacated: frozenset[str]  # folders that have lost a file, and so may have been renamed

    @classmethod
    def of(cls, files: Sequence[FileChange]) -> "Footprint":
        gone = {f["old_path"] or f["path"] for f in files if f["change"] in ("deleted", "renamed")}
        paths = gone | {each["path"] for each in files}
        return cls(frozenset(paths), _folders(paths), _folders(gone))

    def reaches(self, other: "Footprint") -> bool:
        return bool(self.paths & (other.paths | other.folders) or self.vacated & other.folders)


def _folders(paths: Iterable[str]) -> frozenset[str]:
    return frozenset(path[: found.start()] for path in paths for found in re.finditer("/", path))


@dataclass(frozen=True)
class Standing:
    """Some work against one commit of its base."""

    base: str
    ahead: int
    behind: int
    files: Sequence[FileChange]
    conflicts: Sequence[str]
    result: str  # the commit that merging it would give; with conflicts, the work itself
    footprint: Footprint
    adds_nothing: bool


class Conflict(NamedTuple):
    other: str  # a task's name, or its base's
    files: Sequence[str]
    is_base: bool = False


@dataclass
class Outlook:
    task: Task
    snapshot: WorktreeSnapshot
    standing: Standing
    is_merged: bool
    problem: str
    conflicts: list[Conflict] = field(default_factory=list)

    @property
    def added(self) -> int:
        return sum(each["added"] for each in self.standing.files)

    @property
    def removed(self) -> int:
        return sum(each["removed"] for each in self.standing.files)


class Forecast(NamedTuple):
    outlooks: dict[str, Outlook]
    note: str = ""

    def of(self, name: str) -> Outlook:
        if name not in self.outlooks:
            raise CodedError("task_not_found", f"task {name} has gone")
        return self.outlooks[name]

    @property
    def order(self) -> list[str]:
        """Those that conflict least go first; of two that conflict, the smaller is left to sync."""

        def rank(outlook: Outlook) -> tuple[bool, int, int]:
            size = outlook.added + outlook.removed
            return bool(outlook.standing.conflicts), len(outlook.conflicts), -size

        due = (o for o in self.outlooks.values() if o.standing.files and not o.is_merged)
        return [each.task.name for each in sorted(due, key=rank)]


def fork_point(git: Git, task: Task, base: str, commit: str) -> str:
    return git.attempt("merge-base", base, commit).output.strip() or task.start


class _Seen(NamedTuple):
    snapshot: WorktreeSnapshot
    when: float
    problem: str = ""


class Forecaster:
    """One repository's. It keeps what it has worked out, until the commits concerned change."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._seen: dict[int, _Seen] = {}  # by when the task was created
        self._standings: dict[tuple[str, str], Standing] = {}
        self._pairs: dict[tuple[str, str], Sequence[str]] = {}

    def look(
        self, project: Project, changed: Collection[str] | None = None, busy: Collection[str] = ()
    ) -> Forecast:
        """The files of the tasks named `changed` are read again; by default, everyone's."""
        with self._lock, ThreadPoolExecutor(min(os.cpu_count() or 1, 8)) as pool:
            project = project.again()  # or a look that had to wait would end on older news
            git, tasks = project.git, project.tasks
            note = why_no_forecast(git) if tasks else ""
            self._read_files(project, pool, changed, busy)
            bases = {task.base: project.commit_of_base(task.base) for task in tasks}
            keys = {
                task.name: (
                    self._seen[task.created].snapshot.commit,
                    bases[task.base] or task.start,
                )
                for task in tasks
            }
            owners = {keys[task.name]: task for task in tasks}
            self._standings = _kept(
                self._standings, owners, pool, lambda key: _stand(git, owners[key], *key, not note)
            )
            outlooks = {
                task.name: self._outlook(git, task, keys[task.name], bool(bases[task.base]))
                for task in tasks
            }
            if not note:
                self._pair_up(git, pool, [o for o in outlooks.values() if not o.is_merged])
            return Forecast(outlooks, note)

    def _read_files(
        self,
        project: Project,
        pool: ThreadPoolExecutor,
        changed: Collection[str] | None,
        busy: Collection[str],
    ) -> None:
        deadline, seen = time.monotonic() + _OTHERS_SECONDS, self._seen

        def urgency(task: Task) -> tuple[bool, bool, float]:
            old = seen.get(task.created)
            if not old or changed is None or task.name in changed:
                return False, False, 0
            return old.snapshot.head == project.head(task), task.name not in busy, old.when

        def read(task: Task) -> _Seen:
            if urgency(task)[0] and time.monotonic() > deadline:
                return seen[task.created]
            try:
                return _Seen(take_snapshot(project, task), time.monotonic())
            except (GitFailed, OSError) as error:
                head = project.branches.get(task.branch, task.start)
                return _Seen(
                    WorktreeSnapshot(head, "", head), 0, f"its files cannot be read: {error}"
                )

        tasks = sorted(project.tasks, key=urgency)
        self._seen = dict(zip((t.created for t in tasks), pool.map(read, tasks), strict=True))

    def _outlook(self, git: Git, task: Task, key: tuple[str, str], has_base: bool) -> Outlook:
        (snapshot, _, problem), standing = self._seen[task.created], self._standings[key]
        problem = problem or ("" if has_base else f"its base, {task.base}, has gone")
        outlook = Outlook(
            task, snapshot, standing, _is_merged(git, task, snapshot, standing), problem
        )
        if standing.conflicts:
            outlook.conflicts.append(Conflict(task.base, standing.conflicts, is_base=True))
        return outlook

    def _pair_up(self, git: Git, pool: ThreadPoolExecutor, outlooks: list[Outlook]) -> None:
        pairs = [
            (one, other, (one.standing.result, other.standing.result))
            for one, other in combinations(outlooks, 2)
            if one.standing.footprint.reaches(other.standing.footprint)
            or other.standing.footprint.reaches(one.standing.footprint)
        ]
        keys = {key for _, _, key in pairs}
        self._pairs = _kept(self._pairs, keys, pool, lambda k: merge_in_memory(git, *k).conflicts)
        for one, other, key in pairs:
            files, ours, theirs = self._pairs[key], one.standing, other.standing
            if ours.base != theirs.base or ours.conflicts or theirs.conflicts:
                # They do not start from one commit, so some of the conflicts are a base's.
                files = [f for f in files if f in ours.footprint.paths & theirs.footprint.paths]
            if files:
                one.conflicts.append(Conflict(other.task.name, files))
                other.conflicts.append(Conflict(one.task.name, files))


def _kept(
    known: dict[K, V], wanted: Collection[K], pool: ThreadPoolExecutor, work: Callable[[K], V]
) -> dict[K, V]:
    missing = [key for key in wanted if key not in known]
    found = known | dict(zip(missing, pool.map(work, missing), strict=True))
    return {key: found[key] for key in wanted}


def _stand(git: Git, task: Task, work: str, base: str, can_merge: bool) -> Standing:
    counts = git.run("rev-list", "--left-right", "--count", f"{base}...{work}")
    behind, ahead = map(int, counts.split())
    files = changed_files(git, fork_point(git, task, base, work) if behind else base, work)
    result, brought, conflicts = work, files, list[str]()
    if can_merge and behind and files:
        tree, found = merge_in_memory(git, base, work)
        if not (conflicts := list(found)):
            result, brought = loose_commit(git, tree, [base, work]), changed_files(git, base, tree)
    footprint = Footprint.of(brought)
    return Standing(base, ahead, behind, files, conflicts, result, footprint, not brought)


def _is_merged(git: Git, task: Task, snapshot: WorktreeSnapshot, standing: Standing) -> bool:
    """By us or by hand, in any way that left the base with all of its work."""
    if snapshot.commit == task.merged_at or (standing.files and standing.adds_nothing):
        return True
    if standing.ahead or snapshot.head == task.start:
        return False
    history = git.attempt("reflog", "show", "--format=%gs", f"refs/heads/{task.branch}", "--")
    return bool(_OWN_COMMITS.search(history.output))
