"""A keymap file's contents as key tables."""

from typing import Any

from herdrmux.errors import UserError
from herdrmux.language.key_names import parse_key
from herdrmux.model.bindings import Binding, KeyTables

_FIELDS: dict[str, type] = {"run": str, "note": str, "repeat": bool}


def read_keymap(document: Any) -> KeyTables:
    tables = document.get("tables") if isinstance(document, dict) else None
    if not isinstance(tables, dict):
        raise UserError("a keymap needs a mapping named tables")
    result: KeyTables = {}
    for table, entries in tables.items():
        if not isinstance(entries, dict):
            raise UserError(f"table {table}: expected a mapping of keys to commands")
        result[str(table)] = {}
        for name, entry in entries.items():
            key = parse_key(str(name))
            if key is None:
                raise UserError(f"table {table}: unknown key: {name}")
            result[str(table)][key] = _binding(entry, f"table {table}, key {name}")
    return result


def _binding(entry: Any, where: str) -> Binding:
    fields = entry if isinstance(entry, dict) else {"run": entry}
    for name, value in {"run": None, **fields}.items():
        if name not in _FIELDS:
            raise UserError(f"{where}: unknown field: {name}")
        if not isinstance(value, _FIELDS[name]):
            raise UserError(
                f"{where}: {name} must be {'text' if name != 'repeat' else 'true or false'}"
            )
    return Binding(fields["run"], fields.get("note"), fields.get("repeat", False))
