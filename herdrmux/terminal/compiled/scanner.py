"""Splits text as `sequences.scanner` does, and carries out the sequences that make up most of it.

Any other sequence, and any odd spelling of these, goes to the dispatcher.
"""

import cython
from cython.cimports.herdrmux.terminal.compiled.common import (
    WRAPPED,
    Code,
    PyMem_Free,
    PyUnicode_AsUCS4Copy,
    as_string,
)
from cython.cimports.herdrmux.terminal.compiled.sgr import (
    MISSING,
    MOST_NUMBERS,
    Parameters,
    apply_sgr,
)
from cython.cimports.herdrmux.terminal.compiled.typesetter import Typesetter

from herdrmux.terminal.sequences import dispatch, sgr

Size = cython.typedef(cython.Py_ssize_t)
_ASIDE = cython.declare(object, dispatch.ASIDE)
_MAX_PARAMETERS = cython.declare(cython.int, sgr.MAX_PARAMETERS)
_MAX_PARAMETER_TEXT = cython.declare(cython.int, min(sgr.MAX_PARAMETER_TEXT, MOST_NUMBERS - 1))
_HUGE = cython.declare(cython.int, 100_000_000)  # any larger number has the same effect


@cython.final
@cython.cclass
class Scanner:
    _setter: Typesetter
    _dispatcher: object
    _steps: dict

    def __cinit__(self, screen: object, dispatcher: object):
        self._setter, self._dispatcher = Typesetter(screen), dispatcher
        self._steps = dispatcher.steps

    def scan(self, text: str) -> str:
        self._setter.load()
        codes: cython.pointer[Code] = PyUnicode_AsUCS4Copy(text)
        try:
            done: Size = self._scan(codes, len(text))
            self._setter.store()
        finally:
            PyMem_Free(codes)
            self._setter.rows.flush()
        return text[done:]

    @cython.cfunc
    def _scan(self, text: cython.pointer[Code], size: Size) -> Size:
        at: Size = 0
        while at < size:
            end: Size = at
            bits: Code = 0
            while end < size and text[end] >= 0x20 and text[end] != 0x7F:
                bits |= text[end]
                end += 1
            if end > at:
                self._setter.draw(text + at, end - at, bits < 0x80)
            elif text[at] != 0x1B:
                end += 1
                if not _control(self._setter, text[at]):
                    self._dispatch(text + at, 1)
            else:
                end += _sequence_size(text + at, size - at)
                if end == at:
                    break
                if not _sequence(self._setter, text + at, end - at):
                    self._dispatch(text + at, end - at)
            at = end
        return at

    @cython.cfunc
    def _dispatch(self, text: cython.pointer[Code], size: Size) -> cython.int:
        sequence = as_string(text, size)
        shortcut, action = self._steps.get(sequence) or self._dispatcher.step(sequence)
        if shortcut is _ASIDE:
            action()
            return 0
        self._setter.store()
        action()
        return self._setter.load()


@cython.cfunc
@cython.exceptval(check=False)
def _sequence_size(text: cython.pointer[Code], size: Size) -> Size:
    """Of the one that the text starts with. 0 if it may go on after the text's end."""
    if size < 2:
        return 0
    kind: Code = text[1]
    end: Size = 2
    if kind == ord("["):
        while end < min(size, 258) and not (_breaks(text[end]) or 0x40 <= text[end] <= 0x7E):
            end += 1
        return 0 if end == size else end + (0x40 <= text[end] <= 0x7E)
    if kind == ord("P"):
        while end + 1 < size:
            if text[end] == 0x1B and text[end + 1] == ord("\\"):
                return end + 2
            end += 2 if text[end] == 0x1B else 1
        return 0
    if kind in (ord("]"), ord("_"), ord("k"), ord("^"), ord("X")):
        while end < size and not _breaks(text[end]):
            end += 1
            if kind == ord("]") and text[end - 1] == ord("\a"):
                return end
        return 0 if end == size else end
    end = 1
    while end < min(size, 9) and 0x20 <= text[end] <= 0x2F:
        end += 1
    return 0 if end == size else end + (0x30 <= text[end] <= 0x7E)


@cython.cfunc
@cython.inline
@cython.exceptval(check=False)
def _breaks(char: Code) -> cython.bint:
    return char in (0x18, 0x1A, 0x1B)


@cython.cfunc
def _control(setter: Typesetter, char: Code) -> cython.int:
    """Whether it was carried out. So too for the functions below."""
    if char == ord("\r"):
        setter.x = 0
    elif char == ord("\n"):
        setter.advance_row(setter.eraser())
    elif char == ord("\t"):
        setter.tab()
    elif char == ord("\b"):
        if setter.x:
            setter.x -= 1
        elif setter.y and setter.rows.at(setter.y - 1).flags & WRAPPED:
            setter.x, setter.y = setter.columns - 1, setter.y - 1
    else:  # shifting in ends terminfo's sgr0, and seldom changes anything
        return char == 0x0F and not setter.screen.charset
    return True


