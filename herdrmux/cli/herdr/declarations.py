"""How a command is declared. Parsing, help and completion all follow from this."""

from collections.abc import Callable, Sequence
from enum import Enum, auto
from importlib import import_module
from typing import TYPE_CHECKING, Any, NamedTuple

from herdrmux.cli.verbs import GROUPS

if TYPE_CHECKING:
    from herdrmux.cli.herdr.call import VerbCall

Json = dict[str, Any]

MISUSE_STATUS = 2


class Misuse(Exception):
    """The command line is wrong: plain text on standard error, and its group's `misuse_status`."""


class Value(NamedTuple):
    """A kind of word. `read` raises ValueError, saying what it expected."""

    label: str
    read: Callable[[str], Any] = str
    choices: Callable[[], Sequence[str]] | None = None
    read_joined: Callable[[str], Any] | None = None  # where --flag=word means something else


class Flag(NamedTuple):
    name: str
    value: Value | None
    help: str
    param: str = ""  # by default the name, with underscores
    sets: Any = True  # what a flag without a value stores
    repeats: bool = False  # `value` then gives a list or a dict, and they add up
    required: bool = False
    aliases: tuple[str, ...] = ()
    if_bare: Any = None  # what it stores if its value is left out; by default it may not be
    excludes: tuple[str, ...] = ()  # the flags that do not go with it
    replaces: str = ""  # the key of an argument that is then left out

    @property
    def key(self) -> str:
        return self.param or self.name.removeprefix("--").replace("-", "_")


class Count(Enum):
    ONE = auto()
    OPTIONAL = auto()
    WORDS = auto()  # one or more, with flags among them
    ANY_WORDS = auto()  # or none
    TEXT = auto()  # one word, even if it starts with a dash
    TEXTS = auto()  # all that is left, dashes or not
    AFTER_DASHES = auto()  # all that follows --, if anything


class Argument(NamedTuple):
    key: str
    value: Value
    help: str
    amount: Count = Count.ONE


class Subcommand(NamedTuple):
    """`action` is an API method, which is called with the values given, or else a function."""

    name: str  # may be two words, or empty for the bare group
    summary: str
    action: "str | Callable[[VerbCall], int | None]" = ""
    takes: Sequence[Argument | Flag] = ()
    details: str = ""
    is_local: bool = False  # it acts on this machine's files, so --machine does not go with it
    # One of our own verbs: it takes no --json, --session or --machine, and flags may be cut short.
    is_plain: bool = False

    @property
    def arguments(self) -> list[Argument]:
        return [each for each in self.takes if isinstance(each, Argument)]

    @property
    def flags(self) -> list[Flag]:
        return [each for each in self.takes if isinstance(each, Flag)]


class Group(NamedTuple):
    summary: str
    commands: Sequence[Subcommand]
    is_local: bool = False  # all its commands are
    examples: Sequence[tuple[str, str]] = ()  # what follows the group's name, and what it does
    misuse_status: int = MISUSE_STATUS

    def find(self, words: Sequence[str]) -> Subcommand | None:
        """The command with the longest name that `words` start with."""
        fitting = [
            command
            for command in self.commands
            if list(words[: len(command.name.split())]) == command.name.split()
        ]
        return max(fitting, key=lambda command: len(command.name), default=None)


def load_group(name: str) -> Group:
    module, _, attribute = GROUPS[name].partition(":")
    group: Group = getattr(import_module(f"{__package__}.groups.{module}"), attribute or "GROUP")
    return group
