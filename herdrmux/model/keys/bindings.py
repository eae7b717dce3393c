"""Key tables."""

from collections.abc import Callable
from dataclasses import dataclass, field

from herdrmux.language.syntax import CommandList
from herdrmux.stored import stored
from herdrmux.terminal.input.keys import Key


@stored("source note repeat from_keymap", transient="parsed")
@dataclass
class Binding:
    """A keymap's bindings stay text until they are used: parsing them all would slow the start."""

    source: CommandList | str
    note: str | None = None
    repeat: bool = False
    from_keymap: bool = False
    # Apart from the text, which is far quicker to store: `list-keys` parses every binding.
    parsed: CommandList | None = field(default=None, init=False, compare=False)

    def commands(self, parse: Callable[[str], CommandList]) -> CommandList:
        if not isinstance(self.source, str):
            return self.source
        if self.parsed is None:
            self.parsed = parse(self.source)
        return self.parsed


KeyTables = dict[str, dict[Key, Binding]]


@stored("unbound has_prefix")
@dataclass
class KeyChoices:
    """What the user has decided besides binding keys. No keymap undoes it."""

    unbound: set[tuple[str, Key | None]] = field(default_factory=set)  # None is the whole table
    has_prefix: bool = False
