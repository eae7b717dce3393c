"""Running git, and what it says of a repository. All of it blocks: call it in a thread."""

import os
import re
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from herdrmux.errors import CodedError, UserError
from herdrmux.model.herdr.ids import Checkout

# A server that was started from a git hook has these, and they would outrank -C.
_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX")
_UNATTENDED = {"GIT_TERMINAL_PROMPT": "0", "GIT_EDITOR": "true", "GIT_OPTIONAL_LOCKS": "0"}
_LONGEST_COMPLAINT = 2000
# Of each submodule: uncommitted work, and commits that its remotes lack.
_OWN_WORK = (
    'test -z "$(git status --porcelain -unormal; git rev-list -1 --all --not --remotes --tags)"'
    ' || echo "$displaypath"'
)

_UNFINISHED = {
    "rebase-merge": "a rebase",
    "rebase-apply": "a rebase",
    "sequencer": "a cherry-pick",
    "BISECT_LOG": "a bisection",
}


class GitFailed(UserError):
    """With git's own words."""


class GitResult(NamedTuple):
    status: int
    output: str
    errors: str


@dataclass(frozen=True)
class Worktree:
    path: str
    branch: str | None
    head: str
    flags: frozenset[str]  # of bare, detached, prunable and locked
    is_linked: bool


@dataclass(frozen=True)
class Repository:
    git_folder: str
    worktrees: list[Worktree]  # the main one first
    here: Worktree  # the one that was asked about

    @property
    def main(self) -> Worktree:
        return self.worktrees[0]

    def checkout(self, worktree: Worktree) -> Checkout:
        return Checkout(self.git_folder, self.main.path, worktree.path, worktree.is_linked)

    def at(self, path: str) -> Worktree | None:
        return next((each for each in self.worktrees if each.path == path), None)

    def on(self, branch: str) -> Worktree | None:
        return next((each for each in self.worktrees if each.branch == branch), None)


@dataclass(frozen=True)
class Git:
    directory: str
    environment: Mapping[str, str]
    settings: tuple[str, ...] = ()  # each `name=value`
    variables: tuple[tuple[str, str], ...] = ()

    def at(self, directory: str) -> "Git":
        return replace(self, directory=directory)

    def using(self, *settings: str, **variables: str) -> "Git":
        return replace(
            self,
            settings=(*self.settings, *settings),
            variables=(*self.variables, *variables.items()),
        )

    def attempt(self, *words: str, stdin: str = "") -> GitResult:
        """It outlives a server that dies, and so never stops halfway for that reason."""
        settings = (word for setting in self.settings for word in ("-c", setting))
        own = {name: text for name, text in self.environment.items() if name not in _INHERITED}
        try:
            # Not a pipe: a hook may leave a daemon behind, or write after its reader has gone.
            with tempfile.TemporaryFile() as errors:
                done = subprocess.run(
                    ["git", *settings, "-C", self.directory, *words],
                    input=os.fsencode(stdin),
                    stdout=subprocess.PIPE,
                    stderr=errors,
                    cwd="/",
                    env=own | _UNATTENDED | dict(self.variables),
                    start_new_session=True,
                )
                errors.seek(0)
                return GitResult(done.returncode, *map(os.fsdecode, (done.stdout, errors.read())))
        except (OSError, ValueError) as error:
            raise GitFailed(f"git cannot be run: {error}") from None

    def run(self, *words: str, stdin: str = "") -> str:
        """Its output, without the last line break."""
        status, output, errors = self.attempt(*words, stdin=stdin)
        if status:
            text = re.sub(r"\x1b\[[0-9;]*m", "", errors or output)  # hooks like colours
            lines = (line for line in text.splitlines() if not line.startswith("hint:"))
            said = " ".join(" ".join(lines).split())[-_LONGEST_COMPLAINT:]
            if status < 0:
                said = f"git {words[0]} was ended by signal {-status} {said}".strip()
            raise GitFailed(said or f"git {words[0]} failed")
        return output.removesuffix("\n")

    def succeeds(self, *words: str) -> bool:
        return self.attempt(*words).status == 0

    def fields(self, *words: str) -> list[str]:
        """The output of a command that is given -z."""
        return self.run(*words).split("\0")[:-1]

    def path(self, *question: str) -> str:
        """The whole path for one of `rev-parse`'s questions."""
        return os.path.realpath(os.path.join(self.directory, self.run("rev-parse", *question)))

    def commit_of(self, name: str) -> str | None:
        words = "rev-parse", "--verify", "--quiet", "--end-of-options", f"{name}^{{commit}}"
        return self.attempt(*words).output.strip() or None

    def contains(self, commit: str, ancestor: str) -> bool:
        return self.succeeds("merge-base", "--is-ancestor", ancestor, commit)

    def has_branch(self, branch: str) -> bool:
        return self.succeeds("show-ref", "--verify", "--quiet", f"refs/heads/{branch}")

    def check_branch_name(self, branch: str) -> None:
        is_odd = branch.startswith("-") or branch in ("HEAD", "@") or not branch.isprintable()
        if is_odd or not self.succeeds("check-ref-format", f"refs/heads/{branch}"):
            raise UserError(f"{branch[:200]!r} is not a valid name for a branch")

    def repository(self) -> Repository:
        try:
            git_folder = self.path("--git-common-dir")
        except GitFailed as error:
            raise CodedError("not_git_worktree", f"{self.directory}: {error}") from None
        worktrees = _parse_worktrees(self.run("worktree", "list", "--porcelain"))
        if worktrees[0].path == git_folder and "bare" not in worktrees[0].flags:
            worktrees[0] = replace(worktrees[0], path=self._main_checkout(git_folder))
        folder = os.path.realpath(self.directory)
        around = [each for each in worktrees if is_within(folder, each.path)]
        here = max(around, key=lambda each: len(each.path), default=worktrees[0])
        return Repository(git_folder, worktrees, here)

    def _main_checkout(self, git_folder: str) -> str:
        """For a submodule, or with --separate-git-dir, git lists its own folder instead."""
        is_in_main = self.path("--git-dir") == git_folder
        with suppress(GitFailed):
            return (self if is_in_main else self.at(git_folder)).path("--show-toplevel")
        return git_folder

    def add_worktree(self, path: str, branch: str, *start: str) -> None:
        """With `start`, which is what `git branch` takes after the name, the branch is new."""
        if start:
            # Apart, so that a checkout that fails leaves no branch behind.
            self.run("branch", "--quiet", branch, *start)
        try:
            self.run("worktree", "add", "--quiet", path, branch)
        except GitFailed:
            if start and (made := self.repository().on(branch)):  # only a hook has failed
                self.succeeds("worktree", "remove", "--force", made.path)
            if start:
                self.succeeds("branch", "-D", branch)
            raise

    def submodules_with_work(self) -> list[str]:
        """A linked worktree has its own copy of each submodule's repository, which goes with it."""
        if not os.path.exists(os.path.join(self.directory, ".gitmodules")):
            return []
        return self.run("submodule", "--quiet", "foreach", "--recursive", _OWN_WORK).splitlines()


