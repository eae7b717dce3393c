"""A stand-in for a coding agent: a prompt box, a busy line and a dialog, with no model behind them.

The demo's agent and the tests' are made from it. It needs only the standard library.
"""

import os
import re
import select
import signal
import time
import tty
from abc import ABC, abstractmethod
from collections.abc import Callable

ESCAPE, ENTER, UP, DOWN = "\x1b", "\r", "\x1b[A", "\x1b[B"
_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_KEY = re.compile(r"\x1b\[20[01]~|\x1b\[[A-Z]|.", re.DOTALL)
_CHOICES = ("Yes", "Yes, and don't ask again for this command", "No")


class StandIn(ABC):
    idle_hint = "? for shortcuts"

    def __init__(self) -> None:
        self.said: list[str] = []
        self.asking: list[str] = []  # `COMMAND # WHY`; the dialog shows the first
        self.draft, self.doing, self.choice, self.is_pasting = "", "", 1, False
        self._due: tuple[float, Callable[[], None]] | None = None

    @abstractmethod
    def prompt(self, text: str) -> None: ...

    def work(self, doing: str, seconds: float, then: Callable[[], None]) -> None:
        self.doing, self._due = doing, (time.monotonic() + seconds, then)

    def interrupt(self) -> None:
        self.doing, self._due = "", None

    def answer(self, is_allowed: bool) -> None:
        self.said.append(f"● {'Ran' if is_allowed else 'Skipped'} {self.asking[0]}")
        self.asking, self.choice = [], 1

    def press(self, key: str) -> None:
        if self.asking:
            if key in (ESCAPE, ENTER):
                self.answer(key == ENTER and self.choice < len(_CHOICES))
            elif key in (UP, DOWN):
                self.choice = min(max(self.choice + (1 if key == DOWN else -1), 1), len(_CHOICES))
        elif key == ESCAPE:
            self.interrupt()
        elif key in (_PASTE_START, _PASTE_END):
            self.is_pasting = key == _PASTE_START
        elif key in "\r\n" and self.is_pasting:
            self.draft += "\n"
        elif key in ("\x15", "\x7f"):
            self.draft = self.draft[:-1] if key == "\x7f" else ""
        elif key == ENTER:
            text, self.draft = self.draft, ""
            self.prompt(text)
        elif key.isprintable():
            self.draft += key

    def receive(self, data: bytes) -> None:
        for key in _KEY.findall(data.decode(errors="replace")):
            self.press(key)

    def draw(self) -> None:
        os.write(1, self.frame().encode())

    def frame(self) -> str:
        columns, rows = os.get_terminal_size()
        rule = f"\x1b[38;5;244m{'─' * columns}\x1b[m"
        foot = [rule, *self._dialog()] if self.asking else self._prompt_box(rule)
        lines = [*self.said, "", *foot][-rows:]
        return "\x1b[?2026h\x1b[H\x1b[2J" + "\r\n".join(lines) + "\x1b[?2026l"

    def _dialog(self) -> list[str]:
        command, _, why = self.asking[0].partition(" # ")
        numbered = enumerate(_CHOICES, 1)
        return [
            *(" Bash command", "", f"   {command}", *[f"   {why}"] * bool(why), ""),
            " Do you want to proceed?",
            *(f" {'❯' if n == self.choice else ' '} {n}. {text}" for n, text in numbered),
            *("", " Esc to cancel · Tab to amend"),
        ]

    def _prompt_box(self, rule: str) -> list[str]:
        hint = "esc to interrupt" if self.doing else self.idle_hint
        return [
            *[f"\x1b[38;5;174m✻ {self.doing}…\x1b[m", ""] * bool(self.doing),
            rule,
            *f"❯ {self.draft}".replace("\n", "\n  ").split("\n"),
            rule,
            f"  \x1b[38;5;244m{hint}\x1b[m",
        ]

    def run(self) -> None:
        """Until its terminal closes."""
        tty.setraw(0)
        os.write(1, b"\x1b[?1049h\x1b[?2004h")
        signal.signal(signal.SIGWINCH, lambda *_: self.draw())
        while True:
            self.draw()
            due = self._due
            if due and not select.select([0], [], [], max(due[0] - time.monotonic(), 0))[0]:
                self.doing, self._due = "", None
                due[1]()
            elif data := os.read(0, 1 << 16):
                self.receive(data)
            else:
                return
