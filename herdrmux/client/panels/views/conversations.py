"""Earlier conversations, and the words that were found in the selected one."""

from functools import partial

from herdrmux.client.panels.history import FoundConversation, HistorySearch
from herdrmux.client.panels.inbox import Inbox
from herdrmux.client.panels.lines import (
    Line,
    Piece,
    age,
    fitted_line,
    line_width,
    paragraph,
    restyled,
    wrapped,
)
from herdrmux.client.panels.views.view import Sheet
from herdrmux.wire.history import pattern_of


class ConversationsView:
    def __init__(self, inbox: Inbox, history: HistorySearch, now: float) -> None:
        self._inbox, self._history, self._now = inbox, history, now
        self.count = len(history.listed)
        self.at = history.listed.index(history.selected) if history.selected else -1
        self._pattern = pattern_of(history.query.text)

    def title(self, width: int) -> Line:
        history = self._history
        doing = f"indexing: {history.percent}% " if history.percent else "searching… "
        return [
            Piece("strong", " Earlier conversations "),
            Piece("key", doing * history.is_searching),
        ]

    def entry(self, index: int, width: int, height: int) -> list[Line]:
        found = self._history.listed[index]
        style, mark = ("selected", "▸ ") if index == self.at else ("", "  ")
        when = [Piece("faint", f" {found.past.kind} {age(self._now - found.past.time):>4} ")]
        title = [
            Piece("key", mark),
            *self._machine(found),
            *self._marked(found.past.title, "strong"),
        ]
        folder = Piece("faint", found.past.directory.rpartition("/")[2])
        words = self._marked(" ".join(found.past.excerpt.split()))
        if len(words) > 1:  # so that the match is in sight
            before = words[0].text
            words[0] = Piece("", before if len(before) < 16 else f"…{before[-14:]}")
        below = [words, [folder]] if height == 3 else [[folder, Piece("", "  "), *words]]
        lines = [[*fitted_line(title, width - line_width(when)), *when]]
        lines += [fitted_line([Piece("", "  "), *line], width) for line in below[: height - 1]]
        return [restyled(line, style, partial(self._inbox.click, index)) for line in lines]

    def remarks(self, width: int) -> list[Line]:
        history = self._history
        lines = [line for text in history.problems for line in paragraph("problem", text, width)]
        stale = (feed.label for feed in self._inbox.feeds if feed.stale)
        lines += [[Piece("problem", f"{label} cannot be reached.")] for label in stale]
        if not history.listed and not history.is_searching:
            lines += paragraph("", "No conversation was found.", width)
        return lines

    def subject(self) -> Line:
        found = self._history.selected
        when = age(self._now - found.past.time) if found else ""
        return [Piece("strong", f" {found.past.kind}, {when} ago ")] if found else []

    def sheet(self, width: int) -> Sheet:
        if (found := self._history.selected) is None:
            return Sheet()
        past = found.past
        machine = f" on {found.feed.label}" * (len(self._inbox.feeds) > 1)
        place = paragraph("faint", (past.directory or "an unknown directory") + machine, width)
        texts = (line for text in past.excerpt.split("\n") for line in wrapped(text, width))
        title = paragraph("faint", f"> {past.title}", width)
        return Sheet(list(map(self._marked, texts)), details=title, warnings=place, is_start=True)

    def _machine(self, found: FoundConversation) -> Line:
        return [Piece("machine", f"{found.feed.label}: ")] * (
            found.feed is not self._inbox.feeds[0]
        )

    def _marked(self, text: str, style: str = "") -> Line:
        line, end = [], 0
        for match in self._pattern.finditer(text):
            line += [Piece(style, text[end : match.start()]), Piece("match", match[0])]
            end = match.end()
        return [*line, Piece(style, text[end:])]
