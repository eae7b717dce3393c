"""Key tables."""

from collections.abc import Callable
from dataclasses import dataclass

from herdrmux.language.syntax import CommandList
from herdrmux.terminal.keys import Key


@dataclass
class Binding:
    """A keymap's bindings stay text until they are used: parsing them all would slow the start."""

    source: CommandList | str
    note: str | None = None
    repeat: bool = False

    def commands(self, parse: Callable[[str], CommandList]) -> CommandList:
        if isinstance(self.source, str):
            self.source = parse(self.source)
        return self.source


KeyTables = dict[str, dict[Key, Binding]]
