"""The options set at one scope, falling back on the scope above."""

from __future__ import annotations

from typing import Any

from herdrmux.model.options.kinds import TEXT, Kind, Scope
from herdrmux.model.options.table import OPTIONS, split_index
from herdrmux.terminal.input.keys import Key


def kind_of(name: str) -> Kind:
    return OPTIONS[name].kind if name in OPTIONS else TEXT


class Options:
    """An array's value is a dict by index."""

    def __init__(self, parent: Options | None = None) -> None:
        self.parent = parent
        self.own: dict[str, Any] = {}

    @classmethod
    def defaults(cls, *scopes: Scope) -> Options:
        options = cls()
        options.own = {o.name: o.default_value() for o in OPTIONS.values() if o.scope in scopes}
        return options

    def get(self, name: str) -> Any:
        """None if it is set nowhere."""
        options: Options | None = self
        while options is not None:
            if name in options.own:
                return options.own[name]
            options = options.parent
        return None

    def text(self, name: str) -> str:
        return self.get(name) or ""

    def number(self, name: str) -> int:
        value: int = self.get(name)
        return value

    def flag(self, name: str) -> bool:
        return bool(self.get(name))

    def key(self, name: str) -> Key:
        value: Key = self.get(name)
        return value

    def items(self, name: str) -> list[Any]:
        return [value for _, value in sorted((self.get(name) or {}).items())]

    def unset(self, name: str) -> None:
        """A global option goes back to its default."""
        if self.parent is None and name in OPTIONS:
            self.own[name] = OPTIONS[name].default_value()
        else:
            self.own.pop(name, None)

    def for_format(self, text: str) -> str | None:
        name, index = split_index(text)
        value = self.get(name)
        if value is None or isinstance(value, str):
            return value
        if isinstance(value, bool):
            return str(int(value))
        show = kind_of(name).show
        if not isinstance(value, dict):
            return show(value)
        if index is None:
            return " ".join(map(show, self.items(name)))
        return show(value[index]) if index in value else ""
