"""Which branch a directory is on, read from git's files. It may block on a slow file system."""

import os
from pathlib import Path


def branch_of(directory: str) -> str:
    """A short commit id if the head is detached; empty outside a repository."""
    try:
        for folder in (Path(directory), *Path(directory).parents):
            git = folder / ".git"
            if git.is_file():  # in a worktree or a submodule, it names the real folder
                git = folder / _first_line(git).removeprefix("gitdir: ")
            if (git / "HEAD").is_file():
                head = _first_line(git / "HEAD")
                return head.removeprefix("ref: refs/heads/") if " " in head else head[:7]
    except (OSError, ValueError):
        pass
    return ""


def _first_line(path: Path) -> str:
    with path.open("rb") as file:
        return os.fsdecode(file.readline(4096)).strip()
