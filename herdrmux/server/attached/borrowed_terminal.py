"""A client's terminal, while the server reads and paints it."""

import os
from collections.abc import Callable

from herdrmux.console.keyboard import Keyboard
from herdrmux.console.painter import Painter
from herdrmux.console.questions import Questions
from herdrmux.system.loop.channel import Writer
from herdrmux.terminal.input.keys import InputEvent
from herdrmux.view.composer import Frame
from herdrmux.wire.screen_protocol import InputSettings


class BorrowedTerminal:
    """`shown` is what the client has painted on it. `on_need` asks for it to be given back."""

    def __init__(
        self,
        descriptor: int,
        settings: InputSettings,
        shown: Frame,
        on_events: Callable[[list[InputEvent]], None],
        on_need: Callable[[], None],
    ) -> None:
        self._descriptor, self._shown, self.give_back = descriptor, shown, on_need
        self.writer = Writer(descriptor)
        self.keyboard = Keyboard(descriptor, Questions(), on_events, on_need)
        self.keyboard.configure(settings)
        self._written = 0
        self._painter = Painter(self._write)
        self._painter.set_capabilities(dict(settings.capabilities), settings.utf8)
        self._painter.assume(shown.rows, shown.state)

    def paint(self, new: Frame, afresh: bool) -> int:
        """The bytes that it took."""
        if afresh:
            self._painter.forget_rows()
        elif new == self._shown:
            return 0
        self._shown, self._written = new, 0
        self._painter.paint(new.rows, new.state)
        return self._written

    def _write(self, text: str) -> None:
        data = text.encode(errors="replace")
        self._written += len(data)
        self.writer.write(data)

    def close(self) -> tuple[object, ...]:
        """Returns what the client needs to go on from here."""
        left = self.keyboard.stop(), *self._shown, self.writer.backlog.decode("latin-1")
        self.writer.stop()
        os.close(self._descriptor)
        return left