def is_within(path: str, folder: str) -> bool:
    return f"{path}/".startswith(f"{folder}/")


def _parse_worktrees(listing: str) -> list[Worktree]:
    worktrees: list[Worktree] = []
    for entry in listing.strip("\n").split("\n\n"):
        fields = dict(line.partition(" ")[::2] for line in entry.split("\n"))
        if path := fields.get("worktree"):
            branch = fields.get("branch", "").removeprefix("refs/heads/") or None
            head = fields.get("HEAD", "")
            worktrees.append(Worktree(path, branch, head, frozenset(fields), bool(worktrees)))
    return worktrees


def branch_of(directory: str, environment: Mapping[str, str] = os.environ) -> str:
    """A short commit id if the head is detached; empty outside a repository.

    It is asked often, so git runs only where the answer is in no plain file.
    """
    with suppress(OSError, ValueError, GitFailed):
        for folder in (Path(directory), *Path(directory).parents):
            private = private_folder(folder)
            if not (private / "HEAD").is_file():
                continue
            if (private / "reftable").is_dir():
                git = Git(directory, environment)
                return git.run("branch", "--show-current") or git.run("rev-parse", "HEAD")[:7]
            head = _first_line(private / "HEAD")
            return head.removeprefix("ref: refs/heads/") if " " in head else head[:7]
    return ""


def private_folder(checkout: Path) -> Path:
    """Its `.git`, or in a worktree or a submodule the folder that this file names."""
    marker = checkout / ".git"
    if not marker.is_file():
        return marker
    return Path(os.path.realpath(checkout / _first_line(marker).removeprefix("gitdir: ")))


def unfinished_in(checkout: str) -> str:
    """What it is in the middle of, as "a rebase"; else empty."""
    private = private_folder(Path(checkout))
    return next((what for name, what in _UNFINISHED.items() if (private / name).exists()), "")


def _first_line(path: Path) -> str:
    with path.open("rb") as file:
        return os.fsdecode(file.readline(4096)).strip()
