cimport cython

from herdrmux.terminal.compiled.common cimport Code

cdef struct PackedStyle:
    int colours[3]  # foreground, background, underline
    int attrs
    int link  # its position in the table's links

@cython.final
cdef class StyleTable:
    cdef PackedStyle* _entries
    cdef Py_ssize_t _count
    cdef Code* _slots  # a hash table of style ids, with 0 for none
    cdef size_t _mask
    cdef list _styles  # each entry as a Style, once that has been asked for
    cdef list _links
    cdef dict _link_numbers

    cdef Code pen_of(self, PackedStyle* style)
    cdef Code eraser_of(self, PackedStyle* style)
    cdef PackedStyle* entry(self, Code pen)
    cdef object style_of(self, Code pen)
    cdef int _link_number(self, str link)
    cdef Code* _slot(self, PackedStyle* style) noexcept
    cdef int _grow(self)
