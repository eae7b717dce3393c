"""A pane's screen as runs, in the colours that its options and its program give it."""

from collections.abc import Sequence
from functools import partial
from itertools import compress, count
from operator import is_not

from herdrmux.model.pane import Pane
from herdrmux.terminal.colours import DEFAULT, INDEXED, RGB
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.storage.drawn_rows import DrawnRows
from herdrmux.terminal.style import PLAIN, Run, Style
from herdrmux.view.images import with_columns
from herdrmux.view.rows import Row
from herdrmux.view.scrollbars import with_scrollbar


class PaneRows:
    """`defaults` is what the pane's default colours stand for."""

    def __init__(self, pane: Pane) -> None:
        self.pane = pane
        self.rows: list[Row] = []
        self.shown: list[Row] = []  # with any scrollbar
        self.cursor: tuple[int, int] | None = None
        self._drawn = DrawnRows(0, list)
        self._look: tuple[int, Style, dict[int, int]] = (0, PLAIN, {})

    def refresh(self, defaults: Style, colours: dict[int, int]) -> Sequence[int]:
        """Returns the rows of `shown` that may have changed."""
        pane = self.pane
        screen = pane.screen
        self._draw(screen, defaults, colours)
        images = screen.images
        rows = [with_columns(row, images) for row in self.rows] if images else self.rows
        before, self.shown = self.shown, with_scrollbar(pane, rows)
        if len(before) != len(self.shown):
            return range(len(self.shown))
        return list(compress(count(), map(is_not, before, self.shown)))

    def _draw(self, screen: Screen, defaults: Style, colours: dict[int, int]) -> None:
        pane, width = self.pane, self.pane.width
        if (width, defaults, colours) != self._look:
            self._look = width, defaults, dict(colours)
            self._drawn = DrawnRows(width, partial(_recoloured, defaults, dict(colours)))
        if (mode := pane.mode) is not None:
            self.rows = [
                _recoloured(defaults, colours, row) for row in mode.rows(width, pane.height)
            ]
            self.cursor = mode.cursor()
        else:
            snapshot = screen.snapshot()
            self.rows, self.cursor = self._drawn.update(snapshot), snapshot.cursor


def _recoloured(defaults: Style, colours: dict[int, int], row: Row) -> Row:
    if defaults == PLAIN and not colours:
        return row

    def colour(own: int, default: int) -> int:
        own = default if own == DEFAULT else own
        index = own - 82 if 90 <= own <= 97 else own & ~INDEXED
        return own if own & RGB or 8 <= own <= 9 else colours.get(index, own)

    return [
        Run(
            text,
            cells,
            style._replace(fg=colour(style.fg, defaults.fg), bg=colour(style.bg, defaults.bg)),
        )
        for text, cells, style in row
    ]
