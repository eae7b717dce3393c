"""A row's text has one character for each cell. Fillers follow a wide character or a tab."""

from collections.abc import Iterator

# C1 controls are never drawn, and are not ASCII: `row.isascii()` rules them out at no cost.
FILLER = "\x80"
TAB_FILLER = "\x81"
FILLERS = FILLER + TAB_FILLER
WIDEST_CELL = 32  # a tab


def straddling(cells: str, column: int) -> tuple[int, int]:
    """The extent of the wide cell that a cut before `column` would split; empty if none."""
    if column >= len(cells) or cells[column] not in FILLERS:
        return column, column
    start = max(len(cells[:column].rstrip(FILLERS)) - 1, 0)
    return start, len(cells) - len(cells[column:].lstrip(FILLERS))


def blank_cut_halves(cells: str, column: int) -> str:
    start, end = straddling(cells, column)
    return cells if start == end else cells[:start] + " " * (end - start) + cells[end:]


def wrap_points(cells: str, width: int) -> Iterator[int]:
    """Where each row but the first starts, which is never inside a wide cell."""
    if FILLER not in cells and TAB_FILLER not in cells:
        yield from range(width, len(cells), width)
        return
    start = 0
    while len(cells) - start > width:
        fits, wide_end = straddling(cells[start : start + width + WIDEST_CELL], width)
        start += fits or wide_end
        if start < len(cells):
            yield start
