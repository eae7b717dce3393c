"""Keymaps: a file's contents as key tables."""

from dataclasses import dataclass, field
from typing import Any, TypedDict

from herdrmux.checking import FileChecker, ShapeError
from herdrmux.errors import UserError
from herdrmux.language.key_names import NO_KEY, parse_key
from herdrmux.model.keys.bindings import Binding, KeyTables
from herdrmux.terminal.input.keys import Key

Place = tuple[str, ...]  # the names that lead to a value in the document

_FLAGS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}


class KeymapError(UserError):
    def __init__(self, place: Place, cause: str) -> None:
        super().__init__(cause)
        self.place = place


class _KeymapFields(TypedDict, total=False):
    extends: str
    prefix: str
    tables: dict[str, dict[str, Any]]


class _BindingFields(TypedDict, total=False):
    """Every scalar of a keymap is read as text, so a flag is told by its spelling."""

    run: str
    note: str
    repeat: Any
    unbind: Any


@dataclass
class Keymap:
    """What one file says. None for a binding removes it from the keymap that is extended."""

    extends: str | None = None
    prefix: Key | None = None
    tables: dict[str, dict[Key, Binding | None]] = field(default_factory=dict)
    places: list[tuple[Place, Binding]] = field(default_factory=list)

    def laid_over(self, base: KeyTables) -> KeyTables:
        merged = {
            name: {**base.get(name, {}), **self.tables.get(name, {})} for name in base | self.tables
        }
        return {
            name: {key: binding for key, binding in table.items() if binding is not None}
            for name, table in merged.items()
        }


def read_keymap(document: Any) -> KeyTables:
    """The tables of the default keymap, whose shape a start need not check."""
    return parse_keymap(document, is_trusted=True).laid_over({})


def parse_keymap(document: Any, is_trusted: bool = False) -> Keymap:
    fields = document if is_trusted else _checked(document, _KeymapFields, ())
    keymap = Keymap()
    if "extends" in fields:
        keymap.extends = _text(fields["extends"], ("extends",))
    if "prefix" in fields:
        keymap.prefix = _key(_text(fields["prefix"], ("prefix",)), ("prefix",))
    for name, entries in fields.get("tables", {}).items():
        table = keymap.tables[name] = {}
        for spelled, entry in entries.items():
            place = ("tables", name, spelled)
            if (key := _key(spelled, place)) in table or key == NO_KEY:
                raise KeymapError(
                    place, f"{'bound twice' if key in table else 'unknown key'}: {spelled}"
                )
            table[key] = binding = _binding(entry, place, is_trusted)
            keymap.places += [(place, binding)] if binding else []
    return keymap


def _binding(entry: Any, place: Place, is_trusted: bool) -> Binding | None:
    fields = entry if isinstance(entry, dict) else {"run": entry}
    if fields is entry and not is_trusted:
        fields = _checked(entry, _BindingFields, place)
    if _flag(fields.get("unbind", False), (*place, "unbind")):
        return None
    return Binding(
        _text(fields.get("run"), (*place, "run")),
        _text(fields["note"], (*place, "note")) if "note" in fields else None,
        _flag(fields.get("repeat", False), (*place, "repeat")),
        from_keymap=True,
    )


def _checked(value: Any, shape: Any, place: Place) -> Any:
    try:
        return FileChecker("field").check(value, shape)
    except ShapeError as error:
        raise KeymapError((*place, *map(str, error.place)), str(error)) from None


def _text(value: Any, place: Place) -> str:
    if not isinstance(value, str) or not value.strip():
        raise KeymapError(place, f"{place[-1]} needs text; quote it if it starts with # or {{")
    return value


def _flag(value: Any, place: Place) -> bool:
    if str(value).lower() not in _FLAGS:
        raise KeymapError(place, f"{place[-1]} must be true or false")
    return _FLAGS[str(value).lower()]


def _key(text: str, place: Place) -> Key:
    key = parse_key(text)
    if key is None:
        raise KeymapError(place, f"unknown key: {text}")
    return key
