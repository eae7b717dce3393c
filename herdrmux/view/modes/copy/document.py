"""The rows that copy mode moves in: history, then the screen."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate, compress, islice
from typing import NamedTuple

from herdrmux.terminal import reflow
from herdrmux.terminal.grid import Grid
from herdrmux.terminal.history import Block
from herdrmux.terminal.line import WRAPPED, Line
from herdrmux.terminal.palette import FILLERS, TAB_FILLER

BLANKS = " \t" + TAB_FILLER
_ENDS_LINE = bytes(not flags & WRAPPED for flags in range(256))


class Point(NamedTuple):
    """In reading order. Row 0 is the oldest in history."""

    y: int
    x: int


class Document:
    def __init__(self, grid: Grid) -> None:
        self.grid = grid

    @classmethod
    def copy_of(cls, source: Grid, trim: bool = False) -> Document:
        """History's blocks are shared, not copied. `trim` drops the empty rows at the foot."""
        grid, lines = Grid(source.width, 0, 1 << 30), list(source.lines())
        for block in source.history.blocks():
            grid.history.append_block(block)
        grid.history.restorable = source.history.restorable
        while trim and len(lines) > 1 and not lines[-1].text:
            lines.pop()
        grid.set_lines(lines)
        return cls(grid)

    @property
    def width(self) -> int:
        return self.grid.width

    @property
    def height(self) -> int:
        """Of the screen, and so of the view."""
        return self.grid.height

    @property
    def history_size(self) -> int:
        return self.grid.history.size

    @property
    def last_row(self) -> int:
        return self.grid.history.size + self.grid.height - 1

    def line(self, y: int) -> Line:
        return self.grid.line(y - self.grid.history.size)

    def wrapped(self, y: int) -> bool:
        """Whether the row goes on in the next."""
        return 0 <= y < self.last_row and self.line(y).wrapped

    def length(self, y: int) -> int:
        """Without the spaces at the end."""
        return len(self.line(y).text[: self.width].rstrip(" "))

    def cell(self, point: Point) -> str:
        """A space beyond the text; a filler in the later columns of a wide character or a tab."""
        return self.line(point.y).text[point.x : point.x + 1] or " "

    def cell_start(self, point: Point) -> Point:
        y, x = point
        while x > 0 and self.cell(Point(y, x)) in FILLERS:
            x -= 1
        return Point(y, x)

    def first_row_of_line(self, y: int) -> int:
        while self.wrapped(y - 1):
            y -= 1
        return y

    def last_row_of_line(self, y: int) -> int:
        while self.wrapped(y):
            y += 1
        return y

    def blocks(self) -> Iterator[tuple[int, Block]]:
        """All the rows in bulk, each block with the number of its first row."""
        grid = self.grid
        screen = Block("\n".join(grid.text), "\n".join(grid.pens), grid.flags, grid.palette)
        blocks = [*grid.history.blocks(), screen]
        return zip(accumulate((len(b.flags) for b in blocks), initial=0), blocks, strict=False)

    def row_flags(self) -> bytes:
        return b"".join(block.flags for _, block in self.blocks())

    def resize(self, width: int, height: int, point: Point) -> Point:
        """Nothing is lost. Returns where the cell at `point` went."""
        grid = self.grid
        reflow.set_height(grid, height, grid.height - 1)
        if width == grid.width:
            return point
        first = self.first_row_of_line(point.y)
        number = self.row_flags()[:first].translate(_ENDS_LINE).count(1)
        offset = point.x + sum(len(self.line(y).text) for y in range(first, point.y))
        at_end = point.x >= len(self.line(point.y).text)
        grid.width = width
        reflow.reflow(grid, 0, 0)

        ends = self.row_flags().translate(_ENDS_LINE)
        starts = compress(range(len(ends)), b"\1" + ends)
        y = next(islice(starts, number, None), self.last_row)
        while self.wrapped(y) and (at_end or offset >= len(self.line(y).text)):
            offset -= len(self.line(y).text)
            y += 1
        return Point(y, len(self.line(y).text) if at_end else offset)

    def word_at(self, point: Point, separators: str) -> str:
        """From a separator, the word after it."""
        first, last = self.first_row_of_line(point.y), self.last_row_of_line(point.y)
        rows = [self.line(y) for y in range(first, last + 1)]
        line, x = rows[point.y - first], self.cell_start(point).x
        before = "".join(row.plain() for row in rows[: point.y - first]) + line.plain(0, x)
        after = line.plain(x) + "".join(row.plain() for row in rows[point.y - first + 1 :])
        spaced = dict.fromkeys(map(ord, separators + "\t"), " ")
        before, after = before.translate(spaced), after.translate(spaced)
        if after[:1] in ("", " "):
            before, after = "", after[1:]
        return before.rpartition(" ")[2] + after.partition(" ")[0]

    def row_text(self, y: int) -> str:
        return self.line(y).plain(0, self.length(y))

    def link_at(self, point: Point) -> str:
        y, x = self.cell_start(point)
        _, _, style = next(self.line(y).spans(x, x + 1))
        return style.link.partition(";")[2]
