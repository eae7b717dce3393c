"""What a client knows of one server's agents."""

import time
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from herdrmux.wire.roster import (
    AgentEntry,
    Preview,
    Roster,
    TaskEntry,
    unpack_preview,
    unpack_roster,
)


@dataclass(eq=False)
class RosterFeed:
    send: Callable[..., None]
    label: str = "local"
    roster: Roster = field(default_factory=Roster)
    preview: Preview | None = None
    stale: str = ""  # why the roster may be out of date
    has_roster: bool = False

    def take_roster(self, fields: list[Any]) -> None:
        """Its times become our clock's, which another machine's need not agree with."""
        now, *rest = fields
        self.roster, self.has_roster = unpack_roster(rest, time.time() - now), True

    def forget(self) -> None:
        self.roster, self.preview, self.has_roster = Roster(), None, False

    def take_preview(self, fields: list[Any]) -> None:
        self.preview = unpack_preview(fields)


class Spot(NamedTuple):
    feed: RosterFeed
    session: int = -1
    pane: int | None = None


class Listed(NamedTuple):
    feed: RosterFeed
    agent: AgentEntry

    @property
    def task(self) -> TaskEntry | None:
        return self.feed.roster.task_of(self.agent)

    @property
    def key(self) -> tuple[RosterFeed, int]:
        return self.feed, self.agent.pane


def by_urgency(feeds: Iterable[RosterFeed]) -> list[Listed]:
    """Those that cannot be reached come last."""
    listed = (Listed(feed, agent) for feed in feeds for agent in feed.roster.agents)
    return sorted(listed, key=lambda each: (bool(each.feed.stale), each.agent.rank))
