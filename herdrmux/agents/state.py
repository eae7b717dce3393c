"""An agent's state, as one look shows it and as it is published."""

from collections.abc import Iterable
from dataclasses import dataclass
from enum import StrEnum
from typing import final

from herdrmux.agents.outcomes import Ending
from herdrmux.stored import stored

# Spinners vanish between steps, so the end of a turn that nothing proves has to last this long.
SETTLE_SECONDS = 0.45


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
@stored("kind state since change_number completed guessed name message ending suspended")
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

    def is_limited(self, now: float) -> bool:
        return self.ending is not None and self.ending.limits(now)


@stored("state certain guessed message")
@dataclass(frozen=True)
class Observation:
    """What one look says. No state means: keep the last one."""

    state: AgentState | None
    certain: bool = False  # it is live interface, not old text or a gap between frames
    guessed: bool = False
    message: str = ""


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
