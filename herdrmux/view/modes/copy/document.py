"""The rows that copy mode moves in: history, then the screen."""

from __future__ import annotations

from typing import NamedTuple

from herdrmux.terminal.cells import FILLERS, TAB_FILLER
from herdrmux.terminal.storage.scrollback import Scrollback

BLANKS = " \t" + TAB_FILLER


class Point(NamedTuple):
    """In reading order. Row 0 is the oldest in history."""

    y: int
    x: int


class Document(Scrollback):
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

    def resize(self, width: int, height: int, point: Point) -> Point:
        """Nothing is lost. Returns where the cell at `point` went."""
        self.set_height(height)
        if width == self.width:
            return point
        first = self.first_row_of_line(point.y)
        offset = point.x + sum(len(self.line(y).text) for y in range(first, point.y))
        at_end = point.x >= len(self.line(point.y).text)
        y = self.rewrap(width, first)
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
