"""Changing a grid's size, with tmux's rules for what moves to and from history."""

from herdrmux.terminal.storage.grid import Grid
from herdrmux.terminal.storage.rows import Rows, line_extents


def set_height(grid: Grid, height: int, cursor_y: int) -> int:
    """Returns the cursor's new row."""
    rows, history = grid.rows(), grid.history
    if height < grid.height:
        # Rows below the cursor go first, then rows from the top.
        rows = rows.cut(0, max(cursor_y + 1, height))
        excess = len(rows.flags) - height
        if grid.keeps_history:
            history.extend(rows.cut(0, excess))
            history.restorable += excess
        grid.set_rows([rows.cut(excess)], height)
        return cursor_y - excess
    returning = min(height - grid.height, history.restorable) if grid.keeps_history else 0
    grid.set_rows([history.pop(returning), rows], height)
    return cursor_y + returning


def reflow(grid: Grid, cursor_x: int, cursor_y: int) -> tuple[int, int]:
    """Rewrap the screen and history to the grid's width. Returns where the cursor's cell went."""
    history, height = grid.history, grid.height
    old_size, restorable = history.size, history.restorable
    history.rewrap(grid.width)
    begun = int(history.goes_on)  # the screen's first line starts in history
    before = Rows.joined([history.pop(begun), grid.rows()], grid.palette)
    rows = before.rewrapped(grid.width)
    x, y = _follow_cursor(before, rows, cursor_x, cursor_y + begun)

    shift = len(rows.flags) - height
    if shift >= 0:
        history.extend(rows.cut(0, shift))
        grid.set_rows([rows.cut(shift)], height)
    else:
        earlier = history.pop(-shift)
        shift = -len(earlier.flags)
        grid.set_rows([earlier, rows], height)
    history.restorable = max(0, min(restorable + history.size - old_size, history.size))
    return (x, y - shift) if y >= shift else (0, 0)


def _follow_cursor(before: Rows, after: Rows, x: int, y: int) -> tuple[int, int]:
    lines = zip(line_extents(before.flags), line_extents(after.flags), strict=True)
    first, (start, end) = next((old[0], new) for old, new in lines if y < old[1])
    if x < len(before.text[y]):
        offset = x + sum(map(len, before.text[first:y]))
        for row in range(start, end):
            if offset < len(after.text[row]):
                return offset, row
            offset -= len(after.text[row])
    return len(after.text[end - 1]), end - 1
