"""Text into cells, with copies of a screen's cursor, pen and modes between `load` and `store`.

It does as `Screen.draw` does. Widths, and what joins what, are asked of `terminal.width`.
"""

import cython
from cython.cimports.herdrmux.terminal.compiled.common import (
    FILLER,
    PLAIN_PEN,
    SPACE,
    TAB_FILLER,
    WIDEST_CELL,
    WRAPPED,
    Code,
    as_string,
    fill,
    is_cluster,
)
from cython.cimports.herdrmux.terminal.compiled.screen_rows import Row
from pyte.screens import Margins

from herdrmux.terminal import modes, width

Size = cython.typedef(cython.Py_ssize_t)
_WRAP = cython.declare(object, modes.WRAP)
_ORIGIN = cython.declare(object, modes.ORIGIN)
_KNOWN_KINDS = cython.declare(bytearray, width.KNOWN_KINDS)
_WIDTH_BITS = cython.declare(cython.int, width.WIDTH_BITS)
_MAY_JOIN = cython.declare(cython.int, width.MAY_JOIN)
_INVISIBLE = cython.declare(cython.int, width.INVISIBLE)


@cython.final
@cython.cclass
class Typesetter:
    def __cinit__(self, screen: object):
        self.screen, self.rows = screen, screen.grid

    @cython.cfunc
    def load(self) -> cython.int:
        screen = self.screen
        cursor, mode, palette = screen.cursor, screen.mode, screen.grid.palette
        if palette is not self._palette:
            self._palette, self._styles, self._joins = palette, palette.styles, {}
        self.x, self.y = cursor.x, cursor.y
        self.columns, self.lines = self.rows.width, self.rows.height
        if not 0 <= self.x <= self.columns:
            raise IndexError("the cursor is outside the screen")
        self.top, self.bottom = self._screen_margins = screen.margins
        self.wraps, self.has_origin = _WRAP in mode, _ORIGIN in mode
        self.draws_plainly = screen.draws_plainly and self.columns > 1
        self.known_pen = self._screen_pen = ord(screen.pen.id)
        self.style = self._styles.entry(self.known_pen)[0]
        return 0

    @cython.cfunc
    def store(self) -> cython.int:
        cursor = self.screen.cursor
        cursor.x, cursor.y = self.x, self.y
        if (self.top, self.bottom) != self._screen_margins:
            self.screen.margins = Margins(self.top, self.bottom)
        if self.pen() != self._screen_pen:
            self.screen.set_style(self._styles.style_of(self.pen()))
        return self.rows.flush()

    @cython.cfunc
    def pen(self) -> Code:
        if not self.known_pen:
            self.known_pen = self._styles.pen_of(cython.address(self.style))
        return self.known_pen

    @cython.cfunc
    def eraser(self) -> Code:
        return self._styles.eraser_of(cython.address(self.style))

    @cython.cfunc
    def draw(self, text: cython.pointer[Code], size: Size, is_ascii: cython.bint) -> cython.int:
        if not self.draws_plainly:
            return self._draw_on_screen(text, size)
        return self._write(text, size) if is_ascii else self._draw_unicode(text, size)

    @cython.cfunc
    def advance_row(self, eraser: Code) -> cython.int:
        if self.y == self.bottom:
            self.rows.scroll(self.top, self.bottom, 1, eraser)
        elif self.y < self.lines - 1:
            self.y += 1
        return 0

    @cython.cfunc
    def tab(self) -> cython.int:
        start: Size = self.x
        if start >= self.columns - 1:
            return 0
        stops: set = self.screen.tabstops
        self.x += 1
        while self.x < self.columns - 1 and self.x not in stops:
            self.x += 1
        row: cython.pointer[Row] = self.rows.at(self.y)
        x: Size
        for x in range(start, self.x):
            if _cell(row, x) != SPACE or _pen(row, x) != _pen(row, start):
                return 0
        if self.x - start <= WIDEST_CELL:
            cells = cython.declare(Code[32])
            cells[0] = ord("\t")
            fill(cells, 1, self.x - start, TAB_FILLER)
            self.rows.put_cells(start, self.y, cells, self.x - start, _pen(row, start))
        return 0

    @cython.cfunc
    def _draw_on_screen(self, text: cython.pointer[Code], size: Size) -> cython.int:
        self.store()
        self.screen.draw(as_string(text, size))
        return self.load()

    @cython.cfunc
    def _draw_unicode(self, text: cython.pointer[Code], size: Size) -> cython.int:
        cells = cython.declare(Code[256])
        count: Size = 0
        index: Size
        for index in range(size):
            char: Code = text[index]
            kind: cython.int = 1 if char < 0x80 else _kind(char)
            if count > 254 or kind & _MAY_JOIN or is_cluster(char) or not self.wraps:
                self._write(cells, count)
                count = 0
            if kind & _INVISIBLE:
                continue
            if is_cluster(char):  # its code point stands for something else in a row
                self._draw_on_screen(text + index, 1)
            elif count or char < 0x80 or not self._join(char, kind & _MAY_JOIN):
                cells[count], cells[count + 1] = char, FILLER
                count += min(kind & _WIDTH_BITS, 2)
        return self._write(cells, count)

    @cython.cfunc
    def _join(self, char: Code, may_join: cython.bint) -> cython.int:
        """Whether the character became part of the cell before the cursor."""
        row: cython.pointer[Row] = self.rows.at(self.y)
        x: Size = self.x - 1
        while x >= 0 and _cell(row, x) == FILLER:
            x -= 1
        if x < 0 or _cell(row, self.x) == FILLER:
            return False
        cell: Code = _cell(row, x)
        # A cluster that ends in a zero-width joiner takes in any character.
        if cell == TAB_FILLER or cell == ord("\t") or not (may_join or is_cluster(cell)):
            return False
        size: Size = self.x - x
        key: object = (cython.cast(cython.longlong, size) << 21 | cell) << 21 | char
        joined = self._joins.get(key)
        if joined is None:
            joined = self._joins[key] = self._palette.joined(chr(cell), size, chr(char))
            self._palette.cached += 1
        cluster, size = joined
        if not size:
            return False
        size = min(size, self.columns - x, WIDEST_CELL)
        cells = cython.declare(Code[32])
        cells[0] = ord(cluster)
        fill(cells, 1, size, FILLER)
        self.rows.put_cells(x, self.y, cells, size, _pen(self.rows.at(self.y), x))
        self.x = x + size
        return True

    @cython.cfunc
    def _write(self, cells: cython.pointer[Code], size: Size) -> cython.int:
        if not self.wraps:
            return self._write_without_wrapping(cells, size)
        while True:
            fits: Size = _fitting(cells, size, self.columns - self.x)
            if fits:
                self.rows.put_cells(self.x, self.y, cells, fits, self.pen())
                self.x += fits
            if fits == size:
                return 0
            cells, size = cells + fits, size - fits
            self.rows.at(self.y).flags |= WRAPPED
            self.advance_row(PLAIN_PEN)
            self.x = 0

    @cython.cfunc
    def _write_without_wrapping(self, cells: cython.pointer[Code], size: Size) -> cython.int:
        while size:
            count: Size = _fitting(cells, size, self.columns - self.x)
            if count:
                self.rows.put_cells(self.x, self.y, cells, count, self.pen())
                self.x = min(self.x + count, self.columns - 1)
            else:
                count = 2 if size > 1 and cells[1] == FILLER else 1
            cells, size = cells + count, size - count
        return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _fitting(cells: cython.pointer[Code], size: Size, room: Size) -> Size:
    if size <= room:
        return size
    return room - (room > 0 and cells[room] == FILLER)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _cell(row: cython.pointer[Row], x: Size) -> Code:
    return row.text[x] if x < row.text_size else cython.cast(Code, SPACE)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _pen(row: cython.pointer[Row], x: Size) -> Code:
    return row.style_ids[x] if x < row.style_ids_size else cython.cast(Code, PLAIN_PEN)


@cython.cfunc
@cython.inline
def _kind(char: Code) -> cython.int:
    if char < len(_KNOWN_KINDS) and _KNOWN_KINDS[char]:
        return _KNOWN_KINDS[char]
    return width.kind_of(chr(char))
