"""Binding keys, and listing what is bound."""

from itertools import groupby

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import command
from herdrmux.errors import UserError
from herdrmux.language.key_names import NO_KEY, is_mouse_key, key_name, key_order, parse_key
from herdrmux.language.parser import parse_words
from herdrmux.language.quoting import quote
from herdrmux.model.keys.bindings import Binding
from herdrmux.model.operations.clients import show_message
from herdrmux.terminal.input.keys import Key
from herdrmux.terminal.width import text_width

_Entry = tuple[str, Key, Binding]
_Line = tuple[str, str]  # a table's name, and the text


def _table_name(call: Call) -> str:
    named = call.args.get("T")
    return named if named is not None else "root" if "n" in call.args else "prefix"


def _check_table(call: Call, name: str) -> None:
    if name not in call.world.key_tables and name != "root":
        raise UserError(f"table {name} doesn't exist")


def _key(text: str, complaint: str = "unknown key") -> Key:
    key = parse_key(text)
    if key is None or key == NO_KEY:
        raise UserError(f"{complaint}: {text}")
    return key


@command(
    "bind-key",
    "bind",
    flags="nrN:T:",
    args=(1, None),
    blocks=True,
    usage="[-nr] [-T key-table] [-N note] key [command [argument ...]]",
    after_hook=True,
)
def bind_key(call: Call) -> None:
    """Bind a key to commands."""
    args, key, words = call.args, _key(call.args[0]), call.args.values[1:]
    commands = (
        call.commands(words[0])
        if len(words) == 1
        else parse_words(words, call.runner.parse_context())
    )
    table = call.world.key_tables.setdefault(_table_name(call), {})
    if words:
        table[key] = Binding(commands, args.get("N"), "r" in args)
    elif key in table:
        table[key].note = args.get("N") or table[key].note
        table[key].repeat |= "r" in args
        table[key].from_keymap = False


@command(
    "unbind-key",
    "unbind",
    flags="anqT:",
    args=(0, 1),
    usage="[-anq] [-T key-table] key",
    after_hook=True,
)
def unbind_key(call: Call) -> None:
    """Remove a binding, or with -a a whole table."""
    args, name, tables = call.args, _table_name(call), call.world.key_tables
    try:
        if ("a" in args) == bool(len(args)):
            raise UserError("key given with -a" if len(args) else "missing key")
        key = _key(args[0]) if len(args) else None
        if "T" in args or key is None:
            _check_table(call, name)
    except UserError as error:
        raise UserError("" if "q" in args else str(error)) from None
    call.world.key_choices.unbound.add((name, key))
    if key is not None:
        tables.get(name, {}).pop(key, None)
    if key is None or not tables.get(name):
        tables.pop(name, None)


@command(
    "list-keys",
    "lsk",
    flags="1aNP:T:",
    args=(0, 1),
    usage="[-1aN] [-P prefix-string] [-T key-table] [key]",
    after_hook=True,
)
def list_keys(call: Call) -> None:
    """List the bindings as commands that make them, or with -N by their notes."""
    args, tables = call.args, call.world.key_tables
    only, named = _key(args[0], "invalid key") if len(args) else None, args.get("T")
    if named is not None:
        _check_table(call, named)
    names = [named] if named is not None else ["root", "prefix"] if "N" in args else sorted(tables)
    entries = [
        (name, key, tables[name][key])
        for name in names
        for key in sorted(tables.get(name, ()), key=key_order)
        if only in (None, key)
    ]
    lines = _as_notes(call, entries) if "N" in args else _as_commands(call, entries)
    if only is not None and not lines:
        raise UserError(f"unknown key: {args[0]}")
    if "1" in args:  # the first of each table
        lines = [next(same_table) for _, same_table in groupby(lines, lambda line: line[0])]
    for _, line in lines:
        if "1" in args and call.client is not None:
            show_message(call.world, call.client, line)
        else:
            call.print(line)


def _padded(texts: list[str]) -> list[str]:
    width = max(map(text_width, texts), default=0)
    return [text + " " * (width - text_width(text)) for text in texts]


def _text(call: Call, binding: Binding) -> str:
    return binding.commands(call.runner.parse).text("\\;")


def _as_commands(call: Call, entries: list[_Entry]) -> list[_Line]:
    repeats = _padded(["-r " * binding.repeat for _, _, binding in entries])
    tables = _padded([table for table, _, _ in entries])
    keys = _padded([quote(key_name(key)) for _, key, _ in entries])
    return [
        (name, f"bind-key {repeat}-T {table} {key} {_text(call, binding)}")
        for repeat, table, key, (name, _, binding) in zip(
            repeats, tables, keys, entries, strict=True
        )
    ]


def _as_notes(call: Call, entries: list[_Entry]) -> list[_Line]:
    args, prefix_key = call.args, call.world.session_options.key("prefix")
    entries = [entry for entry in entries if not is_mouse_key(entry[1])]
    noted = [(table, key) for table, key, binding in entries if binding.note]
    if "T" not in args and (prefix_key == NO_KEY or "prefix" not in dict(noted)):
        entries = [entry for entry in entries if entry[0] == "root"]
    if (prefix := args.get("P")) is None:
        prefix = "" if "T" in args or prefix_key == NO_KEY else f"{key_name(prefix_key)} "
    # Only keys with notes count towards the width, so with -a a longer one runs into its text.
    width = 1 + max((text_width(key_name(key)) for _, key in noted), default=0)
    lines = []
    for table, key, binding in entries:
        if binding.note or "a" in args:
            start = " " * text_width(prefix) if table == "root" and "T" not in args else prefix
            padding = " " * (width - text_width(key_name(key)))
            text = binding.note or _text(call, binding)
            lines.append((table, start + key_name(key) + padding + text))
    return lines
