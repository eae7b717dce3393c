"""Changing a grid's size, with tmux's rules for what moves to and from history."""

from collections.abc import Iterable, Iterator

from herdrmux.terminal.grid import Grid
from herdrmux.terminal.history import Block
from herdrmux.terminal.line import WRAPPED, Line, straddling


def set_height(grid: Grid, height: int, cursor_y: int) -> int:
    """Returns the cursor's new row."""
    lines, history = list(grid.lines()), grid.history
    if height < len(lines):
        # Rows below the cursor go first, then rows from the top.
        del lines[max(cursor_y + 1, height) :]
        excess = len(lines) - height
        if grid.keeps_history:
            history.extend(lines[:excess])
            history.restorable += excess
        grid.set_lines(lines[excess:])
        return cursor_y - excess
    returning = min(height - len(lines), history.restorable) if grid.keeps_history else 0
    lines[:0] = history.pop(returning)
    grid.set_lines(lines + [grid.blank_line()] * (height - len(lines)))
    return cursor_y + returning


def reflow(grid: Grid, cursor_x: int, cursor_y: int) -> tuple[int, int]:
    """Rewrap the screen and history to the grid's width. Returns where the cursor's cell went."""
    history, height = grid.history, grid.height
    old_size, restorable = history.size, history.restorable

    # The paragraph that the screen starts in may have begun in history.
    begun = 0
    while begun < history.size and grid.line(-begun - 1).wrapped:
        begun += 1
    lines = history.pop(begun) + list(grid.lines())
    _reflow_history(grid)

    rows: list[Line] = []
    row_of_cursor, cursor = cursor_y + begun, (0, 0)
    for paragraph in _paragraphs(lines):
        wrapped = wrap(_join(paragraph), grid.width)
        if 0 <= row_of_cursor < len(paragraph):
            x, y = _follow_cursor(paragraph, wrapped, cursor_x, row_of_cursor)
            cursor = x, len(rows) + y
        row_of_cursor -= len(paragraph)
        rows += wrapped

    shift = len(rows) - height
    if shift >= 0:
        history.extend(rows[:shift])
        del rows[:shift]
    else:
        earlier = history.pop(-shift)
        rows[:0], shift = earlier, -len(earlier)
    grid.set_lines(rows + [grid.blank_line()] * (height - len(rows)))
    history.restorable = max(0, min(restorable + history.size - old_size, history.size))
    x, y = cursor
    return (x, y - shift) if y >= shift else (0, 0)


def wrap(line: Line, width: int) -> list[Line]:
    """Cut a line into rows of at most `width` cells, never inside a wide character."""
    text, pens, flags, palette = line
    if len(text) <= width:
        return [line]
    rows, start = [], 0
    for end in wrap_points(text, width):
        rows.append(Line(text[start:end], pens[start:end], flags | WRAPPED, palette))
        start, flags = end, 0
    return [*rows, Line(text[start:], pens[start : len(text)], line.flags & WRAPPED, palette)]


def wrap_points(cells: str, width: int) -> Iterator[int]:
    start = 0
    while len(cells) - start > width:
        fits, wide_end = straddling(cells[start : start + width + _WIDEST_CELL], width)
        start += fits or wide_end
        if start < len(cells):
            yield start


_WIDEST_CELL = 32  # a tab


def _reflow_history(grid: Grid) -> None:
    unfinished: list[Line] = []
    for block in grid.history.take_blocks():
        if not unfinished and _already_fits(block, grid.width):
            grid.history.append_block(block)
            continue
        paragraphs = list(_paragraphs(unfinished + block.lines()))
        unfinished = paragraphs.pop() if paragraphs[-1][-1].wrapped else []
        grid.history.extend([row for lines in paragraphs for row in wrap(_join(lines), grid.width)])


def _already_fits(block: Block, width: int) -> bool:
    wraps = any(flags & WRAPPED for flags in set(block.flags))
    return not wraps and max(map(len, block.text.split("\n"))) <= width


def _paragraphs(lines: Iterable[Line]) -> Iterator[list[Line]]:
    paragraph: list[Line] = []
    for line in lines:
        paragraph.append(line)
        if not line.flags & WRAPPED:
            yield paragraph
            paragraph = []
    if paragraph:
        yield paragraph


def _join(paragraph: list[Line]) -> Line:
    if len(paragraph) == 1:
        return paragraph[0]
    palette = paragraph[-1].palette
    rows = [palette.adopt(line.text, line.pens, line.palette) for line in paragraph]
    text = "".join(text for text, _ in rows)
    pens = "".join(pens[: len(text)].ljust(len(text)) for text, pens in rows)
    flags = paragraph[0].flags & ~WRAPPED | paragraph[-1].flags & WRAPPED
    return Line(text, pens.rstrip(" "), flags, palette)


def _follow_cursor(before: list[Line], after: list[Line], x: int, y: int) -> tuple[int, int]:
    if x < len(before[y].text):
        offset = x + sum(len(line.text) for line in before[:y])
        for row, line in enumerate(after):
            if offset < len(line.text):
                return offset, row
            offset -= len(line.text)
    return len(after[-1].text), len(after) - 1
