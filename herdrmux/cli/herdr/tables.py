"""Lists for people."""

from collections.abc import Iterable, Sequence

from herdrmux.language.quoting import escape_unprintable
from herdrmux.terminal.width import text_width


def table_lines(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> list[str]:
    cells = [list(headings), *([cell_text(value) for value in row] for row in rows)]
    widths = [max(map(text_width, column)) for column in zip(*cells, strict=True)]
    return [
        "  ".join(
            cell + " " * (width - text_width(cell)) for cell, width in zip(row, widths, strict=True)
        ).rstrip()
        for row in cells
    ]


def cell_text(value: object) -> str:
    """Labels and titles are programs' text, which must not act on the terminal."""
    text = escape_unprintable("-" if value in (None, "") else str(value), keep="\\")
    return "".join(char for char in text if not "\x80" <= char <= "\x9f")
