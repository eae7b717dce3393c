"""Which output is the answer to a key, and so is drawn without waiting its turn."""

import math
from enum import Enum, auto

_MOST_ECHO_BYTES = 256
# An editor shows the key in one write, and what it did in the next. One frame does for both.
REST_SECONDS = 0.003


class Answer(Enum):
    NONE = auto()
    BEGUN = auto()  # the last one had a second part, so this probably has too
    WHOLE = auto()


class Echoes:
    def __init__(self) -> None:
        self._awaits_echo = self._awaits_rest = self._had_rest = False
        self._began = -math.inf

    def note_key(self) -> None:
        self._awaits_echo = True

    def classify(self, size: int, now: float) -> Answer:
        """Output of the pane that takes the keys."""
        if self._awaits_echo:
            self._awaits_echo, self._began = False, now
            self._awaits_rest, self._had_rest = self._had_rest and size <= _MOST_ECHO_BYTES, False
            if size <= _MOST_ECHO_BYTES:
                return Answer.BEGUN if self._awaits_rest else Answer.WHOLE
        elif now - self._began < REST_SECONDS:
            is_rest, self._awaits_rest, self._had_rest = self._awaits_rest, False, True
            return Answer.WHOLE if is_rest else Answer.NONE
        return Answer.NONE
