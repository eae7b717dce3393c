"""pyte's screen with rows as strings, and tmux's behaviour where terminals differ.

pyte supplies the cursor, margins, mode set, tab stops, character sets and the names that its
dispatch tables call. Everything that touches cells is replaced.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import TYPE_CHECKING, Any, NamedTuple

import pyte
from pyte.charsets import LAT1_MAP, VT100_MAP
from pyte.screens import Cursor, Margins

from herdrmux.terminal import modes
from herdrmux.terminal.cells import FILLER, TAB_FILLER, WIDEST_CELL
from herdrmux.terminal.line import WRAPPED, Line
from herdrmux.terminal.settings import Declared, TerminalSettings
from herdrmux.terminal.storage import reflow
from herdrmux.terminal.storage.grid import Grid
from herdrmux.terminal.storage.history import History
from herdrmux.terminal.storage.palette import ACCENT_MARK, JOIN_MARK, Palette, Pen
from herdrmux.terminal.storage.style_table import PLAIN_PEN
from herdrmux.terminal.style import LINE_DRAWING, PLAIN, Style
from herdrmux.terminal.width import ZERO_WIDTH_JOINER, char_width

if TYPE_CHECKING:
    from herdrmux.terminal.graphics.sixel import Sixel

PALETTE_LIMIT = 16384


class SavedCursor(NamedTuple):
    x: int = 0
    y: int = 0
    style: Style = PLAIN
    origin: bool = False
    charset: int = 0
    line_drawing: tuple[bool, bool] = (False, False)


class MainScreen(NamedTuple):
    """What the alternate screen hides."""

    lines: list[Line]
    width: int
    keeps_history: bool


class Snapshot(NamedTuple):
    """The screen at one moment, for drawing."""

    text: list[str]
    style_ids: list[str]
    palette: Palette
    cursor: tuple[int, int] | None  # None if hidden

    @property
    def height(self) -> int:
        return len(self.text)

    def line(self, y: int) -> Line:
        return Line(self.text[y], self.style_ids[y], 0, self.palette)


class Screen(pyte.Screen):
    """After a character in the last column, the cursor's x equals the width, as in tmux."""

    margins: Margins

    def __init__(self, columns: int, lines: int, history_limit: int = 0) -> None:
        self.columns, self.lines = columns, lines
        self.settings = TerminalSettings()
        self.declared = Declared()
        self.grid = Grid(columns, lines, history_limit)
        self.cursor = Cursor(0, 0)
        self.main_screen: MainScreen | None = None
        self.cursor_before_alternate: SavedCursor | None = None
        self._palette_limit = PALETTE_LIMIT
        self._before_update: Snapshot | None = None
        self.updates_begun = 0
        self.images: dict[str, Sixel] = {}  # by name, the oldest first
        self.reset()

    def reset(self) -> None:
        self.pen: Pen = self.grid.palette.pen(PLAIN)
        self.saved_cursor = SavedCursor()
        self.mode = {modes.WRAP, modes.CURSOR_VISIBLE}
        self.margins = Margins(0, self.lines - 1)
        self.tabstops = set(range(8, self.columns, 8))
        self.charset, self.g0_charset, self.g1_charset = 0, LAT1_MAP, LAT1_MAP
        self.declared = Declared(self.declared.title, directory_url=self.declared.directory_url)
        self.note_drawing_mode()
        self.erase_in_display(2)
        self.cursor.x = self.cursor.y = 0

    @property
    def display(self) -> list[str]:
        return [
            "".join(run.text for run in line.runs(0, self.columns)) for line in self.grid.lines()
        ]

    @property
    def history(self) -> History:
        return self.grid.history

    def row(self, y: int) -> Line:
        """Negative rows are history, -1 being the newest."""
        return self.grid.line(y)

    def rows(self, start: int = 0, end: int | None = None) -> Iterator[Line]:
        return self.grid.lines(start, end)

    def text(self) -> list[str]:
        """Of each row, as far as it has been written."""
        return list(map(self.grid.palette.decode, self.grid.read_all()[0]))

    @property
    def stored_size(self) -> int:
        """About how many bytes its rows and its history take."""
        text, style_ids, _ = self.grid.read_all()
        return self.history.stored_size + sum(map(len, text + style_ids))

    def clear(self) -> None:
        """Blank every row, with none entering history."""
        self.grid.clear_rows(0, self.lines, PLAIN_PEN)

    def trim_below_cursor(self) -> None:
        """Drop the rows below the cursor, and bring history down in their place."""
        earlier = self.history.pop(self.lines - 1 - self.cursor.y)
        self.grid.set_rows([earlier, self.grid.rows()], self.lines)
        self.cursor.y += len(earlier.flags)

    def snapshot(self) -> Snapshot:
        """During a synchronized update, this is the screen from before it."""
        if self._before_update is not None and modes.SYNCHRONIZED in self.mode:
            return self._before_update
        grid, visible = self.grid, modes.CURSOR_VISIBLE in self.mode
        cursor = (min(self.cursor.x, self.columns - 1), self.cursor.y) if visible else None
        text, style_ids, _ = grid.read_all()
        return Snapshot(text, style_ids, grid.palette, cursor)

    def synchronize(self, on: bool) -> None:
        self.updates_begun += on and modes.SYNCHRONIZED not in self.mode
        self._before_update = self.snapshot() if on else None
        (self.mode.add if on else self.mode.discard)(modes.SYNCHRONIZED)

    def set_style(self, style: Style) -> None:
        self.pen = self.grid.palette.pen(style)

    def bound_palette(self) -> None:
        """Start a new palette when the old one has grown, or an animation would leak."""
        if self.grid.palette.weight > self._palette_limit:
            self.renew_palette()

    def renew_palette(self) -> None:
        """This also forgets the widths that it has looked up."""
        self.grid.renew_palette()
        self.set_style(self.pen.style)
        self._palette_limit = PALETTE_LIMIT + 2 * self.grid.palette.weight

    def resize(self, lines: int | None = None, columns: int | None = None) -> None:
        self._resize(columns or self.columns, lines or self.lines, self.main_screen is None)

    def _resize(self, columns: int, lines: int, rewrap: bool) -> None:
        cursor, old_columns = self.cursor, self.columns
        if (columns, lines) != (old_columns, self.lines):
            self._before_update = None
        if lines != self.lines:
            cursor.y = reflow.set_height(self.grid, lines, cursor.y)
            self.lines, self.margins = lines, Margins(0, lines - 1)
        if columns != old_columns:
            self.columns = self.grid.width = columns
            self.tabstops = set(range(8, columns, 8))
            if rewrap:
                cursor.x, cursor.y = reflow.reflow(self.grid, cursor.x, cursor.y)
            cursor.x = min(cursor.x, columns)

    # Text

    def draw(self, data: str) -> None:
        # Hot: this runs for every stretch of text between two control sequences.
        if self.draws_plainly:
            palette, cursor = self.grid.palette, self.cursor
            cells = data if data.isascii() else data.translate(palette.cell_table)
            end = cursor.x + len(cells)
            if not data.isascii() and (
                palette.has_joiner or JOIN_MARK in cells or ACCENT_MARK in cells
            ):
                self._draw_unicode(data, self.pen.id)
            elif end < self.columns and cells:
                self.grid.put(cursor.x, cursor.y, cells, self.pen.id)
                cursor.x = end
            elif cells:
                self._write(cells, self.pen.id)
        elif self._line_drawing():
            style = self.pen.style
            pen = self.grid.palette.pen(style._replace(attrs=style.attrs | LINE_DRAWING))
            for char in data:
                self._draw_unicode(char, pen.id if char.isascii() else self.pen.id)
        else:
            self._draw_unicode(data, self.pen.id)

    def _draw_unicode(self, text: str, pen: str) -> None:
        palette = self.grid.palette
        if len(text) > 1 and modes.WRAP not in self.mode:
            for char in text:  # in the last column, each may join the cell before that
                self._draw_unicode(char, pen)
            return
        first, *joining = (
            text.translate(palette.cell_table).replace(ACCENT_MARK, JOIN_MARK).split(JOIN_MARK)
        )
        self._write_after_joiner(first, pen)
        for cells in joining:
            char = cells[0]
            if not self._join(char) and char_width(char):
                self._write(palette.cells(char, char_width(char)), pen)
            self._write_after_joiner(cells[1:], pen)

    def _write_after_joiner(self, cells: str, pen: str) -> None:
        """Write cells, the first of which joins a cluster that ends in a zero-width joiner."""
        palette = self.grid.palette
        if palette.has_joiner and not cells[:1].isascii():
            _, cluster = self._cell_before_cursor()
            if cluster.endswith(ZERO_WIDTH_JOINER) and self._join(palette.decode(cells[0])):
                cells = cells[1:].removeprefix(FILLER)
        if cells:
            self._write(cells, pen)

    def _cell_before_cursor(self) -> tuple[int, str]:
        """Its column and its text; the text is empty if no whole character ends at the cursor."""
        x, text = self.cursor.x, self.grid.row(self.cursor.y)[0]
        cells = text[:x].ljust(x).rstrip(FILLER)
        if not cells or cells[-1] in (TAB_FILLER, "\t") or text[x : x + 1] == FILLER:
            return x, ""
        return len(cells) - 1, self.grid.palette.decode(cells[-1])

    def _join(self, char: str) -> bool:
        cursor, grid = self.cursor, self.grid
        x, cluster = self._cell_before_cursor()
        if not cluster:
            return False
        line = grid.line(cursor.y)
        cell, width = grid.palette.joined(line.text[x : x + 1] or " ", cursor.x - x, char)
        if not width:
            return False
        width = min(width, self.columns - x)
        grid.put(x, cursor.y, cell.ljust(width, FILLER), line.style_ids[x : x + 1] or PLAIN_PEN)
        cursor.x = x + width
        return True

    def _write(self, cells: str, pen: str) -> None:
        cursor, columns = self.cursor, self.columns
        if columns == 1:
            cells = cells.replace(FILLER, "")
        if modes.WRAP not in self.mode:
            self._write_without_wrapping(cells, pen)
            return
        start = 0
        while True:
            end = start + columns - cursor.x
            if cells[end : end + 1] == FILLER:
                end -= 1
            if start < end:
                self._put(cells[start:end], pen)
            if end >= len(cells):
                return
            start = end
            is_inserting = modes.INSERT in self.mode
            if is_inserting and cursor.x < columns:
                self.grid.insert_cells(cursor.x, cursor.y, 1, PLAIN_PEN)
            self.grid.mark(cursor.y, WRAPPED)
            self._advance_row(PLAIN_PEN)
            cursor.x = 0
            if is_inserting:  # tmux makes room before it wraps, so this character overwrites
                cursor.x = 2 if cells[start + 1 : start + 2] == FILLER else 1
                self.grid.put(0, cursor.y, cells[start : start + cursor.x], pen)
                start += cursor.x

    def _write_without_wrapping(self, cells: str, pen: str) -> None:
        """What does not fit is written over the last column, a character at a time."""
        cursor = self.cursor
        start = self.columns - cursor.x
        start -= cells[start : start + 1] == FILLER
        if start > 0:
            self._put(cells[:start], pen)
            cursor.x = min(cursor.x, self.columns - 1)
        while start < len(cells):
            width = 2 if cells[start + 1 : start + 2] == FILLER else 1
            if cursor.x + width <= self.columns:
                self._put(cells[start : start + width], pen)
                cursor.x = min(cursor.x, self.columns - 1)
            start += width

    def _put(self, cells: str, pen: str) -> None:
        cursor = self.cursor
        if modes.INSERT in self.mode:
            self.grid.insert_cells(cursor.x, cursor.y, len(cells), PLAIN_PEN)
        self.grid.put(cursor.x, cursor.y, cells, pen)
        cursor.x += len(cells)

    def repeat_character(self, count: int = 0) -> None:
        _, cluster = self._cell_before_cursor()
        self.draw(cluster * min(count or 1, self.columns - self.cursor.x))

    def alignment_display(self) -> None:
        self.grid.set_lines([Line("E" * self.columns, "", 0, self.grid.palette)] * self.lines)
        self.margins = Margins(0, self.lines - 1)
        self.cursor.x = self.cursor.y = 0

    # Character sets

    def define_charset(self, code: str, mode: str) -> None:
        if code in "0B":
            super().define_charset(code, mode)
            self.note_drawing_mode()

    def shift_in(self) -> None:
        super().shift_in()
        self.note_drawing_mode()

    def shift_out(self) -> None:
        super().shift_out()
        self.note_drawing_mode()

    def _line_drawing(self) -> bool:
        return (self.g1_charset if self.charset else self.g0_charset) is VT100_MAP

    def note_drawing_mode(self) -> None:
        self.draws_plainly = modes.INSERT not in self.mode and not self._line_drawing()
        self.is_simple = self.draws_plainly and modes.ORIGIN not in self.mode

    # The cursor

    def move_to(self, y: int, x: int) -> None:
        """Move to a position counted from 0, within the region under origin mode."""
        cursor = self.cursor
        cursor.x = x if x < self.columns else self.columns - 1
        if modes.ORIGIN in self.mode:
            cursor.y = min(y + self.margins.top, self.margins.bottom)
        else:
            cursor.y = y if y < self.lines else self.lines - 1

    def cursor_position(self, line: int | None = None, column: int | None = None) -> None:
        self.move_to((line or 1) - 1, (column or 1) - 1)

    def cursor_to_line(self, line: int | None = None) -> None:
        x = self.cursor.x
        self.cursor_position(line)
        self.cursor.x = x

    def cursor_up(self, count: int | None = None) -> None:
        cursor, top = self.cursor, self.margins.top
        cursor.y = max(cursor.y - (count or 1), top if cursor.y >= top else 0)
        self.ensure_hbounds()

    def cursor_down(self, count: int | None = None) -> None:
        cursor, bottom = self.cursor, self.margins.bottom
        cursor.y = min(cursor.y + (count or 1), bottom if cursor.y <= bottom else self.lines - 1)
        self.ensure_hbounds()

    def cursor_back(self, count: int | None = None) -> None:
        self.cursor.x = max(self.cursor.x - (count or 1), 0)

    def backspace(self) -> None:
        cursor = self.cursor
        if cursor.x:
            cursor.x -= 1
        elif cursor.y and self.grid.row(cursor.y - 1)[2] & WRAPPED:
            cursor.x, cursor.y = self.columns - 1, cursor.y - 1

    def tab(self) -> None:
        """A tab across blank cells is kept as one wide cell, so that copies have the tab."""
        cursor, grid = self.cursor, self.grid
        x, last = cursor.x, self.columns - 1
        if x >= last:
            return
        cursor.x = min((stop for stop in self.tabstops if x < stop < last), default=last)
        width = cursor.x - x
        text, style_ids, _ = grid.row(cursor.y)
        style_ids = style_ids[x : cursor.x].ljust(width)
        blank = not text[x : cursor.x].strip(" ") and style_ids == style_ids[0] * width
        if blank and width <= WIDEST_CELL:
            grid.put(x, cursor.y, "\t".ljust(width, TAB_FILLER), style_ids[0])

    def tab_back(self, count: int = 0) -> None:
        x = min(self.cursor.x, self.columns - 1)
        earlier = sorted((stop for stop in self.tabstops if stop < x), reverse=True)
        self.cursor.x = next(iter(earlier[(count or 1) - 1 :]), 0)

    def save_cursor(self) -> None:
        self.saved_cursor = self.cursor_now()

    def cursor_now(self) -> SavedCursor:
        line_drawing = self.g0_charset is VT100_MAP, self.g1_charset is VT100_MAP
        x, y, origin = self.cursor.x, self.cursor.y, modes.ORIGIN in self.mode
        return SavedCursor(x, y, self.pen.style, origin, self.charset, line_drawing)

    def restore_cursor(self) -> None:
        self.put_cursor(self.saved_cursor)
        self.ensure_hbounds()

    def put_cursor(self, saved: SavedCursor) -> None:
        self.set_style(saved.style)
        self.charset = saved.charset
        self.g0_charset, self.g1_charset = (
            VT100_MAP if on else LAT1_MAP for on in saved.line_drawing
        )
        (self.mode.add if saved.origin else self.mode.discard)(modes.ORIGIN)
        self.cursor.x, self.cursor.y = min(saved.x, self.columns), min(saved.y, self.lines - 1)
        self.note_drawing_mode()

    # Scrolling

    def set_margins(self, top: int | None = None, bottom: int | None = None) -> None:
        top = min(top or 1, self.lines) - 1
        bottom = min(self.lines if bottom is None else bottom or 1, self.lines) - 1
        if top < bottom:
            self.margins = Margins(top, bottom)
            self.cursor.x = self.cursor.y = 0

    def index(self) -> None:
        self._advance_row(self.pen.eraser)

    def next_line(self) -> None:
        self.cursor.x = 0
        self._advance_row(self.pen.eraser)

    def _advance_row(self, eraser: str) -> None:
        cursor = self.cursor
        top, bottom = self.margins
        if cursor.y == bottom:
            self.grid.scroll_up(top, bottom, 1, eraser)
        elif cursor.y < self.lines - 1:
            cursor.y += 1

    def reverse_index(self) -> None:
        if self.cursor.y == self.margins.top:
            self.scroll_down()
        elif self.cursor.y:
            self.cursor.y -= 1

    def scroll_up(self, count: int = 0) -> None:
        self.grid.scroll_up(*self.margins, count or 1, self.pen.eraser)

    def scroll_down(self, count: int = 0) -> None:
        self.grid.insert_rows(*self.margins, count or 1, self.pen.eraser)

    # Editing

    def insert_lines(self, count: int | None = None) -> None:
        self.grid.insert_rows(self.cursor.y, self._last_movable_row(), count or 1, self.pen.eraser)

    def delete_lines(self, count: int | None = None) -> None:
        self.grid.delete_rows(self.cursor.y, self._last_movable_row(), count or 1, self.pen.eraser)

    def _last_movable_row(self) -> int:
        top, bottom = self.margins
        return bottom if top <= self.cursor.y <= bottom else self.lines - 1

    def insert_characters(self, count: int | None = None) -> None:
        if count := min(count or 1, self.columns - self.cursor.x):
            self.grid.insert_cells(self.cursor.x, self.cursor.y, count, self.pen.eraser)

    def delete_characters(self, count: int | None = None) -> None:
        if count := min(count or 1, self.columns - self.cursor.x):
            self.grid.delete_cells(self.cursor.x, self.cursor.y, count, self.pen.eraser)

    def erase_characters(self, count: int | None = None) -> None:
        self._erase(self.cursor.x, self.cursor.x + (count or 1))

    def erase_to_end_of_line(self) -> None:
        # Hot: full-screen programs end most rows with it.
        cursor = self.cursor
        if cursor.x < self.columns:
            self.grid.erase(cursor.x, self.columns, cursor.y, self.pen.eraser)

    def erase_in_line(self, how: int = 0, private: bool = False) -> None:
        if how in (0, 1, 2):
            self._erase(
                0 if how else self.cursor.x, self.cursor.x + 1 if how == 1 else self.columns
            )

    def _erase(self, start: int, end: int) -> None:
        if start < self.columns:
            self.grid.erase(start, min(end, self.columns), self.cursor.y, self.pen.eraser)

    def erase_in_display(self, how: int = 0, *args: Any, **kwargs: Any) -> None:
        cursor, grid, eraser = self.cursor, self.grid, self.pen.eraser
        if how == 2 or (how == 0 and cursor.x == cursor.y == 0):
            if grid.keeps_history and self.settings.scroll_on_clear:
                grid.clear_into_history(eraser)
            else:
                grid.clear_rows(0, self.lines, eraser)
        elif how == 0:
            self.erase_to_end_of_line()
            grid.clear_rows(cursor.y + 1, self.lines, eraser)
        elif how == 1:
            grid.clear_rows(0, cursor.y, eraser)
            self.erase_in_line(1)
        elif how == 3:
            grid.history.clear()

    # Modes

    def set_mode(self, *numbers: int, **kwargs: Any) -> None:
        for number in numbers:
            self._switch_mode(number, bool(kwargs.get("private")), on=True)

    def reset_mode(self, *numbers: int, **kwargs: Any) -> None:
        for number in numbers:
            self._switch_mode(number, bool(kwargs.get("private")), on=False)

    def _switch_mode(self, number: int, private: bool, on: bool) -> None:
        if not private and number not in (modes.INSERT, modes.STEADY_BRIGHTNESS):
            return
        mode = modes.private(number) if private else number
        if mode == modes.STEADY_BRIGHTNESS:
            mode, on = modes.CURSOR_VERY_VISIBLE, not on
        elif mode == modes.SYNCHRONIZED:
            self.synchronize(on)
        elif mode in modes.MOUSE_TRACKING:
            self.mode -= modes.MOUSE_TRACKING
        elif mode in modes.ALTERNATE_SCREEN and self.settings.alternate_screen:
            switch = self._enter_alternate if on else self._leave_alternate
            switch(mode == modes.ALTERNATE_WITH_CURSOR)
        if mode in modes.FLAGS or mode == modes.CURSOR_VERY_VISIBLE:
            (self.mode.add if on else self.mode.discard)(mode)
            self.note_drawing_mode()
        if mode in (modes.ORIGIN, modes.COLUMNS_132):
            self.move_to(0, 0)
        if mode == modes.COLUMNS_132:
            self.erase_in_display(2)

    def _enter_alternate(self, save_cursor: bool) -> None:
        if self.main_screen is None:
            grid = self.grid
            self.main_screen = MainScreen(list(grid.lines()), self.columns, grid.keeps_history)
            if save_cursor:
                self.cursor_before_alternate = self.cursor_now()
            grid.keeps_history = False
            grid.clear_rows(0, self.lines, PLAIN_PEN)

    def _leave_alternate(self, restore_cursor: bool) -> None:
        main, columns, lines = self.main_screen, self.columns, self.lines
        if main is not None:
            self._resize(main.width, len(main.lines), rewrap=False)
        if restore_cursor and (saved := self.cursor_before_alternate):
            self.put_cursor(self.cursor_now()._replace(x=saved.x, y=saved.y, style=saved.style))
        if main is not None:
            self.main_screen, self.grid.keeps_history = None, main.keeps_history
            self.grid.set_lines(main.lines)
            self._resize(columns, lines, rewrap=True)
        self.ensure_hbounds()
