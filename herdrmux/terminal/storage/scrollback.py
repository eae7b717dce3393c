"""A screen's history and then its rows, numbered from the oldest."""

from collections.abc import Callable, Iterator
from itertools import islice
from typing import NamedTuple, Self

from herdrmux.terminal.line import Line
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.storage import reflow
from herdrmux.terminal.storage.blocks import Block
from herdrmux.terminal.storage.grid import Grid
from herdrmux.terminal.storage.rows import ENDS_LINE, line_extents


class Passage(NamedTuple):
    """Some hundred rows without their styles, for searching in bulk."""

    first: int
    flags: bytes
    cells: str  # the rows' text, joined by line breaks
    decode: Callable[[str], str]


class Scrollback:
    def __init__(self, grid: Grid) -> None:
        self._grid = grid

    @classmethod
    def of(cls, screen: Screen) -> Self:
        """It changes as the screen does."""
        return cls(screen.grid)

    @classmethod
    def copy_of(cls, screen: Screen, trim: bool = False) -> Self:
        """History's blocks are shared, not copied. `trim` drops the empty rows at the foot."""
        return cls(screen.grid).copy(trim)

    def copy(self, trim: bool = False) -> Self:
        source, rows = self._grid.history, self._grid.rows()
        grid, height = Grid(self.width, 0, 1 << 30), self.height
        grid.history.fill(*source.contents(), source.size, source.total)
        grid.history.restorable = source.restorable
        while trim and height > 1 and not rows.text[height - 1]:
            height -= 1
        grid.set_rows([rows], height)
        return type(self)(grid)

    @property
    def width(self) -> int:
        return self._grid.width

    @property
    def height(self) -> int:
        """Of the screen."""
        return self._grid.height

    @property
    def history_size(self) -> int:
        return self._grid.history.size

    @property
    def last_row(self) -> int:
        return self._grid.history.size + self._grid.height - 1

    def line(self, y: int) -> Line:
        return self._grid.line(y - self._grid.history.size)

    def passages(self, rows: range) -> Iterator[Passage]:
        """Those that hold the rows, in the range's order."""
        y = rows.start
        while y in rows and y <= self.last_row:
            if y < self.history_size:
                first, block = self._grid.history.block_at(y)
            else:
                first, block = self.history_size, Block.of(self._grid.rows())
            yield Passage(first, block.flags, *block.decodable())
            y = first + len(block.flags) if rows.step > 0 else first - 1

    def row_flags(self) -> bytes:
        blocks = self._grid.history.blocks()
        return b"".join([block.flags for block in blocks]) + self._grid.rows().flags

    def set_height(self, height: int) -> None:
        """No row is lost, and each keeps its number."""
        reflow.set_height(self._grid, height, self.height - 1)

    def rewrap(self, width: int, first_row: int) -> int:
        """Returns where the line that started in `first_row` now starts."""
        grid, history = self._grid, self._grid.history
        on_screen = grid.rows().flags[: max(first_row - history.size, 0)]
        number = history.lines_ended_before(first_row) + on_screen.translate(ENDS_LINE).count(1)
        grid.width = width
        reflow.reflow(grid, 0, 0)
        in_history = history.lines_ended_before(history.size)
        if number <= in_history:
            return history.row_after_lines(number)
        starts = (start for start, _ in line_extents(grid.rows().flags))
        return history.size + next(islice(starts, number - in_history, None), grid.height - 1)
