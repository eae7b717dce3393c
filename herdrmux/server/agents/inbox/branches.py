"""Git branches by directory, as last read. Nobody waits for a reading."""

import asyncio
import threading
from collections.abc import Callable

from herdrmux.system.git import branch_of

_FRESH_SECONDS = 2.0
_MOST_KNOWN = 1024


class Branches:
    def __init__(self, on_change: Callable[[], None]) -> None:
        self._on_change, self._loop = on_change, asyncio.get_running_loop()
        self._known: dict[str, tuple[str, float]] = {}
        self._reading: set[str] = set()

    def of(self, directory: str) -> str:
        branch, fresh_until = self._known.get(directory, ("", 0))
        if directory and self._loop.time() > fresh_until and directory not in self._reading:
            self._reading.add(directory)
            # A thread of its own: a dead mount must not use up the pool that commands need.
            threading.Thread(target=self._read, args=(directory,), daemon=True).start()
        return branch

    def _read(self, directory: str) -> None:
        self._loop.call_soon_threadsafe(self._learn, directory, branch_of(directory))

    def _learn(self, directory: str, branch: str) -> None:
        self._reading.discard(directory)
        before, _ = self._known.pop(directory, ("", 0))
        self._known[directory] = branch, self._loop.time() + _FRESH_SECONDS
        if len(self._known) > _MOST_KNOWN:
            del self._known[next(iter(self._known))]
        if branch != before:
            self._on_change()
