"""A server's sessions and agents, as a client that watches it is told of them."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple, TypeVar

T = TypeVar("T")

# From the most to the least urgent. The first two wait for a person.
STATES = ("blocked", "done", "working", "idle", "unknown")
WAITING = STATES[:2]
# Shown in place of `done`, and as urgent as `blocked`.
TROUBLES = ("failed", "limited", "exited")
CONDITIONS = (STATES[0], *TROUBLES, "stopped", *STATES[1:], "suspended", "asleep")
TASKS, ACTIONS, HISTORY, UNWRAPPED = ABILITIES = "tasks", "actions", "history", "unwrapped"
SETUP = "setup"  # the kind of the entry for a task that has no agent yet
UNATTENDED = "task"  # and for one whose agent has gone
NOBODY_WAITS = "No agent is waiting"


class AgentEntry(NamedTuple):
    pane: int
    session: int
    place: str  # as a target is spelled: `work:1`, or `work:1.0` in a window that is split
    kind: str
    name: str  # its own, else one that its window was given, else none
    state: str
    since: float  # by the clock of whoever holds the roster
    directory: str = ""
    branch: str = ""
    summary: str = ""
    condition: str = ""  # the state, or a word that says more
    prompt: str = ""  # the start of what it was last told to do
    added: int = 0  # lines in its directory, since the last commit
    removed: int = 0
    model: str = ""
    context: int = 0  # the tokens that its last request held
    window: int = 0  # the most that it could have held, if that is known
    tokens: str = ""  # of metadata, a line for each: `name=value`

    @property
    def label(self) -> str:
        return self.condition if self.condition in CONDITIONS else self.state

    @property
    def rank(self) -> tuple[int, float]:
        """The most urgent sorts first, and among equals the one that has waited longest."""
        return 0 if self.label in TROUBLES else STATES.index(self.state), self.since


class TaskEntry(NamedTuple):
    session: int  # its agents are those of this session
    name: str
    repository: str
    added: int = 0
    removed: int = 0
    conflicts: str = ""  # a line for each, such as `conflicts with blue: a.txt`


class Roster(NamedTuple):
    sessions: Sequence[tuple[int, str]] = ()
    agents: Sequence[AgentEntry] = ()
    session: int = -1  # what the client is showing, if it is attached
    pane: int = -1
    listed: Sequence[int] = ()  # the panes that the sidebar shows, in order
    tasks: Sequence[TaskEntry] = ()
    session_tokens: Sequence[tuple[int, str]] = ()  # as an agent's
    # A server drops a client that sends what it does not know, so it names its newer abilities.
    abilities: Sequence[str] = ()

    def task_of(self, agent: AgentEntry) -> TaskEntry | None:
        return next((each for each in self.tasks if each.session == agent.session), None)


class Preview(NamedTuple):
    """What one agent asks, or else the foot of its screen."""

    pane: int
    ticket: str  # an answer must quote it
    lines: Sequence[str] = ()
    is_question: bool = False
    options: Sequence[str] = ()
    may_approve: bool = False


def unpack_roster(fields: list[Any], skew: float) -> Roster:
    """`skew` is added to its times. Raises TypeError or ValueError if it is malformed."""
    sessions, agents, session, pane, listed = fields[:5]
    tasks, tokens, abilities = [*fields[5:], (), (), ()][:3]
    entries = (_typed(AgentEntry, each) for each in agents)
    return Roster(
        [(int(number), str(name)) for number, name in sessions],
        [each._replace(since=each.since + skew) for each in entries if each.state in STATES],
        int(session),
        int(pane),
        list(map(int, listed)),
        [_typed(TaskEntry, each) for each in tasks],
        [(int(number), str(text)) for number, text in tokens],
        list(map(str, abilities)),
    )


def unpack_preview(fields: list[Any]) -> Preview:
    pane, ticket, lines, is_question, options, may_approve = fields
    lines, options = list(map(str, lines)), list(map(str, options))
    return Preview(int(pane), str(ticket), lines, bool(is_question), options, bool(may_approve))


def _typed(kind: type[T], fields: Iterable[Any]) -> T:
    types = kind.__annotations__.values()
    return kind(*(cast(field) for cast, field in zip(types, fields, strict=False)))


def next_in_line(waiting: Sequence[T], current: T | None) -> T | None:
    """The first, unless one is already at one of them: pressing again goes round."""
    start = waiting.index(current) + 1 if current in waiting else 0
    return waiting[start % len(waiting)] if waiting else None
