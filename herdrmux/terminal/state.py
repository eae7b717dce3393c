"""An emulator's whole state as JSON-ready data, and back."""

from copy import deepcopy
from itertools import accumulate
from typing import Any

from pyte.screens import Margins

from herdrmux.stored import by_attribute, stored_values
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.history import Block
from herdrmux.terminal.line import Line
from herdrmux.terminal.palette import Palette
from herdrmux.terminal.screen import MainScreen, SavedCursor
from herdrmux.terminal.settings import Declared, TerminalSettings
from herdrmux.terminal.style import Style

STATE_VERSION = 1

Data = dict[str, Any]


def save_state(emulator: Emulator, history_rows: int | None = None) -> Data:
    """With `history_rows`, only the newest blocks of history that hold about as many."""
    screen, grid = emulator.screen, emulator.screen.grid
    main, blocks = screen.main_screen, grid.history.blocks()
    if history_rows is not None:
        rows_after = accumulate((len(block.flags) for block in reversed(blocks)), initial=0)
        blocks = blocks[-sum(rows < history_rows for rows in rows_after) :]
    return {
        "version": STATE_VERSION,
        "columns": screen.columns,
        "rows": _save_lines(list(grid.lines())),
        "history": [_save_block(block) for block in blocks],
        "history_total": grid.history.total,
        "history_limit": grid.history.limit,
        "history_restorable": grid.history.restorable,
        "keeps_history": grid.keeps_history,
        "main_screen": main and [_save_lines(main.lines), main.width, main.keeps_history],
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


def load_state(data: Data) -> Emulator:
    if data["version"] != STATE_VERSION:
        raise ValueError(f"terminal state has version {data['version']}, not {STATE_VERSION}")
    rows = _load_block(data["rows"]).lines()
    emulator = Emulator(data["columns"], len(rows), data["history_limit"])
    screen, grid = emulator.screen, emulator.screen.grid
    grid.set_lines(rows)
    blocks = list(map(_load_block, data["history"]))
    grid.history.total = data["history_total"] - sum(len(block.flags) for block in blocks)
    for block in blocks:
        grid.history.append_block(block)
    grid.history.restorable = min(data["history_restorable"], grid.history.size)
    grid.keeps_history = data["keeps_history"]
    if data["main_screen"]:
        block, width, keeps_history = data["main_screen"]
        screen.main_screen = MainScreen(_load_block(block).lines(), width, keeps_history)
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


def _save_lines(lines: list[Line]) -> Data:
    text, pens = "\n".join(line.text for line in lines), "\n".join(line.pens for line in lines)
    return _save_block(Block(text, pens, bytearray(line.flags for line in lines), lines[0].palette))


def _save_block(block: Block) -> Data:
    """Each block carries only the styles and clusters that it uses."""
    palette = Palette()
    text, pens = palette.adopt(block.text, block.pens, block.palette)
    tables = {"styles": palette.styles, "clusters": palette.clusters}
    return {"text": text, "pens": pens, "flags": block.flags.hex(), **tables}


def _load_block(data: Data) -> Block:
    source, palette = Palette(), Palette()
    source.styles = {pen: Style(*style) for pen, style in data["styles"].items()}
    source.clusters = data["clusters"]
    text, pens = palette.adopt(data["text"], data["pens"], source)
    return Block(text, pens, bytearray.fromhex(data["flags"]), palette)


def _load_cursor(fields: list[Any]) -> SavedCursor:
    x, y, style, origin, charset, (g0, g1) = fields
    return SavedCursor(x, y, Style(*style), origin, charset, (g0, g1))
