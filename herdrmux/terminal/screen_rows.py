"""The visible rows as strings, and the edits that a terminal makes to them."""

from herdrmux.terminal.cells import FILLER, TAB_FILLER, straddling
from herdrmux.terminal.compiled import prefer_compiled
from herdrmux.terminal.history import History
from herdrmux.terminal.line import WRAPPED
from herdrmux.terminal.style_table import PLAIN_PEN


@prefer_compiled
class ScreenRows:
    """Row `y` is `text[y]`, `pens[y]` and `flags[y]`; see `Line`. The three are edited in place.

    An `eraser` is the pen id that blank cells get, which carries the current background.
    """

    def __init__(self, width: int, height: int, history: History) -> None:
        self.width, self.history = width, history
        self.keeps_history = history.limit > 0
        self.text = [""] * height
        self.pens = [""] * height
        self.flags = bytearray(height)

    @property
    def height(self) -> int:
        return len(self.text)

    def row(self, y: int) -> tuple[str, str, int]:
        return self.text[y], self.pens[y], self.flags[y]

    def read_all(self) -> tuple[list[str], list[str], bytes]:
        return self.text[:], self.pens[:], bytes(self.flags)

    def write_all(self, text: list[str], pens: list[str], flags: bytes) -> None:
        self.text[:], self.pens[:], self.flags[:] = text, pens, flags

    def mark(self, y: int, flags: int) -> None:
        self.flags[y] |= flags

    def put(self, x: int, y: int, cells: str, pen: str) -> None:
        end = x + len(cells)
        text = self.text[y]
        if FILLER in text or TAB_FILLER in text:
            self._cut(x, y)
            self._cut(end, y)
            text = self.text[y]
        pens = self.pens[y]
        self.text[y] = f"{text[:x].ljust(x)}{cells}{text[end:]}"
        self.pens[y] = f"{pens[:x].ljust(x)}{pen * len(cells)}{pens[end:]}"

    def erase(self, x: int, end: int, y: int, eraser: str) -> None:
        """Blank cells of one row. The row keeps its length, which joined captures show."""
        if x == 0 and end >= self.width:
            self.clear_rows(y, y + 1, eraser)
            return
        text = self.text[y]
        if x < len(text):
            if FILLER in text or TAB_FILLER in text:
                self._cut(x, y)
                self._cut(end, y)
                text = self.text[y]
            self.text[y] = f"{text[:x].ljust(min(end, len(text)))}{text[end:]}"
        pens = self.pens[y]
        if eraser == PLAIN_PEN and end >= len(pens):
            self.pens[y] = pens[:x]
        else:
            self.pens[y] = f"{pens[:x].ljust(x)}{eraser * (end - x)}{pens[end:]}"

    def insert_cells(self, x: int, y: int, count: int, eraser: str) -> None:
        width = self.width
        self._cut(x, y)
        self._cut(width - count, y)
        text, pens = self.text[y].ljust(width), self.pens[y].ljust(width)
        self.text[y] = text[:x] + " " * count + text[x : width - count]
        self.pens[y] = pens[:x] + eraser * count + pens[x : width - count]

    def delete_cells(self, x: int, y: int, count: int, eraser: str) -> None:
        width = self.width
        if x + count >= width:
            self.erase(x, width, y, eraser)
            return
        self._cut(x, y)
        self._cut(x + count, y)
        self._cut(width, y)
        used = len(self.text[y])
        text, pens = self.text[y].ljust(width), self.pens[y].ljust(width)
        self.text[y] = (text[:x] + text[x + count : width]).ljust(min(used, width))
        self.pens[y] = pens[:x] + pens[x + count : width] + eraser * count

    def clear_rows(self, start: int, end: int, eraser: str) -> None:
        if start < end:
            self._replace_rows(start, end, end - start, eraser)
            self._unwrap(start - 1)

    def insert_rows(self, y: int, bottom: int, count: int, eraser: str) -> None:
        """Push rows `y` to `bottom` down; the last ones are lost."""
        count = min(count, bottom + 1 - y)
        self._replace_rows(bottom + 1 - count, bottom + 1, 0, eraser)
        self._replace_rows(y, y, count, eraser)
        self._unwrap(y - 1)

    def delete_rows(self, y: int, bottom: int, count: int, eraser: str) -> None:
        """Pull rows up to `y`; blank ones come in at `bottom`."""
        count = min(count, bottom + 1 - y)
        self._replace_rows(bottom + 1, bottom + 1, count, eraser)
        self._replace_rows(y, y + count, 0, eraser)
        self._unwrap(y - 1)

    def scroll_up(self, top: int, bottom: int, count: int, eraser: str) -> None:
        """Scroll a region. As in tmux, departing rows enter history wherever the region starts."""
        if not self.keeps_history:
            self.delete_rows(top, bottom, count, eraser)
            return
        count = min(count, bottom + 1 - top)
        self._replace_rows(bottom + 1, bottom + 1, count, eraser)
        self._retire(top, count)

    def scroll_in(
        self, top: int, bottom: int, text: list[str], pens: list[str], flags: bytearray
    ) -> None:
        """Print whole rows at the blank foot of a region, scrolling once for each."""
        self.text[bottom:bottom] = text
        self.pens[bottom:bottom] = pens
        self.flags[bottom:bottom] = flags
        self._retire(top, len(text))
        if not self.keeps_history:
            self._unwrap(top - 1)

    def _retire(self, top: int, count: int) -> None:
        rows = slice(top, top + count)
        if self.keeps_history:
            self.history.scroll_in(self.text[rows], self.pens[rows], self.flags[rows])
        del self.text[rows], self.pens[rows], self.flags[rows]

    def _replace_rows(self, start: int, end: int, blanks: int, eraser: str) -> None:
        self.text[start:end] = [""] * blanks
        self.pens[start:end] = ["" if eraser == PLAIN_PEN else eraser * self.width] * blanks
        self.flags[start:end] = bytes(blanks)

    def _unwrap(self, y: int) -> None:
        if y >= 0:
            self.flags[y] &= ~WRAPPED
        else:
            self.history.unwrap_last()

    def _cut(self, x: int, y: int) -> None:
        """Blank the wide character or tab that lies across the left edge of column `x`."""
        text = self.text[y]
        start, end = straddling(text, x)
        if start < end:
            blank, pens = " " * (end - start), self.pens[y]
            self.text[y] = text[:start] + blank + text[end:]
            if len(pens) > start:
                self.pens[y] = pens[:start] + blank + pens[end:]
