"""Interning, so that a row can be two strings with one character for each cell.

A style becomes a pen id. A wide character is followed by a filler, and a cluster of several code
points becomes one code point from Unicode's unassigned planes.
"""

from __future__ import annotations

import re
from functools import cached_property

from herdrmux.terminal.cells import FILLER, TAB_FILLER
from herdrmux.terminal.sequences.sgr import apply_sgr
from herdrmux.terminal.storage.style_table import StyleTable
from herdrmux.terminal.style import Style
from herdrmux.terminal.width import (
    ZERO_WIDTH_JOINER,
    char_width,
    is_accent,
    is_invisible,
    joined_width,
    may_join,
)

# In text on its way to a row, these precede a character that may join the cell before it.
ACCENT_MARK = "\x82"
JOIN_MARK = "\x83"

_FIRST_CLUSTER = 0x40000
_CLUSTER = re.compile("[\U00040000-\U000dffff]")
_FEW_CLUSTERS = 16  # looking for each is then quicker than looking at every cell


class Pen(dict[str, "Pen"]):
    """An interned style. Indexed by an SGR sequence, it gives the pen after that sequence."""

    __slots__ = ("eraser", "id", "palette", "style")

    def __init__(self, palette: Palette, style: Style) -> None:
        self.palette, self.id, self.style = palette, palette.styles.intern(style), style
        self.eraser = palette.styles.intern(Style(bg=style.bg))  # the id that erased cells get

    def __missing__(self, sequence: str) -> Pen:
        pen = self[sequence] = self.palette.pen(apply_sgr(self.style, sequence[2:-1]))
        self.palette.cached += 1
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
        self._palette.cached += 1
        return cells


class Palette:
    """One generation of interned values. A screen starts a new one when `weight` grows large."""

    def __init__(
        self, styles: StyleTable | None = None, clusters: dict[str, str] | None = None
    ) -> None:
        self.styles = StyleTable() if styles is None else styles
        self.clusters = clusters or {}
        self.has_joiner = False  # some cluster would take the next character in
        self.cached = 0  # how many answers its style ids and its cell table hold
        self._style_ids: dict[Style, Pen] = {}
        self._cluster_ids = {cluster: cell for cell, cluster in self.clusters.items()}
        self._next_cluster = max(map(ord, self.clusters), default=_FIRST_CLUSTER - 1) + 1

    @property
    def weight(self) -> int:
        return len(self.styles) + len(self.clusters) + self.cached

    @cached_property
    def cell_table(self) -> _CellTable:
        return _CellTable(self)

    def pen(self, style: Style) -> Pen:
        pen = self._style_ids.get(style)
        if pen is None:
            pen = self._style_ids[style] = Pen(self, style)
        return pen

    def cells(self, cluster: str, width: int) -> str:
        """The `width` characters that stand for a cluster in a row."""
        if len(cluster) > 1 or _CLUSTER.match(cluster):
            if cluster not in self._cluster_ids:
                cluster_id = chr(self._next_cluster)
                self._next_cluster += 1
                self._cluster_ids[cluster], self.clusters[cluster_id] = cluster_id, cluster
                self.has_joiner |= cluster.endswith(ZERO_WIDTH_JOINER)
            cluster = self._cluster_ids[cluster]
        return cluster + FILLER * (width - 1)

    def joined(self, cell: str, width: int, char: str) -> tuple[str, int]:
        """A cell and its width once a character has joined it; a width of 0 if it stays apart."""
        cluster = self.decode(cell)
        new_width = joined_width(cluster, width, char)
        return (cell, 0) if new_width is None else (self.cells(cluster + char, 1), new_width)

    def clusters_in(self, cells: str) -> dict[str, str]:
        if cells.isascii():
            return {}
        is_few = len(self.clusters) <= _FEW_CLUSTERS
        used = [c for c in self.clusters if c in cells] if is_few else _CLUSTER.findall(cells)
        return {cell: self.clusters[cell] for cell in used}

    def decode(self, cells: str) -> str:
        """The text that cells stand for. A tab stays one tab character."""
        if cells.isascii():
            return cells
        text = cells.replace(FILLER, "").replace(TAB_FILLER, "")
        return _CLUSTER.sub(lambda match: self.clusters[match[0]], text) if self.clusters else text

    def adopt(self, text: str, style_ids: str, source: Palette) -> tuple[str, str]:
        """Cells and style ids interned in `source`, interned here. Line breaks pass through."""
        if source is self:
            return text, style_ids
        if source.clusters and not text.isascii():
            text = _CLUSTER.sub(lambda match: self.cells(source.clusters[match[0]], 1), text)
        return text, self.styles.adopt(style_ids, source.styles)

    def retire(self) -> None:
        """Nothing more will be drawn with it. With no cycles, it goes when its last row does."""
        for pen in self._style_ids.values():
            pen.clear()
        self._style_ids.clear()
        vars(self).pop("cell_table", None)
