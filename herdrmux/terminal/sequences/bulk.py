"""Many whole lines of text and colour at once: what logs, compilers and `cat` print.

The work is done on the whole stretch with string operations, not once for each sequence. The
result must equal what the screen would make of the same text piece by piece.
"""

import re
from itertools import accumulate
from operator import attrgetter, getitem, mul

from herdrmux.terminal import modes
from herdrmux.terminal.cells import FILLER, wrap_points
from herdrmux.terminal.line import WRAPPED
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.storage.palette import ACCENT_MARK, JOIN_MARK, Palette
from herdrmux.terminal.storage.style_table import PLAIN_PEN
from herdrmux.terminal.width import joined_width

_TEXT = r"[^\x00-\x1f\x7f]*+"
# Erasing to the end of a row that is still being printed changes nothing.
_COLOUR = r"\x1b\[(?:[0-9;:]{0,63}+m|K)"
LINE_PATTERN = rf"{_TEXT}(?:{_COLOUR}{_TEXT})*+\r\n"

_split_at_colours = re.compile(r"(\x1b\[[0-9;:]*+m)").split
_pen_id = attrgetter("id")
_ERASE_TO_END = "\x1b[K"
_ASCII = bytes(range(128))


def is_ready(screen: Screen) -> bool:
    """Whether the cursor starts a blank row at the foot of the scrolling region."""
    cursor, grid, y = screen.cursor, screen.grid, screen.cursor.y
    at_foot = y == screen.margins.bottom and cursor.x == 0
    return at_foot and not (grid.text[y] or grid.style_ids[y] or grid.flags[y])


def print_lines(screen: Screen, lines: str) -> bool:
    """Print lines that match `LINE_PATTERN`. False, with nothing changed, if they need care."""
    if not screen.draws_plainly or modes.WRAP not in screen.mode or screen.columns < 2:
        return False
    palette, last_pen = screen.grid.palette, screen.pen
    parts, erases = [lines], False
    if "\x1b" in lines:
        erases = _ERASE_TO_END in lines
        parts = _split_at_colours(lines.replace(_ERASE_TO_END, "") if erases else lines)
    pieces: list[str] | None = parts[::2]
    if not lines.isascii() and not _is_mostly_ascii_and_narrow(lines, palette):
        pieces = _to_cells(parts[::2], palette)
    if pieces is None:
        return False
    cells = "".join(pieces)
    rows = cells.split("\r\n")
    rows.pop()

    if len(parts) == 1 and last_pen.id == PLAIN_PEN:
        style_ids = [""] * len(rows)
    else:
        sequence = list(accumulate(parts[1::2], getitem, initial=last_pen))
        ids, last_pen = list(map(_pen_id, sequence)), sequence[-1]
        style_ids, style_ids_at_line_ends = _cut_style_ids(
            "".join(map(mul, ids, map(len, pieces))), rows
        )
        erasing = ids if erases else style_ids_at_line_ends
        if any(palette.pen(palette.styles[pen]).eraser != PLAIN_PEN for pen in set(erasing)):
            return False  # blank cells would take a background colour

    flags = bytearray(len(rows))
    if max(map(len, rows)) > screen.columns:
        rows, style_ids, flags = _wrap(rows, style_ids, screen.columns)
    screen.grid.scroll_in(*screen.margins, rows, style_ids, flags)
    screen.pen = last_pen
    return True


def _is_mostly_ascii_and_narrow(text: str, palette: Palette) -> bool:
    """A few quotes, ticks or box lines are their own cells, and translating the rest is slow."""
    others = text.encode().translate(None, _ASCII)
    if len(others) > len(text) // 2:
        return False
    return (rare := others.decode()).translate(palette.cell_table) == rare


def _to_cells(pieces: list[str], palette: Palette) -> list[str] | None:
    """None if a character might change the width of the one before it."""
    cells = "\0".join(pieces).translate(palette.cell_table)
    if JOIN_MARK in cells:
        return None
    if ACCENT_MARK in cells:
        done, *accented = cells.split(ACCENT_MARK)
        finished = []
        for piece in accented:
            width = 2 if done.endswith(FILLER) else 1
            base = done[-width:][:1]
            if base < " ":
                return None  # the accent follows a line break or a colour
            cluster = palette.clusters.get(base, base)
            if joined_width(cluster, width, piece[0]):
                cluster += piece[0]
            finished.append(done[:-width])
            done = palette.cells(cluster, width) + piece[1:]
        cells = "".join(finished) + done
    return cells.split("\0")


def _cut_style_ids(style_ids: str, rows: list[str]) -> tuple[list[str], list[str]]:
    row_style_ids, at_line_ends, start = [], [], 0
    for length in map(len, rows):
        end = start + length
        row_style_ids.append(style_ids[start:end])
        at_line_ends.append(style_ids[end])
        start = end + 2
    return row_style_ids, at_line_ends


def _wrap(
    lines: list[str], line_style_ids: list[str], width: int
) -> tuple[list[str], list[str], bytearray]:
    rows, style_ids, flags = [], [], bytearray()
    for line, pen in zip(lines, line_style_ids, strict=True):
        start = 0
        if len(line) > width:
            points = range(width, len(line), width) if line.isascii() else wrap_points(line, width)
            for end in points:
                rows.append(line[start:end])
                style_ids.append(pen[start:end])
                flags.append(WRAPPED)
                start = end
            line, pen = line[start:], pen[start:]
        rows.append(line)
        style_ids.append(pen)
        flags.append(0)
    return rows, style_ids, flags
