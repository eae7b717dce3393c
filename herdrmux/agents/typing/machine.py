"""The machine that all typing goes through. It is given sights, and gives moves.

Its rule: Enter is pressed only where we see our own text in a box that takes text, or the option
that the user chose. A script is a generator, which reads `machine.sight` and yields each move, or
None to look again. A move is to be made at once, before the screen can change.
"""

from collections.abc import Callable, Generator
from typing import NamedTuple, TypeVar

from herdrmux.agents.typing.sight import Sight
from herdrmux.errors import CodedError

T = TypeVar("T")

# How long an agent may leave its input unread. It may be short of processor time.
READ_SECONDS = 30.0
# How long it then has to show the effect.
REACTION_SECONDS = 5.0


class PasteText(NamedTuple):
    text: str


class Press(NamedTuple):
    key: str  # named as for `send-keys`


ENTER = Press("Enter")
Move = PasteText | Press
Steps = Generator[Move | None, None, T]


class TypingMachine:
    def __init__(self, sight: Sight) -> None:
        self.sight = sight

    def step(self, script: Steps[T], sight: Sight) -> Move | None:
        """Raises StopIteration with the script's result, or CodedError."""
        self.sight = sight
        move = next(script)
        if not sight.is_present:
            raise CodedError("agent_not_running", "the agent left, so no more was typed")
        return move

    def until(self, holds: Callable[[Sight], object], seconds: float) -> Steps[bool]:
        """The time counts from when the agent has read its input."""
        start = since = self.sight.now
        while not holds(self.sight):
            if not self.sight.has_read and self.sight.now - start < READ_SECONDS:
                since = self.sight.now
            elif abs(self.sight.now - since) >= seconds:
                return False
            yield None
        return True

    def keeps(self, holds: Callable[[Sight], object], seconds: float) -> Steps[bool]:
        return not (yield from self.until(lambda sight: not holds(sight), seconds))