@cython.cfunc
def _sequence(setter: Typesetter, text: cython.pointer[Code], size: Size) -> cython.int:
    parameters = cython.declare(Parameters)
    if size == 3 and text[1] == ord("(") and text[2] == ord("B"):  # and this starts xterm's
        return setter.draws_plainly and not setter.screen.charset
    if size < 3 or text[1] != ord("["):
        return False
    if not _read_parameters(text + 2, size - 3, cython.address(parameters)):
        return False
    final: Code = text[size - 1]
    if final == ord("m"):
        setter.known_pen = 0
        return apply_sgr(cython.address(setter.style), cython.address(parameters))
    index: cython.int
    for index in range(parameters.count):
        if parameters.follows_colon[index]:
            return False
    first: Size = max(parameters.numbers[0], 0)
    second: Size = parameters.numbers[1] if parameters.count > 1 else cython.cast(Size, MISSING)
    return _move(setter, final, max(first, 1), second) or _edit(setter, final, first)


@cython.cfunc
@cython.exceptval(check=False)
def _read_parameters(
    text: cython.pointer[Code], size: Size, parameters: cython.pointer[Parameters]
) -> cython.bint:
    if size > _MAX_PARAMETER_TEXT:
        return False
    count: cython.int = 0
    fields: cython.int = 0
    number: cython.int = 0
    digits: cython.int = 0
    follows_colon: cython.bint = False
    index: Size
    for index in range(size + 1):
        char: Code = text[index] if index < size else ord(";")
        if ord("0") <= char <= ord("9"):
            number = min(number * 10 + cython.cast(cython.int, char) - ord("0"), _HUGE)
            digits += 1
        elif char == ord(";") or char == ord(":"):
            parameters.numbers[count] = number if digits else cython.cast(cython.int, MISSING)
            parameters.digits[count], parameters.follows_colon[count] = digits, follows_colon
            count, fields, number, digits = count + 1, fields + (not follows_colon), 0, 0
            follows_colon = char == ord(":")
        else:
            return False
    parameters.count = count
    return fields <= _MAX_PARAMETERS


@cython.cfunc
@cython.exceptval(check=False)
def _move(setter: Typesetter, final: Code, count: Size, second: Size) -> cython.bint:
    x: Size = min(setter.x, setter.columns - 1)
    y: Size = setter.y
    if final in (ord("H"), ord("f"), ord("d")):
        x = setter.x if final == ord("d") else min(max(second, 1), setter.columns) - 1
        if setter.has_origin:
            y = min(count - 1 + setter.top, setter.bottom)
        else:
            y = min(count, setter.lines) - 1
    elif final in (ord("A"), ord("F")):
        y = max(y - count, setter.top if y >= setter.top else 0)
    elif final in (ord("B"), ord("E")):
        y = min(y + count, setter.bottom if y <= setter.bottom else setter.lines - 1)
    elif final == ord("C"):
        x = min(x + count, setter.columns - 1)
    elif final == ord("D"):
        x = max(setter.x - count, 0)
    elif final == ord("G"):
        x = min(count, setter.columns) - 1
    elif final == ord("r"):
        top: Size = min(count, setter.lines) - 1
        bottom: Size = (
            setter.lines if second == MISSING else min(max(second, 1), setter.lines)
        ) - 1
        if top >= bottom:
            return True
        setter.top, setter.bottom, x, y = top, bottom, 0, 0
    else:
        return False
    setter.x, setter.y = 0 if final in (ord("E"), ord("F")) else x, y
    return True


@cython.cfunc
def _edit(setter: Typesetter, final: Code, number: Size) -> cython.int:
    x: Size = setter.x
    y: Size = setter.y
    count: Size = max(number, 1)
    cells: Size = min(count, setter.columns - x)
    last: Size = setter.bottom if setter.top <= y <= setter.bottom else setter.lines - 1
    eraser: Code = setter.eraser()
    if final == ord("K") and (number == 1 or number == 2):
        end: Size = min(x + 1, setter.columns) if number == 1 else setter.columns
        setter.rows.blank(0, end, y, eraser)
    elif number == 0 and (final == ord("K") or (final == ord("J") and (x or y))):
        if cells:
            setter.rows.blank(x, setter.columns, y, eraser)
        if final == ord("J"):
            setter.rows.blank_rows(y + 1, setter.lines, eraser)
    elif final == ord("X") and cells:
        setter.rows.blank(x, x + cells, y, eraser)
    elif final == ord("@") and cells:
        setter.rows.open_cells(x, y, cells, eraser)
    elif final == ord("P") and cells:
        setter.rows.close_cells(x, y, cells, eraser)
    elif final == ord("L"):
        setter.rows.open_rows(y, last, count, eraser)
    elif final == ord("M"):
        setter.rows.close_rows(y, last, count, eraser)
    elif final == ord("S"):
        setter.rows.scroll(setter.top, setter.bottom, count, eraser)
    elif final == ord("T"):
        setter.rows.open_rows(setter.top, setter.bottom, count, eraser)
    else:
        return False
    return True
