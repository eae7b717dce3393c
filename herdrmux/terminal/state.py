"""An emulator's whole state as JSON-ready data, and back."""

from base64 import b64decode, b64encode
from collections.abc import Callable, Mapping
from copy import deepcopy
from itertools import chain, count
from typing import Any, NamedTuple

from pyte.screens import Margins

from herdrmux.stored import by_attribute, stored_values
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.screen import MainScreen, SavedCursor
from herdrmux.terminal.settings import Declared, TerminalSettings
from herdrmux.terminal.storage.blocks import Block
from herdrmux.terminal.storage.history import Part
from herdrmux.terminal.storage.palette import Palette
from herdrmux.terminal.storage.rows import Rows
from herdrmux.terminal.storage.style_table import PLAIN_PEN
from herdrmux.terminal.style import Style

# The first holds its history, and the second names the blocks of it.
WHOLE_VERSION, SPLIT_VERSION = 1, 2

Data = dict[str, Any]


class SavedScreen(NamedTuple):
    data: Data  # the live screen, the few newest rows of history, and the ids of the blocks
    blocks: list[Block]  # oldest first; each need be stored only once


def save_screen(emulator: Emulator, history_rows: int | None = None) -> SavedScreen:
    """With `history_rows`, only the newest blocks of history that hold about as many."""
    history = emulator.screen.history
    parts, loose = history.contents()
    if history_rows is not None:
        first, rows = len(parts), len(loose.flags)
        while first and rows < history_rows:
            first -= 1
            rows += parts[first].rows
        del parts[:first]
    data = _save_all_but_history(emulator, _pack_rows) | {
        "version": SPLIT_VERSION,
        "history_parts": [[[b.id for b in part.blocks], part.rows, part.width] for part in parts],
        "history_loose": _pack_rows(loose),
        "history_size": history.size,
    }
    return SavedScreen(data, [block for part in parts for block in part.blocks])


def save_state(emulator: Emulator) -> Data:
    """All in one, as every release reads it. This is slow for a long history."""
    history = [_save_rows(block.rows()) for block in emulator.screen.history.blocks()]
    return _save_all_but_history(emulator, _save_rows) | {
        "version": WHOLE_VERSION,
        "history": history,
    }


def _save_all_but_history(emulator: Emulator, save_rows: Callable[[Rows], object]) -> Data:
    screen, grid, main = emulator.screen, emulator.screen.grid, emulator.screen.main_screen
    hidden = main and save_rows(Rows.of(main.lines, main.lines[0].palette))
    return {
        "columns": screen.columns,
        "rows": save_rows(grid.rows()),
        "history_total": grid.history.total,
        "history_limit": grid.history.limit,
        "history_restorable": grid.history.restorable,
        "keeps_history": grid.keeps_history,
        "main_screen": main and [hidden, main.width, main.keeps_history],
        "cursor": screen.cursor_now(),
        "saved_cursor": screen.saved_cursor,
        "cursor_before_alternate": screen.cursor_before_alternate,
        "margins": screen.margins,
        "modes": sorted(screen.mode),
        "tab_stops": sorted(screen.tabstops),
        "declared": deepcopy(stored_values(screen.declared))
        | {"colours": list(screen.declared.colours.items())},
        "settings": stored_values(screen.settings),
        "pending_sequence": emulator.pending,
        "pending_bytes": list(emulator.decoder.getstate()[0]),
    }


def load_state(data: Data, blocks: Mapping[str, Block] | None = None) -> Emulator:
    """From either kind of data. History starts after the last of its blocks that is not given."""
    if data["version"] not in (WHOLE_VERSION, SPLIT_VERSION):
        raise ValueError(f"terminal state has version {data['version']}, not {SPLIT_VERSION}")
    rows = _load_rows(data["rows"])
    emulator = Emulator(data["columns"], len(rows.flags), data["history_limit"])
    screen, grid = emulator.screen, emulator.screen.grid
    grid.set_rows([rows], len(rows.flags))
    grid.history.fill(*_load_history(data, blocks or {}), data["history_total"])
    grid.history.restorable = min(data["history_restorable"], grid.history.size)
    grid.keeps_history = data["keeps_history"]
    if data["main_screen"]:
        block, width, keeps_history = data["main_screen"]
        screen.main_screen = MainScreen(_load_rows(block).lines(), width, keeps_history)
    screen.mode = set(data["modes"])
    screen.put_cursor(_load_cursor(data["cursor"]))
    screen.saved_cursor = _load_cursor(data["saved_cursor"])
    if data["cursor_before_alternate"]:
        screen.cursor_before_alternate = _load_cursor(data["cursor_before_alternate"])
    screen.margins = Margins(*data["margins"])
    screen.tabstops = set(data["tab_stops"])
    declared = data["declared"] | {"colours": dict(data["declared"]["colours"])}
    screen.declared = Declared(**by_attribute(Declared, declared))
    screen.settings = TerminalSettings(**by_attribute(TerminalSettings, data["settings"]))
    emulator.pending = data["pending_sequence"]
    emulator.decoder.setstate((bytes(data["pending_bytes"]), 0))
    return emulator


def _load_history(data: Data, blocks: Mapping[str, Block]) -> tuple[list[Part], Rows, int]:
    parts: list[Part] = []
    if data["version"] == WHOLE_VERSION:
        for saved in data["history"]:
            (block := Block.of(_load_rows(saved))).pack()
            parts.append(Part.of(block))
        return parts, Rows.of([], Palette()), sum(part.rows for part in parts)
    for ids, rows, width in data["history_parts"]:
        if all(each in blocks for each in ids):
            parts.append(Part(tuple(blocks[each] for each in ids), rows, width))
        else:
            parts.clear()
    return parts, _load_rows(data["history_loose"]), data["history_size"]


def _pack_rows(rows: Rows) -> str:
    return b64encode(Block.of(rows, is_named=False).data).decode()


def _save_rows(rows: Rows) -> Data:
    """They carry only the styles and clusters that they use."""
    palette = Palette()
    text, _ = palette.adopt("\n".join(rows.text), "", rows.palette)
    style_ids = "\n".join(rows.style_ids)
    codes = chain(range(ord(PLAIN_PEN), 0xD800), count(0xE000))  # JSON would pair surrogates up
    ids = dict(zip(sorted(set(PLAIN_PEN + style_ids) - {"\n"}), map(chr, codes), strict=False))
    style_ids = style_ids.translate(str.maketrans(ids))
    styles = {new: rows.palette.styles[old] for old, new in ids.items()}
    tables = {"styles": styles, "clusters": palette.clusters}
    return {"text": text, "pens": style_ids, "flags": rows.flags.hex(), **tables}


def _load_rows(data: Data | str) -> Rows:
    if isinstance(data, str):
        rows = Block.load(b64decode(data)).rows()
        return rows.cut(0, len(rows.flags))
    palette, flags = Palette(clusters=dict(data["clusters"])), bytes.fromhex(data["flags"])
    ids = {ord(pen): palette.styles.intern(Style(*style)) for pen, style in data["styles"].items()}
    text, style_ids = data["text"].split("\n"), data["pens"].translate(ids).split("\n")
    return Rows(text, style_ids, flags, palette).cut(0, len(flags))


def _load_cursor(fields: list[Any]) -> SavedCursor:
    x, y, style, origin, charset, (g0, g1) = fields
    return SavedCursor(x, y, Style(*style), origin, charset, (g0, g1))
