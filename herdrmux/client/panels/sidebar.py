"""The sidebar: every machine, session and agent, each a place to click on."""

import time
from collections.abc import Sequence

from prompt_toolkit.layout import VSplit

from herdrmux.client.painter import WireRow
from herdrmux.client.panels.drawing import MARKS, Line, age, bar, draw, fitted, lines_window
from herdrmux.client.panels.feed import RosterFeed, Spot
from herdrmux.wire.roster import TROUBLES, AgentEntry

# On a terminal that would leave the panes fewer columns, it stays out of the way.
LEAST_PANE_COLUMNS = 20


class Sidebar:
    def __init__(self) -> None:
        self.is_on, self.width = False, 0
        self.rows: list[WireRow] = []
        self._drawn: tuple[list[Line], int, int] | None = None
        self._spots: list[Spot | None] = []
        self._first = 0

    def columns(self, terminal_columns: int) -> int:
        fits = terminal_columns - self.width >= LEAST_PANE_COLUMNS
        return self.width if self.is_on and fits else 0

    def spot_at(self, y: int) -> Spot | None:
        return self._spots[y] if 0 <= y < len(self._spots) else None

    def scroll(self, lines: int) -> None:
        self._first += lines

    def update(self, feeds: Sequence[RosterFeed], view: RosterFeed, height: int) -> None:
        """prompt_toolkit lays it out again only if it reads differently."""
        items = [item for feed in feeds for item in self._items(feed, view, len(feeds) > 1)]
        room = max(height - 1, 0)
        self._first = max(min(self._first, len(items) - room), 0)
        shown = [(self._heading(feeds), None), *items[self._first :][:room]]
        if (hidden := len(items) - self._first - room) > 0 and room > 1:
            shown[-1] = [("faint", f" ↓ {hidden + 1} more")], None
        lines, self._spots = [line for line, _ in shown], [spot for _, spot in shown]
        if (lines, self.width, height) != self._drawn:
            self._drawn = lines, self.width, height
            panel = VSplit([lines_window(lines, height), bar("│", width=1)])
            self.rows = [
                [[text, cells, list(style)] for text, cells, style in strip.row]
                for strip in draw(panel, 0, 0, self.width, height)
            ]

    def _heading(self, feeds: Sequence[RosterFeed]) -> Line:
        states = [agent.label for feed in feeds if not feed.stale for agent in feed.roster.agents]
        counts = [
            (state, f"  {MARKS[state]} {states.count(state)}")
            for state in ("blocked", *TROUBLES, "done", "working")
            if state in states
        ]
        return [("strong", " Agents"), *counts]

    def _items(
        self, feed: RosterFeed, view: RosterFeed, has_others: bool
    ) -> list[tuple[Line, Spot | None]]:
        width, roster = self.width - 2, feed.roster
        items: list[tuple[Line, Spot | None]] = []
        if has_others:
            name = f" {feed.label}{' (stale)' * bool(feed.stale)}"
            items += [([], None), ([("machine,strong", fitted(name, width))], Spot(feed))]
        if feed.stale:
            items.append(([("faint", fitted(f" {feed.stale}", width))], Spot(feed)))
        agents = {agent.pane: agent for agent in roster.agents}
        for number, name in roster.sessions:
            mark = "▾" if feed is view and number == roster.session else " "
            line = [("faint" if feed.stale else "strong", fitted(f"{mark}{name}", width))]
            items += [([], None)] * (not has_others) + [(line, Spot(feed, number))]
            items += [
                (self._agent_line(feed, view, agent), Spot(feed, number, agent.pane))
                for agent in map(agents.get, roster.listed)
                if agent and agent.session == number
            ]
        return items

    def _agent_line(self, feed: RosterFeed, view: RosterFeed, agent: AgentEntry) -> Line:
        state = "stale" if feed.stale else agent.label
        is_current = feed is view and agent.pane == feed.roster.pane
        row, since = "selected" if is_current else "", age(time.time() - agent.since, coarse=True)
        detail = f" {state:<7} {since:>3} " if self.width >= 26 else " "
        name = fitted(f" {agent.name or agent.kind}", self.width - 5 - len(detail))
        return [
            (row, "▸" if is_current else " "),
            (f"badge,{state}", f" {MARKS[state]} "),
            (row, name),
            (f"{row},faint".strip(","), detail),
        ]
