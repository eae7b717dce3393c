"""Parsed commands, and how they print."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, field

from herdrmux.language.quoting import quote
from herdrmux.stored import stored


@dataclass(frozen=True)
class Signature:
    """`flags` is in getopt's notation; `::` marks a value that may be left out."""

    name: str
    alias: str = ""
    flags: str = ""
    arguments: tuple[int, int | None] = (0, 0)
    usage: str = ""
    takes_blocks: bool | BlockRule = False
    own: bool = False  # tmux lacks it, so it is never listed or abbreviated


@stored("flags values left_out")
@dataclass
class Arguments:
    """A flag maps to its values, or to a None for each time it was given without one."""

    flags: dict[str, list[str | None]] = field(default_factory=dict)
    values: list[Word] = field(default_factory=list)
    left_out: str = ""  # the flags that came without their optional value

    def __contains__(self, flag: str) -> bool:
        return flag in self.flags

    def __len__(self) -> int:
        return len(self.values)

    def __getitem__(self, index: int) -> str:
        return str(self.values[index])

    @property
    def strings(self) -> list[str]:
        return [str(value) for value in self.values]

    def words(self) -> list[str]:
        """Each flag with its value, then the arguments."""
        flags = ((f"-{flag}", value) for flag, values in self.flags.items() for value in values)
        return [word for pair in flags for word in pair if word is not None] + self.strings

    def get(self, flag: str) -> str | None:
        return self.flags.get(flag, (None,))[-1]

    def all(self, flag: str) -> list[str]:
        return [value for value in self.flags.get(flag, ()) if value is not None]

    def __str__(self) -> str:
        flags = sorted(self.flags.items())
        bare = "".join(
            flag * len(values)
            for flag, values in flags
            if values[0] is None and flag not in self.left_out
        )
        words = [f"-{bare}"] if bare else []
        for flag, _ in flags:
            words += [f"-{flag} {quote(value)}" for value in self.all(flag)]
            words += [f"-{flag}"] * (flag in self.left_out)
        if self.left_out and words[-1] == f"-{max(self.left_out)}":
            words.append("--")
        words += [
            quote(value) if isinstance(value, str) else f"{{ {value} }}" for value in self.values
        ]
        return " ".join(words)


@dataclass
class Command:
    """Commands of one `group` came from one line: when one fails, the rest are dropped."""

    signature: Signature
    args: Arguments
    group: int = 0
    file: str | None = None
    line: int = 0  # as tmux counts it, which is often past the command's start
    first_line: int = 0
    verbose: bool = False  # read by source-file -v, which the files that it sources inherit

    def __str__(self) -> str:
        args = str(self.args)
        return f"{self.signature.name} {args}" if args else self.signature.name


class CommandList(list[Command]):
    def text(self, separator: str) -> str:
        parts = []
        for previous, command in zip([None, *self], self, strict=False):
            if previous is not None:
                parts.append(separator if previous.group == command.group else separator * 2)
            parts.append(str(command))
        return " ".join(parts)

    def __str__(self) -> str:
        return self.text(";")


Word = str | CommandList
BlockRule = Callable[[Arguments, int], bool]  # may the argument at this index be a `{ }` block?
