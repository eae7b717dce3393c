"""Well-formed SGR sequences. What each code does is read from the tables of `sequences.sgr`."""

import cython
from cython.cimports.herdrmux.terminal.compiled.sgr import Parameters
from cython.cimports.herdrmux.terminal.compiled.style_table import PackedStyle

from herdrmux.terminal import colours, style
from herdrmux.terminal.sequences import sgr

_CODES = cython.declare(cython.int, 128)
_DEFAULT = cython.declare(cython.int, colours.DEFAULT)
_INDEXED = cython.declare(cython.int, colours.INDEXED)
_RGB = cython.declare(cython.int, colours.RGB)
_ANY_UNDERLINE = cython.declare(cython.int, style.ANY_UNDERLINE)
_UNDERLINES = cython.declare(cython.int[6], (0, *style.UNDERLINES))

# By code. A slot is one of a style's three colours, or -1.
_off = cython.declare(cython.int[128])
_on = cython.declare(cython.int[128])
_slot = cython.declare(cython.int[128])
_colour = cython.declare(cython.int[128])
_extended_slot = cython.declare(cython.int[128])
for _code in range(_CODES):
    _off[_code], _on[_code] = sgr.ATTRIBUTE_CHANGES.get(_code, (0, 0))
    _slot[_code], _colour[_code] = sgr.COLOUR_CHANGES.get(_code, (-1, 0))
    _extended_slot[_code] = sgr.EXTENDED_COLOURS.get(_code, -1)


@cython.cfunc
@cython.exceptval(check=False)
def apply_sgr(
    target: cython.pointer[PackedStyle], parameters: cython.pointer[Parameters]
) -> cython.bint:
    """False, with nothing changed, for an odd spelling."""
    new: PackedStyle = target[0]
    at: cython.int = 0
    while at < parameters.count:
        code: cython.int = max(parameters.numbers[at], 0)
        end: cython.int = _field_end(parameters, at)
        if code >= _CODES:
            return False
        if _extended_slot[code] >= 0:
            end = _read_colour(parameters, at, end, new.colours + _extended_slot[code])
            if not end:
                return False
        elif end > at + 1:
            kind: cython.int = parameters.numbers[at + 1]
            if code != 4 or end > at + 2 or parameters.digits[at + 1] != 1 or kind > 5:
                return False
            new.attrs = new.attrs & ~_ANY_UNDERLINE | _UNDERLINES[kind]
        elif code == 0:
            new.colours[0] = new.colours[1] = new.colours[2] = _DEFAULT
            new.attrs = 0
        elif _slot[code] >= 0:
            new.colours[_slot[code]] = _colour[code]
        else:
            new.attrs = new.attrs & ~_off[code] | _on[code]
        at = end
    target[0] = new
    return True


@cython.cfunc
@cython.exceptval(check=False)
def _field_end(parameters: cython.pointer[Parameters], at: cython.int) -> cython.int:
    at += 1
    while at < parameters.count and parameters.follows_colon[at]:
        at += 1
    return at


@cython.cfunc
@cython.exceptval(check=False)
def _read_colour(
    parameters: cython.pointer[Parameters], at: cython.int, end: cython.int, colour: cython.p_int
) -> cython.int:
    """Of the code at `at`, whose field ends at `end`. Returns where the colour ends, or 0."""
    has_colons: cython.bint = end > at + 1
    if at + 1 >= parameters.count or parameters.digits[at + 1] != 1:
        return 0
    kind: cython.int = parameters.numbers[at + 1]
    size: cython.int = 3 if kind == 2 else 1
    first: cython.int = at + 2 + (kind == 2 and end - at > 5)  # past any colour space
    if (kind != 2 and kind != 5) or first + size > (end if has_colons else parameters.count):
        return 0
    value: cython.int = 0
    for at in range(first, first + size):
        if not 0 <= parameters.numbers[at] < 256 or parameters.follows_colon[at] != has_colons:
            return 0
        value = value << 8 | parameters.numbers[at]
    colour[0] = value | (_RGB if kind == 2 else _INDEXED)
    if has_colons:
        return end
    return first + size if _field_end(parameters, first + size - 1) == first + size else 0
