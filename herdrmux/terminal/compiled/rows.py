"""Counting the rows of a block at another width, without making them."""

import cython
from cython.cimports.herdrmux.terminal.compiled.common import (
    WIDEST_CELL,
    WRAPPED,
    Code,
    PyMem_Free,
    PyUnicode_AsUCS4Copy,
    PyUnicode_DATA,
    is_filler,
)
from cython.cimports.libc.string import memchr

Size = cython.typedef(cython.Py_ssize_t)


def count_rewrapped(text: str, flags: bytes, width: Size) -> int:
    if width < 1:
        raise ValueError("a row must have a cell")
    if text.isascii():
        return _count_narrow(
            cython.cast(cython.p_char, PyUnicode_DATA(text)), len(text), flags, width
        )
    size: Size = len(text)
    codes: cython.pointer[Code] = PyUnicode_AsUCS4Copy(text)
    count: Size = 0
    at: Size = 0
    cells: Size = 0  # of the line so far, which is gathered at the start of `codes`
    y: Size
    for y in range(len(flags)):
        while at < size and codes[at] != ord("\n"):
            codes[cells] = codes[at]
            at, cells = at + 1, cells + 1
        at += 1
        if not flags[y] & WRAPPED or y == len(flags) - 1:
            count, cells = count + _count_rows(codes, cells, width), 0
    PyMem_Free(codes)
    return count


@cython.cfunc
def _count_narrow(text: cython.p_char, size: Size, flags: bytes, width: Size) -> Size:
    count: Size = 0
    at: Size = 0
    cells: Size = 0
    y: Size
    for y in range(len(flags)):
        found = cython.cast(cython.p_char, memchr(text + at, ord("\n"), size - at))
        end: Size = found - text if found else size
        at, cells = min(end + 1, size), cells + end - at
        if not flags[y] & WRAPPED or y == len(flags) - 1:
            count, cells = count + max((cells + width - 1) // width, 1), 0
    return count


@cython.cfunc
@cython.exceptval(check=False)
def _count_rows(cells: cython.pointer[Code], size: Size, width: Size) -> Size:
    """As `wrap_points` cuts them."""
    count: Size = 1
    while size > width:
        fits: Size = width
        while fits and is_filler(cells[fits]):
            fits -= 1
        if not fits:  # a cell wider than the row gets a row to itself
            fits = width
            while fits < min(size, width + WIDEST_CELL) and is_filler(cells[fits]):
                fits += 1
        cells, size = cells + fits, size - fits
        count += size > 0
    return count
