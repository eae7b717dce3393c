from herdrmux.terminal.compiled.common cimport Code

# As in a `Line`, cells beyond `text_size` are spaces, and ids beyond `style_ids_size` are plain.
cdef struct Row:
    Code* text
    Code* style_ids
    Py_ssize_t text_size, style_ids_size, room
    unsigned char flags
    bint is_dirty  # its strings are out of date
    Py_ssize_t number  # where its strings are kept

cdef class ScreenRows:
    cdef public Py_ssize_t width
    cdef readonly Py_ssize_t height
    cdef public bint keeps_history
    cdef readonly object history
    cdef Row* _storage
    cdef Row** _order
    cdef list _text, _style_ids
    cdef list _retired_text, _retired_style_ids
    cdef bytearray _retired_flags
    cdef bint _is_history_unwrapped  # and has had no row since

    cdef Row* at(self, Py_ssize_t y)
    cdef int put_cells(self, Py_ssize_t x, Py_ssize_t y, Code* cells, Py_ssize_t size, Code pen)
    cdef int blank(self, Py_ssize_t x, Py_ssize_t end, Py_ssize_t y, Code eraser)
    cdef int open_cells(self, Py_ssize_t x, Py_ssize_t y, Py_ssize_t count, Code eraser)
    cdef int close_cells(self, Py_ssize_t x, Py_ssize_t y, Py_ssize_t count, Code eraser)
    cdef int blank_rows(self, Py_ssize_t start, Py_ssize_t end, Code eraser)
    cdef int open_rows(self, Py_ssize_t y, Py_ssize_t bottom, Py_ssize_t count, Code eraser)
    cdef int close_rows(self, Py_ssize_t y, Py_ssize_t bottom, Py_ssize_t count, Code eraser)
    cdef int scroll(self, Py_ssize_t top, Py_ssize_t bottom, Py_ssize_t count, Code eraser)
    cdef int flush(self)
    cdef int _allocate(self, Py_ssize_t height)
    cdef void _free(self) noexcept
    cdef int _refresh(self, Row* row)
    cdef int _reset(self, Row* row, Code eraser)
    cdef int _rotate(self, Py_ssize_t top, Py_ssize_t bottom, Py_ssize_t count)
    cdef int _unwrap(self, Py_ssize_t y)
