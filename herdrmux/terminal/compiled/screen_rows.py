"""The visible rows as typed arrays. Strings are made only of rows that are asked for.

Every position is checked here, so that no caller can reach outside a row.
"""

import cython
from cython.cimports.herdrmux.terminal.compiled.common import (
    PLAIN_PEN,
    SPACE,
    WRAPPED,
    Code,
    PyMem_Free,
    PyUnicode_AsUCS4Copy,
    as_string,
    fill,
    is_filler,
    resized,
    zeroed,
)
from cython.cimports.herdrmux.terminal.compiled.screen_rows import Row
from cython.cimports.libc.string import memcpy, memmove

Size = cython.typedef(cython.Py_ssize_t)
_LONGEST_ROW = cython.declare(Size, 1 << 24)
_MOST_RETIRED = cython.declare(Size, 512)


@cython.cclass
class ScreenRows:
    def __init__(self, width: Size, height: Size, history: object):
        self.width, self.history = width, history
        self.keeps_history = history.limit > 0
        self._retired_text, self._retired_style_ids, self._retired_flags = [], [], bytearray()
        self._allocate(height)

    def __dealloc__(self):
        self._free()

    # For the screen. Pens are characters, and history is up to date after each call.

    def row(self, y: Size) -> tuple:
        row: cython.pointer[Row] = self.at(y)
        self._refresh(row)
        return self._text[row.number], self._style_ids[row.number], row.flags

    def read_all(self) -> tuple:
        text, style_ids, flags = [], [], bytearray()
        y: Size
        for y in range(self.height):
            row: cython.pointer[Row] = self._order[y]
            self._refresh(row)
            text.append(self._text[row.number])
            style_ids.append(self._style_ids[row.number])
            flags.append(row.flags)
        return text, style_ids, bytes(flags)

    def write_all(self, text: list, style_ids: list, flags: bytes):
        self._allocate(len(flags))
        self._is_history_unwrapped = False  # a resize moves rows to and from it
        y: Size
        for y in range(self.height):
            _load(self._order[y], text[y], style_ids[y])
            self._order[y].flags = flags[y]

    def mark(self, y: Size, flags: cython.uchar):
        self.at(y).flags |= flags

    def put(self, x: Size, y: Size, cells: str, pen: str):
        codes: cython.pointer[Code] = PyUnicode_AsUCS4Copy(cells)
        try:
            self.put_cells(x, y, codes, len(cells), ord(pen))
        finally:
            PyMem_Free(codes)

    def erase(self, x: Size, end: Size, y: Size, eraser: str):
        self.blank(x, end, y, ord(eraser))

    def insert_cells(self, x: Size, y: Size, count: Size, eraser: str):
        self.open_cells(x, y, count, ord(eraser))

    def delete_cells(self, x: Size, y: Size, count: Size, eraser: str):
        self.close_cells(x, y, count, ord(eraser))

    def clear_rows(self, start: Size, end: Size, eraser: str):
        self.blank_rows(start, end, ord(eraser))

    def insert_rows(self, y: Size, bottom: Size, count: object, eraser: str):
        self.open_rows(y, bottom, min(count, self.height), ord(eraser))

    def delete_rows(self, y: Size, bottom: Size, count: object, eraser: str):
        self.close_rows(y, bottom, min(count, self.height), ord(eraser))

    def scroll_up(self, top: Size, bottom: Size, count: object, eraser: str):
        self.scroll(top, bottom, min(count, self.height), ord(eraser))
        self.flush()

    # For the scanner, which calls `flush` before anything else can look at history.

    @cython.cfunc
    def at(self, y: Size) -> cython.pointer[Row]:
        if not 0 <= y < self.height:
            raise IndexError("no such row")
        return self._order[y]

    @cython.cfunc
    def put_cells(
        self, x: Size, y: Size, cells: cython.pointer[Code], size: Size, pen: Code
    ) -> cython.int:
        row: cython.pointer[Row] = self.at(y)
        end: Size = x + size
        _prepare(row, x, end)
        _pad_text(row, x)
        memcpy(row.text + x, cells, size * cython.sizeof(Code))
        row.text_size = max(row.text_size, end)
        _set_style_ids(row, x, end, pen)
        return 0

    @cython.cfunc
    def blank(self, x: Size, end: Size, y: Size, eraser: Code) -> cython.int:
        row: cython.pointer[Row] = self.at(y)
        if x == 0 and end >= self.width:
            return self.blank_rows(y, y + 1, eraser)
        _prepare(row, x, end)
        fill(row.text, x, min(end, row.text_size), SPACE)
        _set_style_ids(row, x, end, eraser)
        return 0

    @cython.cfunc
    def open_cells(self, x: Size, y: Size, count: Size, eraser: Code) -> cython.int:
        row: cython.pointer[Row] = self.at(y)
        width: Size = self.width
        _check_range(count, width)
        _reserve(row, width)
        _prepare(row, x, width - count)
        _pad_text(row, width)
        _pad_style_ids(row, width)
        _move_cells(row, x, x + count, width - count - x)
        fill(row.text, x, x + count, SPACE)
        fill(row.style_ids, x, x + count, eraser)
        row.text_size = row.style_ids_size = width
        return 0

    @cython.cfunc
    def close_cells(self, x: Size, y: Size, count: Size, eraser: Code) -> cython.int:
        row: cython.pointer[Row] = self.at(y)
        width: Size = self.width
        if x + count >= width:
            return self.blank(x, width, y, eraser)
        _prepare(row, x, x + count)
        _prepare(row, width, width)
        used: Size = min(row.text_size, width)
        _pad_text(row, width)
        _pad_style_ids(row, width)
        _move_cells(row, x + count, x, width - count - x)
        fill(row.text, width - count, width, SPACE)
        fill(row.style_ids, width - count, width, eraser)
        row.text_size, row.style_ids_size = max(used, width - count), width
        return 0

    @cython.cfunc
    def blank_rows(self, start: Size, end: Size, eraser: Code) -> cython.int:
        y: Size
        for y in range(start, end):
            self._reset(self.at(y), eraser)
        return self._unwrap(start - 1) if start < end else 0

    @cython.cfunc
    def open_rows(self, y: Size, bottom: Size, count: Size, eraser: Code) -> cython.int:
        count = min(count, bottom + 1 - y)
        self._rotate(y, bottom, bottom + 1 - y - count)
        return self.blank_rows(y, y + count, eraser)

    @cython.cfunc
    def close_rows(self, y: Size, bottom: Size, count: Size, eraser: Code) -> cython.int:
        count = min(count, bottom + 1 - y)
        gone: Size
        for gone in range(y, y + count):
            self._reset(self.at(gone), eraser)
        self._rotate(y, bottom, count)
        return self._unwrap(y - 1)

    @cython.cfunc
    def scroll(self, top: Size, bottom: Size, count: Size, eraser: Code) -> cython.int:
        if not self.keeps_history:
            return self.close_rows(top, bottom, count, eraser)
        count = min(count, bottom + 1 - top)
        y: Size
        for y in range(top, top + count):
            row: cython.pointer[Row] = self.at(y)
            self._retired_text.append(as_string(row.text, row.text_size))
            self._retired_style_ids.append(_style_ids_string(row))
            self._retired_flags.append(row.flags)
            self._reset(row, eraser)
        self._rotate(top, bottom, count)
        return self.flush() if len(self._retired_text) >= _MOST_RETIRED else 0

    @cython.cfunc
    def flush(self) -> cython.int:
        if self._retired_text:
            retired = self._retired_text, self._retired_style_ids, self._retired_flags
            self._retired_text, self._retired_style_ids, self._retired_flags = [], [], bytearray()
            self._is_history_unwrapped = False
            self.history.scroll_in(*retired)
        return 0

    @cython.cfunc
    def _allocate(self, height: Size) -> cython.int:
        _check_range(0, height)
        self._free()
        self._text, self._style_ids = [""] * height, [""] * height
        self._storage = cython.cast(cython.pointer[Row], zeroed(height, cython.sizeof(Row)))
        order = zeroed(2 * height, cython.sizeof(cython.p_void))  # the second half is for `_rotate`
        self._order = cython.cast(cython.pointer[cython.pointer[Row]], order)
        y: Size
        for y in range(height):
            self._storage[y].number = y
            self._order[y] = self._storage + y
        self.height = height
        return 0

    @cython.cfunc
    @cython.exceptval(check=False)
    def _free(self) -> cython.void:
        y: Size
        for y in range(self.height):
            PyMem_Free(self._storage[y].text)
            PyMem_Free(self._storage[y].style_ids)
        PyMem_Free(self._storage)
        PyMem_Free(self._order)
        self._storage, self._order, self.height = cython.NULL, cython.NULL, 0

    @cython.cfunc
    def _refresh(self, row: cython.pointer[Row]) -> cython.int:
        if row.is_dirty:
            self._text[row.number] = as_string(row.text, row.text_size)
            self._style_ids[row.number] = _style_ids_string(row)
            row.is_dirty = False
        return 0

    @cython.cfunc
    def _reset(self, row: cython.pointer[Row], eraser: Code) -> cython.int:
        row.text_size = row.style_ids_size = 0
        row.flags, row.is_dirty = 0, True
        if eraser != PLAIN_PEN:
            _prepare(row, 0, self.width)
            _set_style_ids(row, 0, self.width, eraser)
        return 0

    @cython.cfunc
    def _rotate(self, top: Size, bottom: Size, count: Size) -> cython.int:
        """The first `count` rows of a region go to its foot."""
        self.at(top)
        self.at(bottom)
        _check_range(count, bottom + 1 - top)
        staying: Size = bottom + 1 - top - count
        size: cython.size_t = cython.sizeof(cython.p_void)
        memcpy(self._order + self.height, self._order + top, count * size)
        memmove(self._order + top, self._order + top + count, staying * size)
        memcpy(self._order + top + staying, self._order + self.height, count * size)
        return 0

    @cython.cfunc
    def _unwrap(self, y: Size) -> cython.int:
        if y >= 0:
            self.at(y).flags &= ~WRAPPED
        elif self._retired_text:
            self._retired_flags[-1] &= ~WRAPPED
        elif not self._is_history_unwrapped:
            self.history.unwrap_last()
            self._is_history_unwrapped = True
        return 0


