cimport cython

from herdrmux.terminal.compiled.common cimport Code
from herdrmux.terminal.compiled.screen_rows cimport ScreenRows
from herdrmux.terminal.compiled.style_table cimport PackedStyle, StyleTable

@cython.final
cdef class Typesetter:
    cdef object screen
    cdef ScreenRows rows
    cdef Py_ssize_t x, y, columns, lines, top, bottom
    cdef bint wraps, has_origin, draws_plainly
    cdef PackedStyle style
    cdef Code known_pen  # 0 once the style has changed
    cdef Code _screen_pen
    cdef object _screen_margins, _palette
    cdef StyleTable _styles
    cdef dict _joins

    cdef int load(self)
    cdef int store(self)
    cdef Code pen(self)
    cdef Code eraser(self)
    cdef int draw(self, Code* text, Py_ssize_t size, bint is_ascii)
    cdef int advance_row(self, Code eraser)
    cdef int tab(self)
    cdef int _draw_on_screen(self, Code* text, Py_ssize_t size)
    cdef int _draw_unicode(self, Code* text, Py_ssize_t size)
    cdef int _join(self, Code char, bint may_join)
    cdef int _write(self, Code* cells, Py_ssize_t size)
    cdef int _write_without_wrapping(self, Code* cells, Py_ssize_t size)
