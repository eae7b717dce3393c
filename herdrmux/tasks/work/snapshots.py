"""All of a task's work as one commit on no branch, made without touching its index or its locks."""

import os
import shutil
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from herdrmux.system.git import Git, private_folder
from herdrmux.tasks.records import Task
from herdrmux.tasks.work.project import Project

# Always the same, so that the same work gives the same commit and is merged in memory only once.
_NOBODY = {
    f"GIT_{role}_{field}": value
    for role in ("AUTHOR", "COMMITTER")
    for field, value in (("NAME", "herdrmux"), ("EMAIL", "herdrmux"), ("DATE", "@4102444800 +0000"))
}


class WorktreeSnapshot(NamedTuple):
    head: str
    tree: str
    commit: str  # the head itself if nothing is uncommitted
    merging: Sequence[str] = ()  # the other parents of a merge that has not been committed

    @property
    def is_clean(self) -> bool:
        return self.commit == self.head


def take_snapshot(project: Project, task: Task, strict: bool = False) -> WorktreeSnapshot:
    """Unless `strict`, a file that git cannot add is passed over."""
    head = project.head(task)
    committed = project.git.run("rev-parse", f"{head}^{{tree}}")
    if project.worktree(task) is None:
        return WorktreeSnapshot(head, committed, head)
    git = project.git_of(task)
    private = private_folder(Path(task.path))
    with copy_of_index(git) as aside:
        (aside.run if strict else aside.attempt)("add", "--all", "--ignore-errors")
        tree = aside.run("write-tree")
    merging: list[str] = []
    with suppress(FileNotFoundError):
        merging = (private / "MERGE_HEAD").read_text().split()
    if tree == committed and not merging:
        return WorktreeSnapshot(head, tree, head)
    return WorktreeSnapshot(head, tree, loose_commit(git, tree, [head, *merging]), merging)


def edited_since(git: Git, before: WorktreeSnapshot, after: WorktreeSnapshot) -> bool:
    """New files do not count: a check leaves such things lying about."""
    return bool(git.run("diff-tree", "-r", "--diff-filter=a", before.tree, after.tree))


@contextmanager
def copy_of_index(git: Git) -> Iterator[Git]:
    with tempfile.TemporaryDirectory(prefix="herdrmux-") as folder:
        index = os.path.join(folder, "index")
        with suppress(FileNotFoundError):
            # With its time, which git relies on.
            shutil.copy2(private_folder(Path(git.directory)) / "index", index)
        quiet = "core.splitIndex=false", "core.safecrlf=false", f"core.hooksPath={os.devnull}"
        yield git.using(*quiet, "index.skipHash=true", GIT_INDEX_FILE=index)


def loose_commit(git: Git, tree: str, parents: Sequence[str], message: str = "") -> str:
    flags = (word for parent in dict.fromkeys(parents) for word in ("-p", parent))
    return git.using(**_NOBODY).run("commit-tree", "--no-gpg-sign", *flags, tree, stdin=message)
