"""How a turn ended, and what a conversation has used."""

from dataclasses import dataclass
from enum import StrEnum

from herdrmux.stored import stored


class Outcome(StrEnum):
    OK = "ok"
    FAILED = "failed"
    LIMITED = "limited"  # by a plan's usage limit
    INTERRUPTED = "interrupted"
    EXITED = "exited"  # in mid-turn
    UNCONFIRMED = "unconfirmed"  # its transcript should tell how it ended, and does not

    @property
    def is_trouble(self) -> bool:
        return self in (Outcome.FAILED, Outcome.LIMITED, Outcome.EXITED)


@stored("outcome time resets_at", transient="message answer")
@dataclass(frozen=True)
class Ending:
    outcome: Outcome
    time: float
    message: str = ""  # a transcript's words, which are never stored
    resets_at: float | None = None
    answer: str = ""  # the model's last message in the turn

    def limits(self, now: float) -> bool:
        """A limit with no known end lasts until another turn starts."""
        is_lifted = self.resets_at is not None and now >= self.resets_at
        return self.outcome is Outcome.LIMITED and not is_lifted


@dataclass(frozen=True)
class Usage:
    """Only what the agent records."""

    model: str = ""
    input: int = 0  # tokens, the cached ones included
    output: int = 0
    cached: int = 0
    cost: float | None = None  # in US dollars
    context: int | None = None  # tokens that the last request held
    window: int | None = None

    @property
    def tokens(self) -> int:
        return self.input + self.output

    @property
    def context_percent(self) -> int | None:
        if self.context is None or not self.window:
            return None
        return min(round(100 * self.context / self.window), 100)
