"""Interning, so that a row can be two strings with one character for each cell.

A style becomes a pen id. A wide character is followed by a filler, and a cluster of several code
points becomes one code point from Unicode's unassigned planes.
"""

from __future__ import annotations

import re

from herdrmux.terminal.sgr import apply_sgr
from herdrmux.terminal.style import PLAIN, Style
from herdrmux.terminal.width import ZERO_WIDTH_JOINER, char_width, is_accent, is_invisible, may_join

# C1 controls are never drawn, and are not ASCII: `row.isascii()` rules them out at no cost.
FILLER = "\x80"
TAB_FILLER = "\x81"
FILLERS = FILLER + TAB_FILLER
# In text on its way to a row, these precede a character that may join the cell before it.
ACCENT_MARK = "\x82"
JOIN_MARK = "\x83"

# A space, so that `ljust` pads a row's text and its pens alike.
PLAIN_PEN = " "

_FIRST_CLUSTER = 0x40000
_CLUSTER = re.compile("[\U00040000-\U000dffff]")
_SURROGATES = range(0xD800, 0xE000)


class Pen(dict[str, "Pen"]):
    """An interned style. Indexed by an SGR sequence, it gives the pen after that sequence."""

    __slots__ = ("eraser", "id", "palette", "style")

    def __init__(self, palette: Palette, pen_id: str, style: Style) -> None:
        self.palette, self.id, self.style = palette, pen_id, style
        self.eraser = pen_id  # the id that erased cells get: background alone

    def __missing__(self, sequence: str) -> Pen:
        pen = self[sequence] = self.palette.pen(apply_sgr(self.style, sequence[2:-1]))
        self.palette.weight += 1
        return pen


class _CellTable(dict[int, str]):
    """A `str.translate` table from printable text to cells."""

    def __init__(self, palette: Palette) -> None:
        self._palette = palette

    def __missing__(self, code: int) -> str:
        char = chr(code)
        if char.isascii() and char != "\x7f":
            cells = char
        elif is_invisible(char):
            cells = ""
        elif may_join(char):
            cells = (ACCENT_MARK if is_accent(char) else JOIN_MARK) + char
        else:
            cells = self._palette.cells(char, char_width(char))
        self[code] = cells
        self._palette.weight += 1
        return cells


class Palette:
    """One generation of interned values. A screen starts a new one when `weight` grows large."""

    def __init__(self) -> None:
        self.weight = 0
        self.has_joiner = False  # some cluster would take the next character in
        self.styles: dict[str, Style] = {}
        self.clusters: dict[str, str] = {}
        self.cell_table = _CellTable(self)
        self._pens: dict[Style, Pen] = {}
        self._cluster_ids: dict[str, str] = {}
        self.pen(PLAIN)

    def pen(self, style: Style) -> Pen:
        pen = self._pens.get(style)
        if pen is None:
            code = ord(PLAIN_PEN) + len(self._pens)
            pen_id = chr(code if code < _SURROGATES.start else code + len(_SURROGATES))
            pen = self._pens[style] = Pen(self, pen_id, style)
            self.styles[pen_id] = style
            self.weight += 1
            pen.eraser = self.pen(Style(bg=style.bg)).id
        return pen

    def cells(self, cluster: str, width: int) -> str:
        """The `width` characters that stand for a cluster in a row."""
        if len(cluster) > 1 or _CLUSTER.match(cluster):
            if cluster not in self._cluster_ids:
                cluster_id = chr(_FIRST_CLUSTER + len(self.clusters))
                self._cluster_ids[cluster], self.clusters[cluster_id] = cluster_id, cluster
                self.weight += 1
                self.has_joiner |= cluster.endswith(ZERO_WIDTH_JOINER)
            cluster = self._cluster_ids[cluster]
        return cluster + FILLER * (width - 1)

    def decode(self, cells: str) -> str:
        """The text that cells stand for. A tab stays one tab character."""
        if cells.isascii():
            return cells
        text = cells.replace(FILLER, "").replace(TAB_FILLER, "")
        return _CLUSTER.sub(lambda match: self.clusters[match[0]], text) if self.clusters else text

    def adopt(self, text: str, pens: str, source: Palette) -> tuple[str, str]:
        """Cells and pens interned in `source`, interned here instead. Line breaks pass through."""
        if source is self:
            return text, pens
        if source.clusters and not text.isascii():
            text = _CLUSTER.sub(lambda match: self.cells(source.clusters[match[0]], 1), text)
        used = set(pens) - {"\n"}
        return text, pens.translate({ord(old): self.pen(source.styles[old]).id for old in used})
