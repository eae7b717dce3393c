# What the compiled modules share. A cell and a pen are each one code point, as in a `Line`.

ctypedef unsigned int Code

cdef enum:
    SPACE = 0x20
    PLAIN_PEN = 0x20
    FILLER = 0x80
    TAB_FILLER = 0x81
    WIDEST_CELL = 32
    FIRST_CLUSTER = 0x40000
    LAST_CLUSTER = 0xDFFFF
    LAST_CODE = 0x10FFFF
    WRAPPED = 1

cdef extern from "Python.h":
    int PyUnicode_KIND(object text)
    bint PyUnicode_IS_ASCII(object text)
    void* PyUnicode_DATA(object text)
    Code PyUnicode_READ(int kind, void* data, Py_ssize_t index)
    object PyUnicode_FromKindAndData(int kind, const void* codes, Py_ssize_t size)
    # The caller frees it with PyMem_Free.
    Code* PyUnicode_AsUCS4Copy(object text) except NULL
    void* PyMem_Calloc(size_t count, size_t size)
    void* PyMem_Realloc(void* memory, size_t size)
    void PyMem_Free(void* memory)
    object PyErr_NoMemory()

cdef inline bint is_filler(Code cell) noexcept:
    return cell == FILLER or cell == TAB_FILLER

cdef inline bint is_cluster(Code cell) noexcept:
    return FIRST_CLUSTER <= cell <= LAST_CLUSTER

cdef inline void fill(Code* codes, Py_ssize_t start, Py_ssize_t end, Code code) noexcept:
    cdef Py_ssize_t index
    for index in range(start, end):
        codes[index] = code

cdef inline object as_string(const Code* codes, Py_ssize_t size):
    return PyUnicode_FromKindAndData(4, codes, size) if size else ""

cdef inline void* zeroed(size_t count, size_t size) except NULL:
    cdef void* memory = PyMem_Calloc(count + 1, size)
    if not memory:
        PyErr_NoMemory()
    return memory

cdef inline void* resized(void* memory, size_t size) except NULL:
    memory = PyMem_Realloc(memory, size + 1)
    if not memory:
        PyErr_NoMemory()
    return memory
