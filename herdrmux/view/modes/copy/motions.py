"""Where a motion leads from a point. A row has one place beyond its text: its line break."""

from collections.abc import Callable, Iterator

from herdrmux.terminal.cells import FILLERS
from herdrmux.view.modes.copy.document import BLANKS, Document, Point

OPENING, CLOSING = "{[(", "}])"
_BLANK, _SEPARATOR, _LETTER = range(3)


def left(document: Document, point: Point, cross_lines: bool = True) -> Point:
    y, x = document.cell_start(point)
    if x == 0 and y > 0 and (cross_lines or document.wrapped(y - 1)):
        return Point(y - 1, document.length(y - 1))
    return Point(y, max(x - 1, 0))


def right(document: Document, point: Point, cross_rows: bool = True, freely: bool = False) -> Point:
    """`freely` goes on past the text, as far as the edge."""
    y, x = point
    end = document.width if freely else document.length(y)
    if x >= end:
        return Point(y + 1, 0) if cross_rows and y < document.last_row else point
    return Point(y, end - len(document.line(y).text.ljust(end)[x + 1 : end].lstrip(FILLERS)))


def line_start(document: Document, point: Point) -> Point:
    return Point(document.first_row_of_line(point.y), 0)


def line_end(document: Document, point: Point, freely: bool = False) -> Point:
    y = document.last_row_of_line(point.y)
    return Point(y, document.width if freely else document.length(y))


def indentation(document: Document, point: Point) -> Point | None:
    for y in range(document.first_row_of_line(point.y), document.last_row_of_line(point.y) + 1):
        text = document.line(y).text
        if rest := text.lstrip(BLANKS):
            return Point(y, len(text) - len(rest))
    return None


def _cells_from(document: Document, point: Point) -> Iterator[tuple[Point, str]]:
    """Each cell to the document's end. A line break is a space."""
    first = point.x
    for y in range(point.y, document.last_row + 1):
        end = document.width if document.wrapped(y) else document.length(y) + 1
        cells = document.line(y).text[: document.width].ljust(end)
        for x in range(first, end):
            yield Point(y, x), cells[x]
        first = 0


def _cells_before(document: Document, point: Point) -> Iterator[tuple[Point, str]]:
    """Each cell back to the document's start, nearest first."""
    for y in range(point.y, -1, -1):
        end = document.width if document.wrapped(y) else document.length(y) + 1
        end = point.x if y == point.y else end
        cells = document.line(y).text[: document.width].ljust(end)
        for x in range(end - 1, -1, -1):
            yield Point(y, x), cells[x]


def _kind(cell: str, separators: str) -> int:
    return _BLANK if cell in BLANKS else _SEPARATOR if cell in separators else _LETTER


def _skip(document: Document, point: Point, kind: int, separators: str) -> Point:
    """To the first cell of another kind."""
    for place, cell in _cells_from(document, point):
        if _kind(cell, separators) != kind:
            return place
    y = document.last_row
    return Point(y, max(document.length(y) + 1, point.x if point.y == y else 0))


def _past_word(document: Document, point: Point, separators: str) -> Point:
    kind = _kind(document.cell(point), separators)
    return point if kind == _BLANK else _skip(document, point, kind, separators)


def next_word(document: Document, point: Point, separators: str) -> Point:
    point, _ = next(_cells_from(document, point), (point, ""))
    return _skip(document, _past_word(document, point, separators), _BLANK, separators)


def word_end(document: Document, point: Point, separators: str, vi: bool) -> Point:
    """In vi that is the word's last character; in emacs, the place after it."""
    if vi and document.cell(point) not in BLANKS:
        point = right(document, point, cross_rows=False)
    end = _past_word(document, _skip(document, point, _BLANK, separators), separators)
    return left(document, end) if vi else end


def word_start(document: Document, point: Point, separators: str) -> Point:
    """Of the word at the point, or else of the one before it."""
    kind = _kind(document.cell(point), separators)
    if kind == _BLANK:
        return previous_word(document, point, separators)
    for place, cell in _cells_before(document, point):
        if _kind(cell, separators) != kind:
            break
        point = place
    return point


def previous_word(document: Document, point: Point, separators: str) -> Point:
    for place, cell in _cells_before(document, point):
        if cell not in BLANKS:
            return word_start(document, place, separators)
    return Point(0, 0)


def jump(
    document: Document, point: Point, character: str, forward: bool, short: bool
) -> Point | None:
    """To a character of the same line, or with `short` to the place just before reaching it."""
    if forward:
        start = Point(point.y, point.x + 1 + short)
        cells = _cells_from(document, start)
    else:
        start = left(document, point, cross_lines=False)
        start = left(document, start, cross_lines=False) if short else start
        cells = _cells_before(document, Point(start.y, start.x + 1))
    rows = range(document.first_row_of_line(point.y), document.last_row_of_line(point.y) + 1)
    for place, cell in cells:
        if place.y not in rows:
            break
        found = document.line(place.y).decode(cell) == character
        # Spaces that end a row count only on the way back along the first.
        if found and (place.x < document.length(place.y) or (not forward and place.y == start.y)):
            return (left if forward else right)(document, place) if short else place
    return None


def paragraph(document: Document, point: Point, forward: bool) -> Point:
    y, step, limit = (point.y, 1, document.last_row) if forward else (point.y, -1, 0)
    for empty in (True, False):
        while y != limit and (document.length(y) == 0) == empty:
            y += step
    return Point(y, document.length(y) if forward else 0)


def flagged_row(document: Document, y: int, flag: int, forward: bool) -> int | None:
    """The nearest row on that side where a shell marked a prompt, or its output."""
    marked = document.row_flags().translate(bytes(bool(flags & flag) for flags in range(256)))
    found = marked.find(1, y + 1) if forward else marked.rfind(1, 0, y)
    return None if found < 0 else found


def first_bracket(document: Document, point: Point) -> Point | None:
    """The first in the rest of the line."""
    last = document.last_row_of_line(point.y)
    for place, cell in _cells_from(document, point):
        if place.y > last or cell in OPENING + CLOSING:
            return place if place.y <= last else None
    return None


def matching_bracket(document: Document, point: Point) -> Point | None:
    bracket = document.cell(point)
    forward, partner = bracket in OPENING, (CLOSING + OPENING)[(OPENING + CLOSING).index(bracket)]
    order: Callable[[range], Iterator[int]] = iter if forward else reversed
    depth = 0
    for y in order(range(point.y, document.last_row + 1) if forward else range(point.y + 1)):
        text = document.line(y).text
        columns = range(len(text))
        if y == point.y:
            columns = columns[point.x :] if forward else columns[: point.x + 1]
        elif text.count(partner) < depth:  # it cannot end in this row
            depth += text.count(bracket) - text.count(partner)
            continue
        for x in order(columns):
            depth += (text[x] == bracket) - (text[x] == partner)
            if depth == 0:
                return Point(y, x)
    return None
