"""The visible rows as strings, and the edits that a terminal makes to them."""

from herdrmux.terminal.cells import FILLER, TAB_FILLER, straddling
from herdrmux.terminal.compiled import prefer_compiled
from herdrmux.terminal.line import WRAPPED
from herdrmux.terminal.storage.history import History
from herdrmux.terminal.storage.style_table import PLAIN_PEN


@prefer_compiled
class ScreenRows:
    """Row `y` is `text[y]`, `style_ids[y]` and `flags[y]`; see `Line`. All are edited in place.

    An `eraser` is the pen id that blank cells get, which carries the current background.
    """

    def __init__(self, width: int, height: int, history: History) -> None:
        self.width, self.history = width, history
        self.keeps_history = history.limit > 0
        self.text = [""] * height
        self.style_ids = [""] * height
        self.flags = bytearray(height)

    @property
    def height(self) -> int:
        return len(self.text)

    def row(self, y: int) -> tuple[str, str, int]:
        return self.text[y], self.style_ids[y], self.flags[y]

    def read_all(self) -> tuple[list[str], list[str], bytes]:
        return self.text[:], self.style_ids[:], bytes(self.flags)

    def write_all(self, text: list[str], style_ids: list[str], flags: bytes) -> None:
        self.text[:], self.style_ids[:], self.flags[:] = text, style_ids, flags

    def mark(self, y: int, flags: int) -> None:
        self.flags[y] |= flags

    def put(self, x: int, y: int, cells: str, pen: str) -> None:
        end = x + len(cells)
        text = self.text[y]
        if FILLER in text or TAB_FILLER in text:
            self._cut(x, y)
            self._cut(end, y)
            text = self.text[y]
        style_ids = self.style_ids[y]
        self.text[y] = f"{text[:x].ljust(x)}{cells}{text[end:]}"
        self.style_ids[y] = f"{style_ids[:x].ljust(x)}{pen * len(cells)}{style_ids[end:]}"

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
        style_ids = self.style_ids[y]
        if eraser == PLAIN_PEN and end >= len(style_ids):
            self.style_ids[y] = style_ids[:x]
        else:
            self.style_ids[y] = f"{style_ids[:x].ljust(x)}{eraser * (end - x)}{style_ids[end:]}"

    def insert_cells(self, x: int, y: int, count: int, eraser: str) -> None:
        width = self.width
        self._cut(x, y)
        self._cut(width - count, y)
        text, style_ids = self.text[y].ljust(width), self.style_ids[y].ljust(width)
        self.text[y] = text[:x] + " " * count + text[x : width - count]
        self.style_ids[y] = style_ids[:x] + eraser * count + style_ids[x : width - count]

    def delete_cells(self, x: int, y: int, count: int, eraser: str) -> None:
        width = self.width
        if x + count >= width:
            self.erase(x, width, y, eraser)
            return
        self._cut(x, y)
        self._cut(x + count, y)
        self._cut(width, y)
        used = len(self.text[y])
        text, style_ids = self.text[y].ljust(width), self.style_ids[y].ljust(width)
        self.text[y] = (text[:x] + text[x + count : width]).ljust(min(used, width))
        self.style_ids[y] = style_ids[:x] + style_ids[x + count : width] + eraser * count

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
        self, top: int, bottom: int, text: list[str], style_ids: list[str], flags: bytearray
    ) -> None:
        """Print whole rows at the blank foot of a region, scrolling once for each."""
        self.text[bottom:bottom] = text
        self.style_ids[bottom:bottom] = style_ids
        self.flags[bottom:bottom] = flags
        self._retire(top, len(text))
        if not self.keeps_history:
            self._unwrap(top - 1)

    def _retire(self, top: int, count: int) -> None:
        rows = slice(top, top + count)
        if self.keeps_history:
            self.history.scroll_in(self.text[rows], self.style_ids[rows], self.flags[rows])
        del self.text[rows], self.style_ids[rows], self.flags[rows]

    def _replace_rows(self, start: int, end: int, blanks: int, eraser: str) -> None:
        self.text[start:end] = [""] * blanks
        self.style_ids[start:end] = ["" if eraser == PLAIN_PEN else eraser * self.width] * blanks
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
            blank, style_ids = " " * (end - start), self.style_ids[y]
            self.text[y] = text[:start] + blank + text[end:]
            if len(style_ids) > start:
                self.style_ids[y] = style_ids[:start] + blank + style_ids[end:]