@cython.cfunc
@cython.inline
def _check_range(start: Size, end: Size) -> cython.int:
    if not 0 <= start <= end <= _LONGEST_ROW:
        raise IndexError("outside the screen")
    return 0


@cython.cfunc
def _reserve(row: cython.pointer[Row], size: Size) -> cython.int:
    if size > row.room or not row.room:
        room: Size = (size | 63) + 1
        row.text = cython.cast(cython.pointer[Code], resized(row.text, room * cython.sizeof(Code)))
        row.style_ids = cython.cast(
            cython.pointer[Code], resized(row.style_ids, room * cython.sizeof(Code))
        )
        row.room = room
    return 0


@cython.cfunc
@cython.inline
def _prepare(row: cython.pointer[Row], start: Size, end: Size) -> cython.int:
    """Make room for a change between two columns, and blank the wide cells that it would cut."""
    _check_range(start, end)
    _reserve(row, end)
    row.is_dirty = True
    _cut(row, start)
    _cut(row, end)
    return 0


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _cut(row: cython.pointer[Row], x: Size) -> cython.void:
    if x < row.text_size and is_filler(row.text[x]):
        start: Size = x
        end: Size = x
        while start and is_filler(row.text[start]):
            start -= 1
        while end < row.text_size and is_filler(row.text[end]):
            end += 1
        fill(row.text, start, end, SPACE)
        fill(row.style_ids, start, min(end, row.style_ids_size), PLAIN_PEN)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _pad_text(row: cython.pointer[Row], size: Size) -> cython.void:
    fill(row.text, row.text_size, size, SPACE)
    row.text_size = max(row.text_size, size)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _pad_style_ids(row: cython.pointer[Row], size: Size) -> cython.void:
    fill(row.style_ids, row.style_ids_size, size, PLAIN_PEN)
    row.style_ids_size = max(row.style_ids_size, size)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _set_style_ids(row: cython.pointer[Row], start: Size, end: Size, pen: Code) -> cython.void:
    if pen == PLAIN_PEN and end >= row.style_ids_size:
        row.style_ids_size = min(row.style_ids_size, start)
    else:
        _pad_style_ids(row, start)
        fill(row.style_ids, start, end, pen)
        row.style_ids_size = max(row.style_ids_size, end)


@cython.cfunc
@cython.exceptval(check=False)
def _move_cells(row: cython.pointer[Row], source: Size, target: Size, size: Size) -> cython.void:
    memmove(row.text + target, row.text + source, size * cython.sizeof(Code))
    memmove(row.style_ids + target, row.style_ids + source, size * cython.sizeof(Code))


@cython.cfunc
def _style_ids_string(row: cython.pointer[Row]) -> object:
    size: Size = row.style_ids_size
    while size and row.style_ids[size - 1] == PLAIN_PEN:
        size -= 1
    return as_string(row.style_ids, size)


@cython.cfunc
def _load(row: cython.pointer[Row], text: str, style_ids: str) -> cython.int:
    if text or style_ids:
        _prepare(row, 0, max(len(text), len(style_ids)))
        char: cython.Py_UCS4
        for char in text:
            row.text[row.text_size] = char
            row.text_size += 1
        for char in style_ids:
            row.style_ids[row.style_ids_size] = char
            row.style_ids_size += 1
    return 0
