"""Styles in a typed array. One becomes a `Style` only when it is asked for."""

import cython
from cython.cimports.herdrmux.terminal.compiled.common import (
    LAST_CODE,
    PLAIN_PEN,
    Code,
    PyMem_Free,
    PyUnicode_AsUCS4Copy,
    as_string,
    resized,
    zeroed,
)
from cython.cimports.herdrmux.terminal.compiled.style_table import PackedStyle
from cython.cimports.libc.string import memcmp, memcpy

from herdrmux.terminal.style import PLAIN, Style

# It differs in each process, so that no program can choose colours that collide.
_SEED = cython.declare(cython.ulonglong, hash(__name__) & 0xFFFFFFFF)
_MIXER = cython.declare(cython.ulonglong, 0x9E3779B97F4A7C15)


@cython.final
@cython.cclass
class StyleTable:
    def __cinit__(self, packed: bytes = b"", links: list | None = None):
        self._styles, self._links = [], list(links or [""])
        self._link_numbers = {link: number for number, link in enumerate(self._links)}
        self._grow()
        self.intern(PLAIN)
        style = cython.declare(PackedStyle)
        source: cython.p_char = packed
        size: cython.Py_ssize_t = cython.sizeof(PackedStyle)
        index: cython.Py_ssize_t
        for index in range(len(packed) // size):
            memcpy(cython.address(style), source + index * size, size)
            self.pen_of(cython.address(style))

    def __dealloc__(self):
        PyMem_Free(self._entries)
        PyMem_Free(self._slots)

    def __len__(self) -> int:
        return self._count

    def __getitem__(self, pen: str) -> Style:
        return self.style_of(ord(pen))

    def intern(self, style: Style) -> str:
        packed = cython.declare(PackedStyle)
        packed.colours[0], packed.colours[1], packed.colours[2], packed.attrs, link = style
        packed.link = self._link_number(link)
        return chr(self.pen_of(cython.address(packed)))

    def adopt(self, style_ids: str, source: "StyleTable") -> str:
        codes: cython.pointer[Code] = PyUnicode_AsUCS4Copy(style_ids)
        old: Code = ord("\n")
        new: Code = old
        index: cython.Py_ssize_t
        try:
            for index in range(len(style_ids)):
                if codes[index] == ord("\n"):
                    continue
                if codes[index] != old:
                    old = codes[index]
                    style: PackedStyle = source.entry(old)[0]
                    if style.link:
                        style.link = self._link_number(source._links[style.link])
                    new = self.pen_of(cython.address(style))
                codes[index] = new
            return as_string(codes, len(style_ids))
        finally:
            PyMem_Free(codes)

    def pack(self, style_ids: str) -> tuple:
        size: cython.Py_ssize_t = len(style_ids)
        codes: cython.pointer[Code] = PyUnicode_AsUCS4Copy(style_ids)
        renumbered: cython.pointer[Code] = cython.NULL
        lengths = bytearray(size)
        run_lengths: cython.p_uchar = lengths
        runs: cython.Py_ssize_t = 0
        start: cython.Py_ssize_t = 0
        used: StyleTable = StyleTable()
        links = {0: 0}
        try:
            renumbered = cython.cast(cython.pointer[Code], zeroed(self._count, cython.sizeof(Code)))
            while start < size:
                pen: Code = codes[start]
                end: cython.Py_ssize_t = start + 1
                while end < size and codes[end] == pen and end - start < 255:
                    end += 1
                if pen != ord("\n"):
                    style: PackedStyle = self.entry(pen)[0]
                    if not renumbered[pen - PLAIN_PEN]:
                        if style.link:
                            style.link = links.setdefault(style.link, len(links))
                        renumbered[pen - PLAIN_PEN] = used.pen_of(cython.address(style))
                    pen = renumbered[pen - PLAIN_PEN]
                codes[runs], run_lengths[runs] = pen, end - start
                runs, start = runs + 1, end
            run_style_ids = as_string(codes, runs)
        finally:
            PyMem_Free(codes)
            PyMem_Free(renumbered)
        table = cython.cast(cython.p_char, used._entries)[
            : used._count * cython.sizeof(PackedStyle)
        ]
        return run_style_ids, bytes(lengths[:runs]), table, [self._links[link] for link in links]

    @cython.cfunc
    def pen_of(self, style: cython.pointer[PackedStyle]) -> Code:
        slot: cython.pointer[Code] = self._slot(style)
        if not slot[0]:
            if self._count + PLAIN_PEN > LAST_CODE:
                raise ValueError("too many styles")
            if cython.cast(cython.size_t, 2 * self._count) >= self._mask:
                self._grow()
                slot = self._slot(style)
            self._styles.append(None)
            self._entries[self._count] = style[0]
            slot[0] = PLAIN_PEN + self._count
            self._count += 1
        return slot[0]

    @cython.cfunc
    def eraser_of(self, style: cython.pointer[PackedStyle]) -> Code:
        eraser: PackedStyle = self._entries[0]
        if style.colours[1] == eraser.colours[1]:
            return PLAIN_PEN
        eraser.colours[1] = style.colours[1]
        return self.pen_of(cython.address(eraser))

    @cython.cfunc
    def entry(self, pen: Code) -> cython.pointer[PackedStyle]:
        """It moves when another style is added."""
        if pen < PLAIN_PEN or pen - PLAIN_PEN >= self._count:
            raise KeyError(pen)
        return self._entries + (pen - PLAIN_PEN)

    @cython.cfunc
    def style_of(self, pen: Code) -> object:
        entry: PackedStyle = self.entry(pen)[0]
        style = self._styles[pen - PLAIN_PEN]
        if style is None:
            colours: cython.p_int = entry.colours
            fields = colours[0], colours[1], colours[2], entry.attrs, self._links[entry.link]
            style = self._styles[pen - PLAIN_PEN] = _new_tuple(Style, fields)
        return style

    @cython.cfunc
    def _link_number(self, link: str) -> cython.int:
        if link not in self._link_numbers:
            self._link_numbers[link] = len(self._links)
            self._links.append(link)
        return self._link_numbers[link]

    @cython.cfunc
    @cython.exceptval(check=False)
    def _slot(self, style: cython.pointer[PackedStyle]) -> cython.pointer[Code]:
        """Where the style is, or would go."""
        mixed: cython.ulonglong = (_SEED + style.colours[0]) * _MIXER
        mixed = ((mixed ^ (mixed >> 29)) + style.colours[1]) * _MIXER
        mixed = ((mixed ^ (mixed >> 29)) + style.colours[2]) * _MIXER
        mixed = ((mixed ^ (mixed >> 29)) + style.attrs + (style.link << 14)) * _MIXER
        index: cython.size_t = (mixed >> 32) & self._mask
        while self._slots[index] and memcmp(
            self._entries + (self._slots[index] - PLAIN_PEN), style, cython.sizeof(PackedStyle)
        ):
            index = (index + 1) & self._mask
        return self._slots + index

    @cython.cfunc
    def _grow(self) -> cython.int:
        """There are twice as many slots as there is room for entries."""
        slots: cython.size_t = max(2 * (self._mask + 1), 16)
        entries = resized(self._entries, slots // 2 * cython.sizeof(PackedStyle))
        self._entries = cython.cast(cython.pointer[PackedStyle], entries)
        table = zeroed(slots, cython.sizeof(Code))
        PyMem_Free(self._slots)
        self._slots, self._mask = cython.cast(cython.pointer[Code], table), slots - 1
        index: cython.Py_ssize_t
        for index in range(self._count):
            self._slot(self._entries + index)[0] = PLAIN_PEN + index
        return 0


_new_tuple = cython.declare(object, tuple.__new__)
