"""What a client knows of one server's agents."""

import time
from collections.abc import Callable, Iterable, Sequence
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
    lead_up: Sequence[str] = ()  # the screen above the preview's question
    stale: str = ""  # why the roster may be out of date
    has_roster: bool = False

    def take_roster(self, fields: list[Any]) -> None:
        """Its times become our clock's, which another machine's need not agree with."""
        now, *rest = fields
        self.roster, self.has_roster = unpack_roster(rest, time.time() - now), True

    def forget(self) -> None:
        self.roster, self.preview, self.has_roster = Roster(), None, False

    def why_unable(self, ability: str) -> str:
        if self.stale:
            return f"{self.label} cannot be reached, so nothing was done."
        if ability not in self.roster.abilities:
            return f"The server of {self.label} is too old for that; upgrade it."
        return ""

    def take_preview(self, fields: list[Any]) -> None:
        self.preview, self.lead_up = unpack_preview(fields), ()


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

    @property
    def name(self) -> str:
        return self.agent.name or self.agent.kind

    @property
    def state(self) -> str:
        return "stale" if self.feed.stale else self.agent.label

    @property
    def changes(self) -> tuple[int, int]:
        """The lines added and removed: a task's since it began, else those not committed."""
        counted = self.task or self.agent
        return counted.added, counted.removed

    def matches(self, words: Sequence[str]) -> bool:
        """Whether each of these casefolded words is somewhere in what is known of it."""
        agent, task = self.agent, self.task
        told = agent.summary, agent.prompt, agent.model, agent.tokens
        place = agent.place, agent.directory, agent.branch, self.feed.label
        of_task = (task.name, task.repository, task.conflicts) if task else ()
        text = "\n".join((agent.name, agent.kind, self.state, *told, *place, *of_task)).casefold()
        return all(word in text for word in words)


def by_urgency(feeds: Iterable[RosterFeed]) -> list[Listed]:
    """Those that cannot be reached come last."""
    listed = (Listed(feed, agent) for feed in feeds for agent in feed.roster.agents)
    return sorted(listed, key=lambda each: (bool(each.feed.stale), each.agent.rank))
