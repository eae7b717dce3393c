"""Finding a pattern in a document. A match may run on into the rows that its line wraps to."""

import re
from collections.abc import Iterator
from itertools import compress, repeat
from typing import NamedTuple

from herdrmux.language.patterns import posix_regex, required_text
from herdrmux.terminal.line import WRAPPED
from herdrmux.terminal.storage.scrollback import Passage
from herdrmux.view.modes.copy.document import Document, Point

_LONGEST_MATCH = 2000
_WRAPS = bytes(flags & WRAPPED for flags in range(256))
_REGEX_CHARACTERS = frozenset("^$*+()?[].\\")


class Match(NamedTuple):
    start: Point
    end: Point  # the cell after it


class Matcher:
    """Text with no capital letter matches either case."""

    def __init__(self, document: Document, text: str, regex: bool) -> None:
        self._document = document
        self._fold = text == text.lower()
        self.is_regex = regex and not _REGEX_CHARACTERS.isdisjoint(text)
        self._exact: re.Pattern[str] | None
        if self.is_regex:
            self._exact = posix_regex(text, self._fold)
            # Folding the text instead is several times faster than `re` ignoring case.
            self._sieve = self._exact if "[:upper:]" in text else posix_regex(text)
            self._needle = required_text(text)
        else:
            self._sieve = re.compile(re.escape(text))
            self._exact = re.compile(re.escape(text), re.IGNORECASE if self._fold else 0)
            self._needle = max(text.split(" "), key=len)

    def in_row(self, y: int, x: int = 0, overlapping: bool = False) -> Iterator[Match]:
        """Those that start in the row, from a column on."""
        if self._exact is None:
            return
        text, places = self._line_from(y)
        width = self._document.width
        position = x if places is None else next(n for n, p in enumerate(places) if p >= x)
        while (found := self._exact.search(text, position)) and found[0]:
            start, end = found.span() if places is None else (places[n] for n in found.span())
            if start >= width:
                return
            yield Match(Point(y, start), Point(y + end // width, end % width))
            position = found.start() + 1 if overlapping else found.end()

    def _line_from(self, y: int) -> tuple[str, list[int] | None]:
        """The text, and the cell of each character unless each takes one."""
        document, width = self._document, self._document.width
        lines = [document.line(y)]
        while (len(lines) - 1) * width < _LONGEST_MATCH and document.wrapped(y + len(lines) - 1):
            lines.append(document.line(y + len(lines)))
        cells = "".join(line.text[:width].ljust(width) for line in lines)
        if cells.isascii():
            return cells, None
        pieces = [lines[n // width].decode(cell) for n, cell in enumerate(cells)]
        places = [n for n, piece in enumerate(pieces) for _ in piece]
        return "".join(pieces), [*places, len(cells), len(cells) + 1]

    def likely_rows(self, rows: range) -> Iterator[int]:
        """Every row of the range that has a match, and a few that have none, in its order."""
        for passage in self._document.passages(rows):
            found = (passage.first + row for row in self._sift(passage)[:: rows.step])
            yield from filter(rows.__contains__, found)

    def _sift(self, passage: Passage) -> list[int]:
        # Hot: this is all that is done for most of a long history.
        text, count = passage.decode(passage.cells), len(passage.flags)
        text = text.lower() if self._fold else text
        wraps = passage.flags.translate(_WRAPS)
        # The line that goes on in the next passage cannot be judged here.
        undecided = list(range(len(wraps.rstrip(b"\1")), count))
        joined = text.replace("\n", "") if self._needle and 1 in wraps else text
        if self._sieve is None or self._needle not in joined:
            return undecided
        rows = list(map(str.ljust, text.split("\n"), repeat(self._document.width)))
        if not text.isascii():
            cells = passage.cells.split("\n")
            for row in compress(range(count), (not each.isascii() for each in cells)):
                padded = passage.decode(cells[row].ljust(self._document.width))
                rows[row] = padded.lower() if self._fold else padded
        for row in reversed(list(compress(range(count - 1), wraps))):
            rows[row] += rows[row + 1][:_LONGEST_MATCH]
        decided = range(count - len(undecided))
        return [*compress(decided, map(self._sieve.search, rows)), *undecided]

    def first_from(self, point: Point, wrap: bool) -> Match | None:
        for y in self.likely_rows(range(point.y, self._document.last_row + 1)):
            if match := next(self.in_row(y, point.x if y == point.y else 0), None):
                return match
        for y in self.likely_rows(range(point.y + 1 if wrap else 0)):
            if match := next(self.in_row(y), None):
                return match
        return None

    def last_until(self, point: Point, wrap: bool) -> Match | None:
        last_row = self._document.last_row
        beyond = Point(last_row + 1, 0)
        for rows, limit in (
            (range(point.y, -1, -1), point),
            (range(last_row, point.y - 1, -1), beyond),
        ):
            for y in self.likely_rows(rows) if wrap or limit is point else ():
                matches = self.in_row(y, overlapping=not self.is_regex)
                if earlier := [match for match in matches if match.start <= limit]:
                    return earlier[-1]
        return None
