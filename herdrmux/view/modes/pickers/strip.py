"""Previews of several panes side by side."""

from collections.abc import Sequence
from typing import NamedTuple

from herdrmux.model.pane import Pane
from herdrmux.terminal.style import Style
from herdrmux.terminal.width import text_width
from herdrmux.view.modes.pickers.canvas import Canvas, glimpse

_NARROWEST_TILE = 24
_ARROW_WIDTH = 3


class Tile(NamedTuple):
    pane: Pane
    label: str
    short_label: str
    colour: int
    is_pane: bool  # else it stands for its window


class Strip:
    """As many of `count` tiles as fit, around the active one and then moved by `scroll`."""

    def __init__(self, count: int, active: int, width: int, scroll: int) -> None:
        shown = min(max(width // _NARROWEST_TILE, 1), count)
        start = 0 if active < shown else count - shown
        if shown <= active < count - shown:
            start = active - shown // 2
        self.scroll = min(max(scroll, -start), count - shown - start)
        self.tiles = range(start + self.scroll, start + self.scroll + shown)
        self.more_left, self.more_right = self.tiles.start > 0, self.tiles.stop < count
        if width <= _ARROW_WIDTH * (self.more_left + self.more_right):
            self.more_left = self.more_right = False
        self._width, self._left = width, _ARROW_WIDTH * self.more_left
        room = width - self._left - _ARROW_WIDTH * self.more_right
        self._step, self._spare = divmod(room, shown)

    def arrow_at(self, x: int) -> int:
        """-1 or 1 if the column has an arrow, else 0."""
        if self.more_left and x < _ARROW_WIDTH:
            return -1
        return int(self.more_right and x >= self._width - _ARROW_WIDTH)

    def tile_at(self, x: int) -> int:
        index = (x - self._left + 1) // self._step
        return self.tiles[min(max(index, 0), len(self.tiles) - 1)]

    def draw(self, tiles: Sequence[Tile], canvas: Canvas) -> None:
        if self.more_left:
            canvas.divide(_ARROW_WIDTH - 1)
            canvas.write(0, canvas.height // 2, "<")
        if self.more_right:
            canvas.divide(canvas.width - _ARROW_WIDTH)
            canvas.write(canvas.width - 1, canvas.height // 2, ">")
        for place, index in enumerate(self.tiles):
            x, is_last = self._left + place * self._step, index == self.tiles[-1]
            width = self._step + self._spare if is_last else self._step - 1
            canvas.put(x, 0, *glimpse(tiles[index].pane, width, canvas.height))
            _draw_label(tiles[index], x, self._step if tiles[index].is_pane else width, canvas)
            if not is_last:
                canvas.divide(x + width)


def _draw_label(tile: Tile, left: int, width: int, canvas: Canvas) -> None:
    label = tile.label if text_width(tile.label) <= width else tile.short_label
    size = text_width(label)
    x, y = (width - size + 1) // 2, (canvas.height + 1) // 2
    if size > width:
        return
    if x > 1 and x + size < width - 1:
        canvas.frame(left + x - 1, y - 1, size + 2, 3)
    canvas.write(left + x, y, label, Style(fg=tile.colour))
