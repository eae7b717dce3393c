"""A selection: how it follows the cursor, which cells it covers, and its text."""

from dataclasses import dataclass
from typing import Literal

from herdrmux.terminal.line import Line
from herdrmux.terminal.style import LINE_DRAWING, Run, shown
from herdrmux.view.modes.copy import motions
from herdrmux.view.modes.copy.document import BLANKS, Document, Point

End = Literal["start", "end"]
_ORIGIN = Point(0, 0)


@dataclass
class Grain:
    """What a selection grows by. By word or line, it never gets smaller than the first one."""

    unit: str = "char"
    separators: str = ""
    pivot: Point = _ORIGIN
    first: Point = _ORIGIN
    last: Point = _ORIGIN


@dataclass
class Selection:
    """`start` may lie after `end`."""

    start: Point
    end: Point
    moving: End | None = "end"

    def follow(self, document: Document, cursor: Point, grain: Grain | None, vi: bool) -> None:
        if self.moving is None:
            return
        if grain is None or grain.unit == "char":
            setattr(self, self.moving, cursor)
        elif grain.unit == "line" and cursor.y < grain.pivot.y:
            self.start, self.end = Point(cursor.y, 0), grain.last
        elif grain.unit == "line":
            y = min(max(cursor.y, grain.last.y), document.last_row)
            self.start, self.end = grain.first, Point(y, document.length(y))
        elif cursor < grain.pivot:
            self.start = motions.word_start(document, cursor, grain.separators)
            self.end = grain.last
        else:
            y, x = cursor
            if x >= document.length(y) or document.cell(Point(y, x + 1)) not in BLANKS:
                cursor = motions.word_end(document, cursor, grain.separators, vi)
            self.start, self.end = grain.first, cursor

    def columns(self, y: int, width: int, rectangle: bool, vi: bool) -> range:
        """What is shown as selected in a row. Only vi includes the cell at the far end."""
        first, last = sorted((self.start, self.end))
        if not first.y <= y <= last.y:
            return range(0)
        if rectangle:
            return range(min(first.x, last.x), max(first.x, last.x) + 1)
        stop = last.x + vi
        if last.x == 0:
            stop = int(self.start <= self.end)
        return range(first.x if y == first.y else 0, stop if y == last.y else width)

    def text(self, document: Document, cursor: Point, rectangle: bool, vi: bool) -> str:
        first, last = sorted((self.start, self.end))
        last_length = document.length(last.y)
        left, right, first_left = 0, document.width, first.x
        last_right = min(last.x, last_length) + vi
        if rectangle:
            fixed = (self.start if self.moving == "end" else self.end).x
            left, right = (fixed, cursor.x + vi) if fixed < cursor.x else (cursor.x, fixed + 1)
            first_left, last_right = left, right
        text = "".join(
            _row_text(
                document.line(y),
                document.width,
                first_left if y == first.y else left,
                last_right if y == last.y else right,
            )
            for y in range(first.y, last.y + 1)
        )
        keeps_break = vi and last_right > last_length
        return text if keeps_break else text.removesuffix("\n")


def _row_text(line: Line, width: int, start: int, end: int) -> str:
    """With a line break, unless it runs to the end of a row that wraps."""
    if start > end:
        return ""
    length = len(line.text[:width] if line.wrapped else line.text[:width].rstrip(" "))
    end = min(end, length)
    text = line.plain(start, end)
    if line.has_attribute(LINE_DRAWING):
        text = "".join(
            shown(Run(line.plain(left, right), right - left, style)).text
            for left, right, style in line.spans(min(start, end), end)
        )
    return text if line.wrapped and end == length else text + "\n"
