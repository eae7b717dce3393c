"""The visible rows with their palette and history."""

from collections.abc import Iterator, Sequence

from herdrmux.terminal.line import Line
from herdrmux.terminal.storage.history import History
from herdrmux.terminal.storage.palette import Palette
from herdrmux.terminal.storage.rows import Rows
from herdrmux.terminal.storage.screen_rows import ScreenRows


class Grid(ScreenRows):
    def __init__(self, width: int, height: int, history_limit: int) -> None:
        self.palette = Palette()
        super().__init__(width, height, History(self.palette, history_limit))

    def line(self, y: int) -> Line:
        """Row `y` of the screen; negative rows are history, -1 being the newest."""
        if y < 0:
            return self.history.line(self.history.size + y)
        return Line(*self.row(y), self.palette)

    def lines(self, start: int = 0, end: int | None = None) -> Iterator[Line]:
        return map(self.line, range(start, self.height if end is None else end))

    def rows(self) -> Rows:
        return Rows(*self.read_all(), self.palette)

    def set_rows(self, parts: Sequence[Rows], height: int) -> None:
        """The parts in turn, cut or padded to a height."""
        text, style_ids, flags, _ = Rows.joined(parts, self.palette).cut(0, height)
        blank = [""] * (height - len(flags))
        self.write_all(text + blank, style_ids + blank, flags.ljust(height, b"\0"))

    def set_lines(self, lines: Sequence[Line]) -> None:
        self.set_rows([Rows.of(lines, self.palette)], len(lines))

    def renew_palette(self) -> None:
        rows = self.rows()
        self.palette = Palette()
        self.history.switch_palette(self.palette)
        self.set_rows([rows], self.height)
        rows.palette.retire()

    def clear_into_history(self, eraser: str) -> None:
        used = next((y + 1 for y in reversed(range(self.height)) if self.row(y)[0]), 0)
        if used:
            self.scroll_up(0, self.height - 1, used, eraser)
            self.history.restorable = 0
        self.clear_rows(0, self.height - used, eraser)
