"""The branch and the uncommitted changes of directories, as last read. Nobody waits for them."""

import asyncio
import re
import threading
from collections.abc import Callable, Mapping
from contextlib import suppress
from typing import NamedTuple

from herdrmux.system.git import Git, GitFailed, branch_of

_FRESH_SECONDS = 2.0
_MOST_KNOWN = 1024


class CheckoutState(NamedTuple):
    branch: str = ""
    added: int = 0
    removed: int = 0


class _Reading(NamedTuple):
    state: CheckoutState = CheckoutState()
    fresh_until: float = 0
    counted_at: int = -1


class Checkouts:
    def __init__(
        self, environment: Callable[[], Mapping[str, str]], on_change: Callable[[], None]
    ) -> None:
        self._environment, self._on_change = environment, on_change
        self._loop = asyncio.get_running_loop()
        self._known: dict[str, _Reading] = {}
        self._reading: set[str] = set()

    def of(self, directory: str, change_number: int) -> CheckoutState:
        """Lines are counted again only when an agent there has changed its state.

        With a `change_number` of -1 they are not counted.
        """
        known = self._known.get(directory, _Reading())
        is_due = self._loop.time() > known.fresh_until or change_number > known.counted_at
        if directory and is_due and directory not in self._reading:
            self._reading.add(directory)
            facts = Git(directory, self._environment()), known, change_number
            # A thread of its own: a dead mount must not use up the pool that commands need.
            threading.Thread(target=self._read, args=facts, daemon=True).start()
        return known.state

    def recount(self) -> None:
        """The user may have committed meanwhile."""
        self._known = {path: each._replace(counted_at=-1) for path, each in self._known.items()}

    def _read(self, git: Git, known: _Reading, change_number: int) -> None:
        state = known.state._replace(branch=branch_of(git.directory))
        is_outdated = change_number > known.counted_at or state.branch != known.state.branch
        if is_outdated and change_number >= 0:
            state = CheckoutState(state.branch, *(_changed_lines(git) if state.branch else ()))
        counted_at = max(change_number, known.counted_at)
        self._loop.call_soon_threadsafe(self._learn, git.directory, state, counted_at)

    def _learn(self, directory: str, state: CheckoutState, counted_at: int) -> None:
        self._reading.discard(directory)
        before = self._known.pop(directory, _Reading())
        self._known[directory] = _Reading(state, self._loop.time() + _FRESH_SECONDS, counted_at)
        if len(self._known) > _MOST_KNOWN:
            del self._known[next(iter(self._known))]
        if (state, counted_at) != (before.state, before.counted_at):
            self._on_change()


def _changed_lines(git: Git) -> tuple[int, ...]:
    """In tracked files, since the last commit."""
    with suppress(GitFailed):
        # Comparing files runs their filters, and nobody has said that this repository is trusted.
        filters = git.attempt("config", "--show-scope", "--get-regexp", r"^filter\.").output
        if re.search("(?m)^(local|worktree)", filters):
            return ()
        words = "diff-index", "--numstat", "-M", "--ignore-submodules", "HEAD", "--"
        counts = re.findall(r"(?m)^(\d+)\t(\d+)\t", git.using("core.fsmonitor=false").run(*words))
        return tuple(sum(map(int, column)) for column in zip(*counts, strict=True))
    return ()
