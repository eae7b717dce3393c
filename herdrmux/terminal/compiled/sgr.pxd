from herdrmux.terminal.compiled.style_table cimport PackedStyle

cdef enum:
    MOST_NUMBERS = 64
    MISSING = -1

cdef struct Parameters:
    int count
    int numbers[MOST_NUMBERS]
    bint follows_colon[MOST_NUMBERS]
    unsigned char digits[MOST_NUMBERS]

cdef bint apply_sgr(PackedStyle* style, Parameters* parameters) noexcept
