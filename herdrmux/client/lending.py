"""The client's side of a loan: its server reads and paints the terminal, and it sleeps."""

import asyncio
import os
from collections.abc import Callable
from typing import Any

from herdrmux.client.terminal import UserTerminal
from herdrmux.console.keyboard import Keyboard
from herdrmux.console.painter import Painter
from herdrmux.wire.screen_protocol import KeyboardState, TerminalState


class Lender:
    def __init__(self, terminal: UserTerminal, keyboard: Keyboard, painter: Painter) -> None:
        self._terminal, self._keyboard, self._painter = terminal, keyboard, painter
        self._lent_with: KeyboardState | None = None
        self.is_back = asyncio.Event()
        self.is_back.set()

    @property
    def has_lent(self) -> bool:
        return self._lent_with is not None

    def lend(self, send: Callable[[KeyboardState, int], bool]) -> bool:
        try:
            descriptor = self._terminal.open_again()
        except OSError:  # another user's, as after `su`
            return False
        state = self._keyboard.stop()
        if send(state, descriptor):
            self._lent_with = state
            self.is_back.clear()
        else:
            self._keyboard.start(state)
        os.close(descriptor)
        return self.has_lent

    def take_back(self, used: list[Any]) -> None:
        """`used` is how the server has left it, and is empty if the server never began."""
        if (state := self._lent_with) is None:
            return
        if used:
            keyboard, rows, shown, unsent = used
            state = KeyboardState(*keyboard)
            self._terminal.send(unsent.encode("latin-1"))
            self._painter.assume(rows, TerminalState(*shown))
        self._lent_with = None
        self._keyboard.start(state)
        self.is_back.set()

    def take_back_unreturned(self) -> None:
        """The server has died with it, and what it had painted is not known."""
        if self.has_lent:
            self.take_back([])
            self._painter.distrust_terminal()
