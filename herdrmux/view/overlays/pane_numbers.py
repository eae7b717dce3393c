"""Each pane's number, drawn over it, to choose one by."""

import string
from collections.abc import Callable, Iterator

from herdrmux.model.client import Client, Overlay, Picture
from herdrmux.model.clients.viewport import viewport
from herdrmux.model.operations.clients import set_overlay
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal.input.keys import Key, Mouse, Paste
from herdrmux.terminal.style import Style
from herdrmux.view import big_text
from herdrmux.view.rows import blank, text_row
from herdrmux.view.status import window_top

_KEYS = string.digits + string.ascii_lowercase  # by pane index


class PaneNumbers(Overlay):
    """Any key closes it, and one that is not a pane's goes on to do its usual work.

    `on_choice` is called once, when it has left the client: with None if no pane was chosen.
    """

    def __init__(
        self, world: World, on_choice: Callable[[Pane | None], None], takes_keys: bool
    ) -> None:
        self._world, self._on_choice, self._takes_keys = world, on_choice, takes_keys
        self._chosen: Pane | None = None

    def take(self, event: Key | Mouse | Paste, client: Client) -> bool:
        char = event.text if isinstance(event, Key) and self._takes_keys else ""
        index = _KEYS.find(char) if char else -1
        panes = client.session.current.window.panes if client.session else []
        self._chosen = next((pane for pane in panes if pane.index == index), None)
        set_overlay(self._world, client, None)
        return index >= 0

    def resize(self, client: Client) -> None:
        set_overlay(self._world, client, None)

    def close(self) -> None:
        self._on_choice(self._chosen)

    def draw(self, client: Client) -> list[Picture]:
        if (session := client.session) is None:
            return []
        view, window, pictures = viewport(client), session.current.window, []
        for pane in window.visible_panes:
            left, top = max(pane.x - view.x, 0), max(pane.y - view.y, 0)
            width = min(pane.x + pane.width - view.x, view.width) - left
            height = min(pane.y + pane.height - view.y, view.height) - top
            colour = session.options.number(
                "display-panes-active-colour" if pane is window.active else "display-panes-colour"
            )
            pictures += [
                Picture(left + x, window_top(client) + top + y, rows)
                for x, y, rows in (_label(pane, width, height, colour) if height > 0 else ())
            ]
        return pictures


def _label(pane: Pane, width: int, height: int, colour: int) -> Iterator[Picture]:
    """Within the part of the pane that shows."""

    def text(x: int, y: int, words: str) -> Picture:
        return Picture(x, y, [text_row(words, Style(colour))])

    number, size = str(pane.index), f"{pane.width}x{pane.height}"
    letter = _KEYS[pane.index] if 9 < pane.index < 35 else ""
    half = len(number) * big_text.ADVANCE // 2
    if width < half * 2 or height < big_text.HEIGHT:
        words = f"{number} {letter}" if width > len(number + letter) else number
        if width >= len(number):
            yield text(width // 2 - len(words) // 2, height // 2, words)
        return
    top = height // 2 - 2
    for x, y, length in big_text.strokes(number):
        yield Picture(width // 2 - half + x, top + y, [blank(length, Style(bg=colour))])
    if height > big_text.HEIGHT + 1:
        if width >= len(size):
            yield text(width - len(size), 0, size)
        yield text(width // 2 + half - 2, top + big_text.HEIGHT, letter)
