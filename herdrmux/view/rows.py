"""Rows of runs, and cutting and pasting them by cell."""

from herdrmux.terminal.style import PLAIN, Run, Style
from herdrmux.terminal.width import clusters, cut_cells, text_width

Row = list[Run]


def blank(width: int, style: Style = PLAIN) -> Row:
    return [Run(" " * width, width, style)] if width > 0 else []


def text_row(text: str, style: Style = PLAIN) -> Row:
    """Controls are left out, so that no text can reach the terminal raw."""
    text = text if text.isprintable() else "".join(filter(_is_drawable, text))
    width = text_width(text)
    return [Run(text, width, style)] if width else []


def _is_drawable(char: str) -> bool:
    return not (char < " " or "\x7f" <= char <= "\x9f" or "\ud800" <= char <= "\udfff")


def row_width(row: Row) -> int:
    return sum(run.cells for run in row)


def cut(row: Row, start: int, end: int) -> Row:
    kept, left = [], 0
    for run in row:
        first, last = max(start - left, 0), min(end - left, run.cells)
        if last - first == run.cells:
            kept.append(run)
        elif first < last:
            kept.append(Run(cut_cells(run.text, first, last), last - first, run.style))
        left += run.cells
    return kept


def splits_character(row: Row, x: int) -> bool:
    """Whether a wide character stands on both sides of the start of column `x`."""
    pair = cut(row, x - 1, x + 1)
    return len(pair) == 1 and [width for _, width in clusters(pair[0].text)] == [2]


def fit(row: Row, width: int, style: Style = PLAIN) -> Row:
    """Cut or pad to exactly `width` cells."""
    have = row_width(row)
    return cut(row, 0, width) if have > width else row + blank(width - have, style)


def paste(row: Row, x: int, piece: Row) -> Row:
    """`piece` over `row` from column `x`. What sticks out at either end is dropped."""
    width = row_width(row)
    piece = cut(piece, -x, width - x)
    return cut(row, 0, x) + piece + cut(row, max(x, 0) + row_width(piece), width)
