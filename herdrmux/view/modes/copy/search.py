"""A search in copy mode: where it takes the cursor, and what it leaves highlighted."""

from collections.abc import Iterator
from contextlib import contextmanager

from herdrmux.language.patterns import PatternTooSlow, time_limit
from herdrmux.view.modes.copy.cursor import Cursor
from herdrmux.view.modes.copy.document import Point
from herdrmux.view.modes.copy.matching import Match, Matcher

# Processor time. The whole server waits meanwhile.
FINDING_SECONDS = 2.0
COUNTING_SECONDS = 0.05
HIGHLIGHTING_SECONDS = 0.2


class Search:
    def __init__(self, cursor: Cursor, text: str, regex: bool) -> None:
        self._cursor = cursor
        self.text, self.regex = text, regex
        self.forward = False  # the way that search-again goes
        self.went_forward = False
        self.timed_out = False
        self.count: int | None = 0
        self.count_is_partial = False
        self.matches: list[Match] = []  # those in view
        self._highlighted: Matcher | None = None
        self._matches_top = -1
        self._counted: tuple[str, bool] | None = None
        self._origin: tuple[int, Point] | None = None  # where an incremental search began

    @property
    def is_shown(self) -> bool:
        return self._highlighted is not None

    def begin(self, text: str, regex: bool, forward: bool) -> None:
        self.text, self.regex, self.forward, self.timed_out = text, regex, forward, False

    def find(self, forward: bool, wrap: bool, times: int = 1) -> bool:
        self.went_forward = forward
        if self.timed_out or not self.text:
            return False
        matcher, found = Matcher(self._cursor.document, self.text, self.regex), False
        is_new, self._counted = (
            self._counted != (self.text, matcher.is_regex),
            (self.text, matcher.is_regex),
        )
        if is_new and self.is_shown:
            self.hide()
        with self._bounded(FINDING_SECONDS):
            for _ in range(times):
                if not (self._forward if forward else self._backward)(matcher, wrap):
                    break
                found = True
        if found and is_new and not self.timed_out:
            self._count(matcher)
        return found

    def find_as_typed(self, text: str, forward: bool, wrap: bool) -> None:
        """Changed text is looked for from where the cursor first was."""
        cursor = self._cursor
        if self._origin is None:
            self._origin = cursor.top, cursor.point
        elif self.text and text != self.text:
            cursor.top, (cursor.y, cursor.x) = self._origin
        self.timed_out = False
        if text:
            self.begin(text, False, forward)
        if not text or not self.find(forward, wrap):
            self.hide()

    def _forward(self, matcher: Matcher, wrap: bool) -> bool:
        cursor = self._cursor
        start = cursor.point
        if cursor.vi and not self.is_shown:
            start = self._shifted(start, 1, wrap)
        elif cursor.vi and (under := self.match_at(start)):
            start = self._shifted(under.end, 0, wrap)
        if not self._go(matcher, matcher.first_from(start, wrap)):
            return False
        under = self.match_at(cursor.point)
        if under is not None and under.start < cursor.point:  # the tail of a longer match
            self._go(matcher, matcher.first_from(self._shifted(under.end, 0, wrap), wrap))
            under = self.match_at(cursor.point)
        if under is not None and not cursor.vi:
            y, x = min(under.end, Point(cursor.document.last_row, cursor.document.width - 1))
            cursor.y, cursor.x = y, x
            cursor.top = max(cursor.top, y - cursor.document.height + 1)
            self._highlight()
        return True

    def _backward(self, matcher: Matcher, wrap: bool) -> bool:
        cursor = self._cursor
        if not self._go(matcher, matcher.last_until(self._shifted(cursor.point, -1, wrap), wrap)):
            return False
        if under := self.match_at(cursor.point):
            cursor.y, cursor.x = max(under.start, Point(cursor.top, 0))
        return True

    def _shifted(self, point: Point, cells: int, wrap: bool) -> Point:
        document = self._cursor.document
        width = document.width
        size, index = (document.last_row + 1) * width, point.y * width + point.x + cells
        return Point(*divmod(index % size if wrap else min(max(index, 0), size - 1), width))

    def _go(self, matcher: Matcher, match: Match | None) -> bool:
        if match is not None:
            self._cursor.leap(match.start)
            self._highlighted = matcher
            self._highlight()
        return match is not None

    def _highlight(self) -> None:
        cursor, matcher = self._cursor, self._highlighted
        if matcher is None:
            return
        document, top = cursor.document, cursor.top
        first = max(document.first_row_of_line(top), top - document.height)
        self.matches, self._matches_top = [], top
        for y in range(first, top + document.height):
            for match in matcher.in_row(y):
                if self.matches and match.start < self.matches[-1].end:
                    match = match._replace(start=self.matches[-1].end)
                if match.start < match.end:
                    self.matches.append(match)

    def _count(self, matcher: Matcher) -> None:
        count, partial = 0, False
        try:
            with time_limit(COUNTING_SECONDS):
                for y in matcher.likely_rows(range(self._cursor.document.last_row + 1)):
                    count += sum(1 for _ in matcher.in_row(y))
        except PatternTooSlow:
            count, partial = next((n for n in (1000, 100, 10) if count > n), 0), True
        self.count, self.count_is_partial = None if partial and not count else count, partial

    @contextmanager
    def _bounded(self, seconds: float) -> Iterator[None]:
        try:
            with time_limit(seconds):
                yield
        except PatternTooSlow:
            self.hide()
            self.timed_out = True

    def follow_view(self) -> None:
        """Highlight what has scrolled into view."""
        if self.is_shown and self._matches_top != self._cursor.top:
            with self._bounded(HIGHLIGHTING_SECONDS):
                self._highlight()

    def document_changed(self) -> None:
        self._origin, shown = (self._cursor.top, self._cursor.point), self.is_shown
        self.hide()
        if shown:
            self._highlighted = Matcher(self._cursor.document, self.text, self.regex)
            self._count(self._highlighted)
            self.follow_view()

    def hide(self) -> None:
        self._highlighted, self.matches, self._matches_top = None, [], -1

    def end(self) -> None:
        if self.is_shown:
            self.hide()
            self._origin = None

    def match_at(self, point: Point) -> Match | None:
        point = self._shifted(point, 0, False)
        return next((match for match in self.matches if match.start <= point < match.end), None)

    @property
    def current(self) -> Match | None:
        """In emacs a forward search leaves the cursor just after its match."""
        behind = self.went_forward and not self._cursor.vi
        return self.match_at(self._shifted(self._cursor.point, -behind, False))

    def matched_text(self) -> str:
        """Of the match at the cursor, or just before it."""
        point, document = self._cursor.point, self._cursor.document
        match = self.match_at(point) or self.match_at(self._shifted(point, -1, False))
        if match is None:
            return ""
        lines = (
            (y, document.line(y)) for y in range(match.start.y, match.end.y + bool(match.end.x))
        )
        return "".join(
            line.decode(line.text.ljust(document.width)[slice(*columns(match, y, document.width))])
            for y, line in lines
        )


def columns(match: Match, y: int, width: int) -> tuple[int, int]:
    """Of a match in one of its rows."""
    return match.start.x if y == match.start.y else 0, match.end.x if y == match.end.y else width
