"""What was lately submitted to an agent, and when it was last told to stop, by anybody."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

# This much of a prompt's end is compared.
TAIL_LENGTH = 512
_BOX_ROWS = 12
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_KEY = re.compile(r"[^\x00-\x1f\x7f]+|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|.", re.DOTALL)
_ENTER = re.compile(r"\r|\x1b\[13(;1)?u")
# Escape and Ctrl+C, also as the extended keyboard protocols spell them.
_CANCEL = re.compile(r"[\x1b\x03]|\x1b\[(27(;1)?u|99;5u|27;5;99~)")
_FOCUS = ("\x1b[I", "\x1b[O")


class Submission(NamedTuple):
    time: float
    typed: str  # its end
    shown: str = ""  # the foot of the screen, where the keys alone do not tell what was in the box

    @property
    def is_prompt(self) -> bool:
        """Not a bare Enter, nor one of the agent's own commands."""
        is_cut = len(self.typed) >= TAIL_LENGTH
        return is_cut or self.typed[:1] not in ("", "/", "!")


@dataclass
class Keystrokes:
    submissions: deque[Submission] = field(default_factory=lambda: deque(maxlen=4))
    cancelled: float = 0
    _typed: str = ""
    _is_pasting: bool = False
    _is_edited: bool = False
    _is_at_dialog: bool = False

    @property
    def last(self) -> Submission:
        return self.submissions[-1] if self.submissions else Submission(0, "")

    @property
    def last_prompt(self) -> Submission:
        return next(
            (each for each in reversed(self.submissions) if each.is_prompt), Submission(0, "")
        )

    def note(self, text: str, now: float, rows: Callable[[], Sequence[str]]) -> None:
        if len(text) > 4 * TAIL_LENGTH:
            text, skipped = text[-4 * TAIL_LENGTH :], text[: -4 * TAIL_LENGTH]
            self._is_pasting |= _PASTE_START in skipped
        for key in _KEY.findall(text):
            if key in (_PASTE_START, _PASTE_END):
                self._is_pasting = key == _PASTE_START
            elif self._is_pasting or (key[0] not in "\x1b\x7f" and key[0] >= " "):
                self._typed = (self._typed + key)[-TAIL_LENGTH:]
            elif key in ("\x7f", "\b"):
                self._typed = self._typed[:-1]
            elif _ENTER.fullmatch(key):
                self._submit(now, rows)
            elif key not in _FOCUS:
                self._is_edited = True
                self.cancelled = now if _CANCEL.fullmatch(key) else self.cancelled

    def follow_dialog(self, is_up: bool) -> None:
        """A key that answers one is no part of the next prompt, nor is the screen around it."""
        if self._is_at_dialog and not is_up and self._typed:
            self._is_edited = True
        self._is_at_dialog = is_up

    def correct(self, text: str) -> None:
        """Whoever has just pressed Enter knows what was in the box."""
        if self.submissions:
            shown = self.last.shown if "@" in text else ""
            self.submissions[-1] = Submission(self.last.time, text[-TAIL_LENGTH:], shown)

    def _submit(self, now: float, rows: Callable[[], Sequence[str]]) -> None:
        is_plain = self._typed and not self._is_edited and "@" not in self._typed
        shown = () if is_plain or self._is_at_dialog else rows()
        foot = [row for row in shown if row.strip()][-_BOX_ROWS:]
        self.submissions.append(Submission(now, self._typed, "\n".join(foot)))
        self._typed, self._is_edited = "", False
