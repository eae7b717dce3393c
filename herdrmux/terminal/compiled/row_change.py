"""What to write so that one row of the terminal becomes another."""

import cython
from cython.cimports.herdrmux.terminal.compiled.common import PyUnicode_IS_ASCII

Size = cython.typedef(cython.Py_ssize_t)


def row_change(y: Size, old: list, new: list, select: object, spell: object) -> str:
    out = []
    x: Size = 0
    position: Size = -1
    old_x: Size = 0
    old_number: Size = 0
    number: Size
    for number in range(len(new)):
        run = new[number]
        cells: Size = _field(run, 1)
        before = None
        while old_number < len(old) and old_x <= x:
            before = old[old_number] if old_x == x else None
            old_x += _field(old[old_number], 1)
            old_number += 1
        text: str = _field(run, 0)
        style = _field(run, 2)
        if text is None:
            raise TypeError("a run has no text")
        if before is not run and (before is None or _field(before, 0) != text or before != run):
            skip: Size = 0 if before is None else _shared_prefix(_field(before, 0), text)
            skip = skip if skip and _field(before, 2) == style else 0
            if position != x + skip:
                out.append(f"\x1b[{y + 1};{x + skip + 1}H")
            is_last: cython.bint = number == len(new) - 1
            if is_last or select is None or _field(style, 4):
                out.append(spell(text[skip:], style, is_last))
            else:
                out.append(
                    select(_field(style, 0), _field(style, 1), _field(style, 2), _field(style, 3))
                )
                out.append(text[skip:])
            position = x + cells if PyUnicode_IS_ASCII(text) else -1
        x += cells
    return "".join(out)


@cython.cfunc
def _shared_prefix(old: str, new: str) -> Size:
    shorter: Size = min(_trimmed_length(old), _trimmed_length(new))
    x: Size
    for x in range(shorter):
        if old[x] != new[x]:
            return 0
    return shorter if shorter and PyUnicode_IS_ASCII(old) and PyUnicode_IS_ASCII(new) else 0


@cython.cfunc
def _trimmed_length(text: str) -> Size:
    length: Size = len(text)
    while length and text[length - 1] == " ":
        length -= 1
    return length


@cython.cfunc
@cython.inline
def _field(record: object, number: Size) -> object:
    """A named tuple's own indexing takes ten times as long."""
    return cython.cast(tuple, record)[number] if isinstance(record, tuple) else record[number]
