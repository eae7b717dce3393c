"""The inbox's search of earlier conversations, on every machine."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from herdrmux.client.panels.feed import RosterFeed
from herdrmux.view.overlays.line_editor import LineEditor
from herdrmux.wire.history import PastConversation, unpack_conversations
from herdrmux.wire.roster import HISTORY


class FoundConversation(NamedTuple):
    feed: RosterFeed
    past: PastConversation

    @property
    def key(self) -> tuple[RosterFeed, str, str]:
        return self.feed, self.past.path, self.past.id


@dataclass
class _Searched:
    """One machine, which is asked one thing at a time."""

    found: list[PastConversation] = field(default_factory=list)
    query: str | None = None  # for which they were found
    is_asked: bool = False
    is_outdated: bool = True
    percent: int | None = 0  # of its index; None once that is whole
    problem: str = ""


class HistorySearch:
    def __init__(self, feeds: Sequence[RosterFeed], query: str = "") -> None:
        self.query = LineEditor(query, len(query))
        self.listed: list[FoundConversation] = []
        self.selected: FoundConversation | None = None
        self.reopening: RosterFeed | None = None
        self._feeds = feeds
        self._searched: dict[RosterFeed, _Searched] = {}
        self._is_chosen = False  # the person has moved the selection

    @property
    def is_settled(self) -> bool:
        """What is listed was found for the words that are in the field."""
        return bool(self.selected and self._searched[self.selected.feed].query == self.query.text)

    @property
    def is_searching(self) -> bool:
        searches = (each for feed, each in self._searched.items() if not feed.stale)
        return any(each.is_asked or each.percent is not None for each in searches)

    @property
    def percent(self) -> int:
        """Of the index that is furthest behind; 0 unless one is taking long."""
        return min(filter(None, (each.percent for each in self._searched.values())), default=0)

    @property
    def problems(self) -> list[str]:
        problems = {feed: each.problem for feed, each in self._searched.items() if each.problem}
        for feed in self._feeds:
            if feed.has_roster and HISTORY not in feed.roster.abilities:
                problems[feed] = "Its server is too old to search; upgrade it."
        return [f"{feed.label}: {problem}" for feed, problem in problems.items()]

    def follow(self) -> None:
        """Ask each machine whatever it has not been asked."""
        for feed in self._feeds:
            if feed.stale or HISTORY not in feed.roster.abilities:
                continue
            if feed not in self._searched:
                self._searched[feed] = _Searched()
                feed.send("index")
            each = self._searched[feed]
            if not each.is_asked and (each.is_outdated or each.query != self.query.text):
                each.is_asked, each.is_outdated = True, False
                feed.send("search", self.query.text)

    def reconnected(self, feed: RosterFeed) -> None:
        self._searched.pop(feed, None)
        self.reopening = None if self.reopening is feed else self.reopening
        self._list()

    def handle(self, feed: RosterFeed, name: str, fields: list[Any]) -> None:
        if (each := self._searched.get(feed)) is None:
            return
        if name == "indexing":
            each.percent, each.is_outdated = int(fields[0]), True
        elif name == "indexed":
            each.percent, each.is_outdated, each.problem = None, True, str(fields[0])
        else:
            self._is_chosen &= each.query == fields[0]
            each.is_asked, each.query = False, str(fields[0])
            each.problem = str(fields[1]) or each.problem
            each.found = unpack_conversations(fields[2] if fields[2:] else ())
            self._list()

    def select(self, index: int) -> None:
        if self.listed:
            self.selected = self.listed[min(max(index, 0), len(self.listed) - 1)]
            self._is_chosen = True

    def _list(self) -> None:
        """Each machine's best comes first."""
        ranked = [
            ((rank, -past.time), FoundConversation(feed, past))
            for feed, each in self._searched.items()
            for rank, past in enumerate(each.found)
        ]
        self.listed = [found for _, found in sorted(ranked, key=lambda pair: pair[0])]
        key = self._is_chosen and self.selected and self.selected.key
        same = (each for each in self.listed if each.key == key)
        self.selected = next(same, self.listed[0] if self.listed else None)
