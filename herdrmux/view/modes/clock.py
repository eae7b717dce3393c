"""Clock mode: the time, as large as the pane allows."""

import time

from herdrmux.model.client import Client
from herdrmux.model.operations.panes import leave_mode
from herdrmux.model.pane import Pane, PaneMode
from herdrmux.model.world import World
from herdrmux.terminal.input.keys import Key, Mouse
from herdrmux.terminal.style import Style
from herdrmux.view import big_text
from herdrmux.view.rows import Row, blank, paste, text_row


def clock_text(now: float, style: str) -> str:
    moment = time.localtime(now)
    rest = time.strftime(":%M:%S" if style.endswith("seconds") else ":%M", moment)
    if style.startswith("24"):
        return f"{moment.tm_hour:02}{rest}"
    return f"{moment.tm_hour % 12 or 12:2}{rest} {'AM' if moment.tm_hour < 12 else 'PM'}"


class ClockMode(PaneMode):
    name = "clock-mode"

    def __init__(self, world: World, pane: Pane) -> None:
        self._world, self._pane = world, pane

    @property
    def text(self) -> str:
        return clock_text(self._world.clock(), self._pane.options.text("clock-mode-style"))

    def rows(self, width: int, height: int) -> list[Row]:
        text, colour = self.text, self._pane.options.number("clock-mode-colour")
        rows = [blank(width) for _ in range(height)]
        if width >= len(text) * big_text.ADVANCE and height > big_text.HEIGHT:
            left, top = width // 2 - len(text) * big_text.ADVANCE // 2, height // 2 - 3
            for x, y, length in big_text.strokes(text):
                rows[top + y] = paste(rows[top + y], left + x, blank(length, Style(colour, colour)))
        elif width >= len(text):
            left, y = width // 2 - len(text) // 2, height // 2
            rows[y] = paste(rows[y], left, text_row(text, Style(colour)))
        return rows

    def press(self, key: Key, client: Client | None, mouse: Mouse | None = None) -> None:
        if client is not None:
            leave_mode(self._world, self._pane)
