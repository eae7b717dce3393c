"""An agent's state over time."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import final

# Spinners vanish between steps, so an idle screen that proves nothing has to last this long.
SETTLE_SECONDS = 0.7


class AgentState(StrEnum):
    """From the least to the most urgent."""

    UNKNOWN = "unknown"
    IDLE = "idle"
    WORKING = "working"
    DONE = "done"  # idle after a turn that nobody has looked at
    BLOCKED = "blocked"


def most_urgent(states: Iterable[AgentState]) -> AgentState | None:
    return max(states, key=list(AgentState).index, default=None)


@dataclass(frozen=True)
class Observation:
    """What one look at the screen says. No state means: keep the last one."""

    state: AgentState | None
    certain: bool = False


@final
@dataclass(frozen=True)
class AgentStatus:
    kind: str
    since: float
    state: AgentState = AgentState.UNKNOWN
    quiet_since: float | None = None

    def observe(self, seen: Observation, watched: bool, now: float) -> "AgentStatus":
        """`watched` says whether a person has the agent's window in front of them."""
        state = seen.state
        if state is None or state == self.state:
            return replace(self, quiet_since=None)
        if state is AgentState.IDLE:
            if self.state is AgentState.DONE:
                return self
            if self.state is AgentState.WORKING and not seen.certain:
                quiet_since = now if self.quiet_since is None else self.quiet_since
                if now - quiet_since < SETTLE_SECONDS:
                    return replace(self, quiet_since=quiet_since)
            if self.state is not AgentState.UNKNOWN and not watched:
                state = AgentState.DONE
        return AgentStatus(self.kind, now, state)

    def looked_at(self) -> "AgentStatus":
        return replace(self, state=AgentState.IDLE) if self.state is AgentState.DONE else self
