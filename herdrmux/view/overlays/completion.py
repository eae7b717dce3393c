"""The menu of ways to finish the word at a prompt's cursor. The client draws it, as a widget."""

from collections.abc import Callable
from itertools import takewhile
from typing import NamedTuple

from herdrmux.model.client import Client
from herdrmux.terminal.input.keys import Mouse
from herdrmux.terminal.width import text_width
from herdrmux.view.status import message_row
from herdrmux.wire.screen_protocol import Widget

MOST_ROWS = 12
_MOST_HELP_CELLS = 80
_PADDING_CELLS = 5  # a space on each side of both columns, and the scrollbar


class Candidate(NamedTuple):
    text: str
    help: str = ""


class Completions(NamedTuple):
    """Each candidate replaces the line from `start` to the cursor."""

    start: int
    candidates: list[Candidate]

    @property
    def shared_prefix(self) -> str:
        columns = zip(*(candidate.text for candidate in self.candidates), strict=False)
        return "".join(chars[0] for chars in takewhile(lambda c: len(set(c)) == 1, columns))


# Given the line up to the cursor.
Completer = Callable[[str], Completions]


class CompletionMenu:
    """`column` is where the word starts on the screen."""

    def __init__(self, completions: Completions, typed: str, column: int) -> None:
        self.start, self.candidates = completions
        self.typed, self._column = typed, column
        self.selected: int | None = None
        self._text_cells = max(text_width(each.text) for each in self.candidates)
        self._help_cells = max(text_width(each.help) for each in self.candidates)

    @property
    def word(self) -> str:
        return self.typed if self.selected is None else self.candidates[self.selected].text

    def move(self, rows: int) -> None:
        """Single steps go round, by way of what was typed; longer ones stop at the ends."""
        count = len(self.candidates)
        if abs(rows) > 1:
            self.selected = min(max((self.selected or 0) + rows, 0), count - 1)
        else:
            position = ((count if self.selected is None else self.selected) + rows) % (count + 1)
            self.selected = None if position == count else position

    def widget(self, client: Client) -> Widget:
        columns, row = client.terminal.width, message_row(client)
        room_below = client.terminal.height - row - 1
        height = min(len(self.candidates), MOST_ROWS, max(row, room_below))
        wanted = self._text_cells + min(self._help_cells, _MOST_HELP_CELLS) + _PADDING_CELLS
        width = min(wanted, columns)
        first = min(max((self.selected or 0) - height // 2, 0), len(self.candidates) - height)
        return Widget(
            "list",
            min(max(self._column - 1, 0), columns - width),
            row - height if row > room_below else row + 1,
            width,
            height,
            {
                "rows": self.candidates[first : first + height],
                "first": first,
                "count": len(self.candidates),
                "selected": self.selected,
                "text_cells": self._text_cells,
            },
        )

    def under(self, mouse: Mouse, client: Client) -> int | None:
        """The candidate that the mouse is on."""
        _, x, y, width, height, content = self.widget(client)
        inside = x <= mouse.x < x + width and y <= mouse.y < y + height
        return content["first"] + mouse.y - y if inside else None
