"""What the server remembers about loading config files."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field

from herdrmux.errors import UserError

MAX_NESTED_FILES = 50


@dataclass
class ConfigState:
    notes: list[str] = field(default_factory=list)  # errors that nobody has been shown yet
    _open: Counter[str] = field(default_factory=Counter)
    _runaway: set[str] = field(default_factory=set)

    def take_notes(self) -> list[str]:
        notes, self.notes[:] = self.notes[:], []
        return notes

    @contextmanager
    def sourcing(self, path: str, depth: int) -> Iterator[None]:
        """Refuses a file that sources itself, be it directly or through a shell command.

        Once refused, it stays so until its outermost run ends. Otherwise a file that names itself
        twice would run 2**50 times.
        """
        if path in self._runaway:
            raise UserError
        if max(depth, self._open[path]) > MAX_NESTED_FILES:
            self._runaway.update(self._open)
            raise UserError("too many nested files")
        self._open[path] += 1
        try:
            yield
        finally:
            self._open -= Counter([path])
            self._runaway &= self._open.keys()
