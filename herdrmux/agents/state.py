"""An agent's state, as one look shows it and as it is published."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import final

from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.stored import stored

# Spinners vanish between steps, so the end of a turn that nothing proves has to last this long.
SETTLE_SECONDS = 0.45
SUSPENDED = "suspended"
ASLEEP = "asleep"
STOPPED = "stopped"  # in place of done, if the turn is not known to have been finished


class AgentState(StrEnum):
    """From the least to the most urgent."""

    UNKNOWN = "unknown"
    IDLE = "idle"
    WORKING = "working"
    DONE = "done"  # idle after a turn that nobody has looked at
    BLOCKED = "blocked"

    @property
    def urgency(self) -> int:
        return list(AgentState).index(self)

    @property
    def is_busy(self) -> bool:
        return self in (AgentState.WORKING, AgentState.BLOCKED)


def most_urgent(states: Iterable[AgentState]) -> AgentState | None:
    return max(states, key=lambda state: state.urgency, default=None)


@final
@stored(
    "kind state since change_number completed guessed name message ending suspended asleep",
    transient="retrying",
)
@dataclass(frozen=True)
class AgentStatus:
    """What everyone reads: `pane.agent`."""

    kind: str  # a manifest's id, or a reporter's own label
    state: AgentState
    since: float
    change_number: int = 0  # of one count for the whole server; done to idle is no change
    completed: bool = False  # this idle ended a turn, seen or not
    guessed: bool = False  # no rule matched
    name: str = ""
    message: str = ""  # the agent's own words
    ending: Ending | None = None  # of the last turn; none while it is busy, or if nothing tells
    suspended: bool = False
    asleep: bool = False  # it has no process, and is started again when it is wanted
    retrying: str = ""  # the error after which it tries again, perhaps in a transcript's words

    @property
    def trouble(self) -> Outcome | None:
        return self.ending.outcome if self.ending and self.ending.outcome.is_trouble else None

    @property
    def condition(self) -> str:
        """What a person is shown: the state, unless there is more to say."""
        if self.suspended:
            return SUSPENDED
        if self.asleep and self.state is AgentState.IDLE:
            return ASLEEP
        if (
            self.state is not AgentState.DONE
            or not self.ending
            or self.ending.outcome is Outcome.OK
        ):
            return self.state
        return self.trouble or STOPPED

    @property
    def urgency(self) -> int:
        """Trouble that nobody has seen ranks with a question."""
        is_unseen_trouble = self.trouble and self.state is AgentState.DONE
        return (AgentState.BLOCKED if is_unseen_trouble else self.state).urgency

    @property
    def remark(self) -> str:
        """What there is to say of it, in a transcript's words if need be."""
        if self.retrying:
            return f"retrying: {self.retrying}"
        return self.ending.message if self.ending and self.ending.message else self.message

    @property
    def needs_attention(self) -> bool:
        return self.state in (AgentState.BLOCKED, AgentState.DONE)

    def is_limited(self, now: float) -> bool:
        return self.ending is not None and self.ending.limits(now)


@stored("state certain guessed message outcome retrying")
@dataclass(frozen=True)
class Observation:
    """What one look says. No state means: keep the last one."""

    state: AgentState | None
    certain: bool = False  # it is live interface, not old text or a gap between frames
    guessed: bool = False
    message: str = ""
    outcome: Outcome | None = None  # as the program reports it
    retrying: str = ""


@stored("shown quiet_since")
@dataclass(frozen=True)
class Debounced:
    shown: Observation = Observation(AgentState.UNKNOWN)
    quiet_since: float | None = None

    def after(self, seen: Observation, now: float) -> "Debounced":
        if seen.state is None:
            return Debounced(self.shown)
        was_busy = self.shown.state is not None and self.shown.state.is_busy
        if was_busy and not seen.state.is_busy and not seen.certain:
            quiet_since = now if self.quiet_since is None else self.quiet_since
            if now - quiet_since < SETTLE_SECONDS:
                return Debounced(self.shown, quiet_since)
        return Debounced(seen)
