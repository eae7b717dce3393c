"""The sidebar: every machine, session and agent, each a place to click on."""

import time
from collections.abc import Iterator, Sequence

from herdrmux.client.panels import wording
from herdrmux.client.panels.drawing import PanelCanvas
from herdrmux.client.panels.feed import Listed, RosterFeed, Spot
from herdrmux.client.panels.lines import Line, Piece, age, fitted_line, line_width, restyled
from herdrmux.console.painter import WireRow
from herdrmux.terminal.width import packed
from herdrmux.wire.roster import SETUP, TROUBLES, TaskEntry

# On a terminal that would leave the panes fewer columns, it stays out of the way.
LEAST_PANE_COLUMNS = 20
_LEAST_NAME = 10
_MOST_TOKEN_LINES = 3


Item = tuple[Line, Spot | None]


class Sidebar:
    def __init__(self) -> None:
        self.is_on, self.width = False, 0
        self.rows: list[WireRow] = []
        self._canvas, self._drawn = PanelCanvas(), list[Line]()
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
        width, room = self.width - 1, max(height - 1, 0)
        items = sidebar_items(feeds, view, width, time.time())
        self._first = max(min(self._first, len(items) - room), 0)
        shown = [(_heading(feeds, width), None), *items[self._first :][:room]]
        if (hidden := len(items) - self._first - room) > 0 and room > 1:
            shown[-1] = [Piece("faint", f" ↓ {hidden + 1} more")], None
        self._spots = [spot for _, spot in shown]
        lines = [*(line for line, _ in shown), *[[]] * height][:height]
        lines = [[*fitted_line(line, width), Piece("frame", "│")] for line in lines]
        if lines != self._drawn:
            self._drawn = lines
            self.rows = [
                [[text, cells, list(style)] for text, cells, style in strip.row]
                for strip in self._canvas.draw(lines)
            ]


def _heading(feeds: Sequence[RosterFeed], width: int) -> Line:
    states = [agent.label for feed in feeds if not feed.stale for agent in feed.roster.agents]
    line = [Piece("strong", " Agents ")]
    for state in ("blocked", *TROUBLES, "stopped", "done", "working"):
        count = wording.badge(state, str(states.count(state)))
        line += [count] * (state in states and line_width([*line, count]) <= width)
    return line


def sidebar_items(
    feeds: Sequence[RosterFeed], view: RosterFeed, width: int, now: float
) -> list[Item]:
    items: list[Item] = []
    for feed in feeds:
        if len(feeds) > 1:
            name = f" {feed.label}{' (stale)' * bool(feed.stale)}"
            items += [([], None), ([Piece("machine,strong", name)], Spot(feed))]
        if feed.stale:
            items.append(([Piece("faint", f" {feed.stale}")], Spot(feed)))
        for group in _Machine(feed, feed is view, width, now).groups():
            items += [([], None)] * (len(feeds) == 1) + group
    return items


class _Machine:
    def __init__(self, feed: RosterFeed, is_in_view: bool, width: int, now: float) -> None:
        self._feed, self._roster, self._is_in_view = feed, feed.roster, is_in_view
        self._width, self._now = width, now

    def groups(self) -> Iterator[list[Item]]:
        """Each session that is no task, and then each repository with its tasks."""
        tasks = {task.session: task for task in self._roster.tasks}
        for number, name in self._roster.sessions:
            if number not in tasks:
                yield self._session(number, name, [])
        for repository in sorted({task.repository for task in tasks.values()}):
            own = [task for task in tasks.values() if task.repository == repository]
            title = [Piece("strong", f" {repository}"), Piece("faint", " tasks")]
            yield [(title, None), *(item for task in own for item in self._task(task))]

    def _agents(self, session: int) -> list[Listed]:
        """With the stand-in for a task's set-up, which no view of agents lists."""
        agents = {each.pane: each for each in self._roster.agents if each.session == session}
        setups = [pane for pane, each in agents.items() if each.kind == SETUP]
        panes = dict.fromkeys([*self._roster.listed, *setups])
        return [Listed(self._feed, agents[pane]) for pane in panes if pane in agents]

    def _session(self, number: int, name: str, notes: list[Line], indent: str = "") -> list[Item]:
        mark = "▾" if self._is_in_view and number == self._roster.session else " "
        style = "faint" if self._feed.stale else "" if indent else "strong"
        lines = [[Piece(style, f"{indent}{mark}{name}")], *notes, *self._session_tokens(number)]
        items: list[Item] = [(line, Spot(self._feed, number)) for line in lines]
        return items + [item for each in self._agents(number) for item in self._agent(each, [])]

    def _task(self, task: TaskEntry) -> list[Item]:
        """One agent that goes by the task's name stands for the task."""
        conflict = [Piece("problem", "conflict")] * bool(task.conflicts)
        changes = wording.changes(task.added, task.removed)
        note = [*changes, *[Piece("", " ")] * bool(changes), *conflict]
        notes = [[Piece("", " " * 5), *note]] if note else []
        agents = self._agents(task.session)
        if [each.name for each in agents] == [task.name]:
            return self._agent(agents[0], notes + self._session_tokens(task.session, 5))
        return self._session(task.session, task.name, notes, indent=" ")

    def _agent(self, listed: Listed, notes: list[Line]) -> list[Item]:
        agent = listed.agent
        is_current = self._is_in_view and agent.pane == self._roster.pane
        style, since = "selected" * is_current, age(self._now - agent.since, coarse=True)
        detail = f" {listed.state:<7} {since:>3} "
        detail = detail if self._width - 4 - len(detail) >= _LEAST_NAME else " "
        name = fitted_line([Piece("", f" {listed.name}")], self._width - 4 - len(detail))
        line = [Piece(style, "▸" if is_current else " "), wording.badge(listed.state)]
        line += restyled([*name, Piece("faint", detail)], style)
        spot = Spot(self._feed, agent.session, agent.pane)
        return [(each, spot) for each in (line, *notes, *self._tokens(agent.tokens, 5))]

    def _session_tokens(self, number: int, indent: int = 1) -> list[Line]:
        return self._tokens(dict(self._roster.session_tokens).get(number, ""), indent)

    def _tokens(self, tokens: str, indent: int) -> list[Line]:
        texts = packed(wording.token_words(tokens), " · ", self._width - indent)
        if len(texts) > _MOST_TOKEN_LINES:
            texts[_MOST_TOKEN_LINES - 1 :] = [" · ".join(texts[_MOST_TOKEN_LINES - 1 :])]
        return [[Piece("faint", " " * indent + text)] for text in texts]
