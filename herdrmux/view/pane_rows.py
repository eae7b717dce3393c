"""A pane's screen as runs, made afresh only for the rows that changed."""

from herdrmux.model.pane import Pane
from herdrmux.terminal.colours import DEFAULT, INDEXED, RGB
from herdrmux.terminal.screen import Snapshot
from herdrmux.terminal.style import PLAIN, Run, Style
from herdrmux.view.rows import Row
from herdrmux.view.scrollbars import with_scrollbar


class PaneRows:
    """`defaults` is what the pane's default colours stand for."""

    def __init__(self, pane: Pane) -> None:
        self.pane = pane
        self.rows: list[Row] = []
        self.shown: list[Row] = []  # with any scrollbar
        self.cursor: tuple[int, int] | None = None
        self._drawn: Snapshot | None = None
        self._look: tuple[int, Style, dict[int, int]] = (0, PLAIN, {})

    def refresh(self, defaults: Style, colours: dict[int, int]) -> None:
        self._draw(defaults, colours)
        self.shown = with_scrollbar(self.pane, self.rows)

    def _draw(self, defaults: Style, colours: dict[int, int]) -> None:
        pane, width = self.pane, self.pane.width
        if (mode := pane.mode) is not None:
            self._look, self._drawn = (width, defaults, colours), None
            self.rows = [self._recoloured(row) for row in mode.rows(width, pane.height)]
            self.cursor = mode.cursor()
            return
        new, old = pane.screen.snapshot(), self._drawn
        look = (width, defaults, dict(colours))
        if (
            old is None
            or old.palette is not new.palette
            or look != self._look
            or len(old.text) != len(new.text)
        ):
            self._look = look
            self.rows = [self._recoloured(new.line(y).runs(0, width)) for y in range(len(new.text))]
        elif old.text != new.text or old.pens != new.pens:
            # Hot. Rows that only moved, as they do when scrolling, keep their runs.
            known = dict(zip(zip(old.text, old.pens, strict=True), self.rows, strict=True))
            self.rows = [
                known.get(cells) or self._recoloured(new.line(y).runs(0, width))
                for y, cells in enumerate(zip(new.text, new.pens, strict=True))
            ]
        self._drawn, self.cursor = new, new.cursor

    def _recoloured(self, row: Row) -> Row:
        _, defaults, colours = self._look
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
