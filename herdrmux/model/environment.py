"""The global and per-session environments."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from herdrmux.language.patterns import glob_matches

# These hold wherever nothing sets them. Without TMUX_PROGRAM, Oh my tmux looks up the server's
# executable and runs that, which here is Python.
IMPLIED = {"TMUX_PROGRAM": "tmux"}


class Variable(NamedTuple):
    value: str | None  # None removes the variable from new processes
    hidden: bool = False


class Environment(dict[str, Variable]):
    def set(self, name: str, value: str | None, hidden: bool = False) -> None:
        self[name] = Variable(value, hidden)

    def value(self, name: str) -> str | None:
        return self[name].value if name in self else None

    def put(self, assignments: Iterable[str]) -> None:
        """Take `NAME=value` strings; any other is ignored."""
        for assignment in assignments:
            name, equals, value = assignment.partition("=")
            if equals:
                self.set(name, value)

    def refresh(self, patterns: Iterable[str], source: Mapping[str, str]) -> None:
        """Copy the variables that `update-environment` names; mark missing ones for removal."""
        for pattern in patterns:
            for name in [name for name in source if glob_matches(pattern, name)] or [pattern]:
                self.set(name, source.get(name))

    def exported(self) -> dict[str, str]:
        return {
            name: value
            for name, (value, hidden) in self.items()
            if name and value is not None and not hidden
        }
