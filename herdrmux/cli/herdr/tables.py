"""Lists and sentences for people, at their terminal's width."""

import os
import textwrap
from collections.abc import Iterable, Sequence

from herdrmux.language.quoting import escape_unprintable
from herdrmux.terminal.width import packed, text_width

_NOTHING = "-"


def terminal_columns() -> int:
    """0 if the output goes elsewhere."""
    return os.get_terminal_size(1).columns if os.isatty(1) else 0


def broken(text: str, width: int, indent: str = "") -> list[str]:
    """Only between words, so that a path can be copied. `indent` starts the later lines."""
    if not width or len(text) <= width:
        return [text]
    return textwrap.wrap(
        text, width, subsequent_indent=indent, break_long_words=False, break_on_hyphens=False
    )


def table_lines(
    headings: Sequence[str], rows: Iterable[Sequence[object]], width: int = 0
) -> list[str]:
    """If it is wider than `width`, its empty columns go. If that is too little, it is a list."""
    cells = [list(headings), *([cell_text(value) for value in row] for row in rows)]
    columns = list(zip(*cells, strict=True))
    filled = [columns[0], *(column for column in columns[1:] if set(column[1:]) != {_NOTHING})]
    for lines in map(_aligned, (columns, filled)):
        if not width or not cells[1:] or max(map(text_width, lines)) <= width:
            return lines
    return [line for row in cells[1:] for line in _entry(headings, row, width)]


def _aligned(columns: Sequence[Sequence[str]]) -> list[str]:
    widths = [max(map(text_width, column)) for column in columns]
    return [
        "  ".join(
            cell + " " * (width - text_width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in zip(*columns, strict=True)
    ]


def _entry(headings: Sequence[str], row: Sequence[str], width: int) -> list[str]:
    """Its first cell, and below that the others with their headings."""
    pairs = zip(headings[1:], row[1:], strict=True)
    facts = (f"{heading.lower()}: {cell}" for heading, cell in pairs if cell != _NOTHING)
    return [row[0], *(f"  {line}" for line in packed(facts, "  ", width - 2))]


def cell_text(value: object) -> str:
    """Labels and titles are programs' text, which must not act on the terminal."""
    text = escape_unprintable(_NOTHING if value in (None, "") else str(value), keep="\\")
    return "".join(char for char in text if not "\x80" <= char <= "\x9f")
