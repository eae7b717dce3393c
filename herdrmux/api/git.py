"""The git commands behind worktrees. They run as jobs, off the event loop."""

import asyncio
import os
import shlex
from asyncio.subprocess import PIPE
from dataclasses import dataclass

from herdrmux.commands.running.ports import JobRunner
from herdrmux.errors import CodedError, UserError
from herdrmux.model.herdr.ids import Checkout

# A server that was started from a git hook has these, and they would outrank -C.
_INHERITED = "GIT_DIR GIT_WORK_TREE GIT_INDEX_FILE GIT_COMMON_DIR"


@dataclass(frozen=True)
class Worktree:
    path: str
    branch: str | None
    flags: frozenset[str]  # of bare, detached, prunable and locked
    is_linked: bool


@dataclass(frozen=True)
class Repository:
    git_folder: str
    worktrees: list[Worktree]  # the main one first
    here: Worktree  # the one that was asked about

    def checkout(self, worktree: Worktree) -> Checkout:
        return Checkout(self.git_folder, self.worktrees[0].path, worktree.path, worktree.is_linked)


class GitFailed(UserError):
    """With git's own words."""


@dataclass(frozen=True)
class Git:
    jobs: JobRunner
    directory: str
    trusted: bool  # even if another user owns the repository

    async def run(self, *words: str) -> str:
        trust = ("-c", "safe.directory=*") if self.trusted else ()
        line = shlex.join(("git", *trust, "-C", self.directory, *words))
        command = f"unset {_INHERITED}; GIT_TERMINAL_PROMPT=0 exec {line}"
        async with self.jobs.started(command, None, "/", stderr=PIPE) as process:
            output, errors = await process.communicate()
        if process.returncode:
            raise GitFailed(" ".join(os.fsdecode(errors).split()) or f"git {words[0]} failed")
        return os.fsdecode(output)

    async def succeeds(self, *words: str) -> bool:
        try:
            await self.run(*words)
        except GitFailed:
            return False
        return True

    async def repository(self) -> Repository:
        try:
            common = (await self.run("rev-parse", "--git-common-dir")).removesuffix("\n")
        except GitFailed as error:
            raise CodedError("not_git_worktree", f"{self.directory}: {error}") from None
        worktrees = parse_worktrees(await self.run("worktree", "list", "--porcelain"))
        folder = await real_path(self.directory)
        around = [each for each in worktrees if f"{folder}/".startswith(f"{each.path}/")]
        here = max(around, key=lambda each: len(each.path), default=worktrees[0])
        return Repository(await real_path(os.path.join(folder, common)), worktrees, here)


async def real_path(path: str) -> str:
    return await asyncio.to_thread(os.path.realpath, path)


def parse_worktrees(listing: str) -> list[Worktree]:
    worktrees: list[Worktree] = []
    for entry in listing.strip("\n").split("\n\n"):
        fields = dict(line.partition(" ")[::2] for line in entry.split("\n"))
        if "worktree" in fields:
            branch = fields.get("branch", "").removeprefix("refs/heads/") or None
            worktrees.append(
                Worktree(fields["worktree"], branch, frozenset(fields), bool(worktrees))
            )
    return worktrees
