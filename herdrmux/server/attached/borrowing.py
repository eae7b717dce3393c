"""The server's side of a loan: it reads and paints a local client's terminal itself.

That spares each key and frame two trips through the client. The terminal is asked for after a key,
and is returned before anything else passes between the two. So only one of them ever uses it.
"""

import asyncio
import math
import os
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from herdrmux.late import LateModule
from herdrmux.server.attached.frame_sender import FrameSender
from herdrmux.system.loop.channel import Channel
from herdrmux.terminal.input.keys import InputEvent
from herdrmux.wire.frames import frame
from herdrmux.wire.screen_protocol import InputSettings, KeyboardState

if TYPE_CHECKING:
    from herdrmux.server.attached import borrowed_terminal
else:
    borrowed_terminal = LateModule("herdrmux.server.attached.borrowed_terminal")

# A client refuses while a panel is open, and need not be asked at every key.
_ASKING_SECONDS = 1.0


class Borrower:
    def __init__(
        self, channel: Channel, frames: FrameSender, on_events: Callable[[list[InputEvent]], None]
    ) -> None:
        self._channel, self._frames, self._on_events = channel, frames, on_events
        self._loop = asyncio.get_running_loop()
        self.is_welcome = False
        self._loans, self._asked_at = 0, -math.inf
        self._is_asking = False
        self._terminal: borrowed_terminal.BorrowedTerminal | None = None

    def ask(self) -> None:
        """No frame is sent until the answer, so the client has painted all of them by then."""
        now = self._loop.time()
        is_due = self.is_welcome and now >= self._asked_at + _ASKING_SECONDS
        if is_due and not (self._is_asking or self._terminal) and self._frames.shown:
            self._loans, self._asked_at, self._is_asking = self._loans + 1, now, True
            self._frames.hold()
            self._channel.writer.write(frame(("borrow", self._loans)))

    def take_answer(self, loan: int, keyboard: list[Any] | None, settings: InputSettings) -> None:
        descriptors = self._channel.descriptors
        descriptor = descriptors.pop(0) if keyboard and descriptors else None
        is_awaited, shown = self._is_asking and loan == self._loans, self._frames.shown
        if is_awaited and keyboard and shown and descriptor is not None:
            self._is_asking = False
            self._terminal = terminal = borrowed_terminal.BorrowedTerminal(
                descriptor, settings, shown, self._on_events, self.give_back
            )
            terminal.keyboard.start(KeyboardState(*keyboard))
            self._frames.release(terminal)
            return
        if descriptor is not None:
            os.close(descriptor)
        if is_awaited:
            self.give_back()

    def give_back(self) -> None:
        terminal, self._terminal = self._terminal, None
        if terminal is not None or self._is_asking:
            self._is_asking = False
            self._channel.writer.write(frame(("returned", *(terminal.close() if terminal else ()))))
            self._frames.release(None)
