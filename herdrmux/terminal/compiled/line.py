"""A row's strings as spans and as runs."""

import cython
from cython.cimports.herdrmux.terminal.compiled.common import (
    FILLER,
    PLAIN_PEN,
    SPACE,
    TAB_FILLER,
    Code,
    PyMem_Free,
    PyUnicode_DATA,
    PyUnicode_KIND,
    PyUnicode_READ,
    as_string,
    is_cluster,
    is_filler,
    zeroed,
)
from cython.cimports.herdrmux.terminal.compiled.style_table import StyleTable

from herdrmux.terminal import style

Size = cython.typedef(cython.Py_ssize_t)
_LINE_DRAWING = cython.declare(cython.int, style.LINE_DRAWING)
_Run = cython.declare(object, style.Run)
_new_tuple = cython.declare(object, tuple.__new__)


def style_spans(style_ids: str, palette: object, start: Size, end: Size) -> list:
    styles: StyleTable = palette.styles
    spans = []
    while start < end:
        stop: Size = _span_end(style_ids, start, end)
        spans.append((start, stop, styles.style_of(_at(style_ids, start))))
        start = stop
    return spans


def shown_runs(text: str, style_ids: str, palette: object, start: Size, end: Size) -> list:
    styles: StyleTable = palette.styles
    runs = []
    if not 0 <= start < end:
        return runs
    # The halves of wide cells that lie across either end are blank.
    whole_start: Size = start
    whole_end: Size = end
    while is_filler(_at(text, whole_start)):
        whole_start += 1
    while is_filler(_at(text, whole_end)):
        whole_end -= 1
    codes = cython.cast(cython.pointer[Code], zeroed(end - start, cython.sizeof(Code)))
    try:
        while start < end:
            stop: Size = _span_end(style_ids, start, end)
            size: Size = 0
            has_cluster: cython.bint = False
            x: Size
            for x in range(start, stop):
                cell: Code = _at(text, x)
                if not whole_start <= x < whole_end or cell == TAB_FILLER or cell == ord("\t"):
                    cell = SPACE
                has_cluster |= is_cluster(cell)
                codes[size] = cell
                size += cell != FILLER
            shown, pen = as_string(codes, size), _at(style_ids, start)
            shown = palette.decode(shown) if has_cluster else shown
            run = _new_tuple(_Run, (shown, stop - start, styles.style_of(pen)))
            runs.append(style.shown(run) if styles.entry(pen).attrs & _LINE_DRAWING else run)
            start = stop
    finally:
        PyMem_Free(codes)
    return runs


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _at(codes: str, x: Size) -> Code:
    """Beyond their ends, text has spaces, and so do style ids."""
    if not 0 <= x < len(codes):
        return PLAIN_PEN
    return PyUnicode_READ(PyUnicode_KIND(codes), PyUnicode_DATA(codes), x)


@cython.cfunc
@cython.exceptval(check=False)
def _span_end(style_ids: str, start: Size, end: Size) -> Size:
    pen: Code = _at(style_ids, start)
    while start < end and _at(style_ids, start) == pen:
        start += 1
    return start
