"""Many rows at once, and wrapping them to another width."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from itertools import pairwise, repeat
from typing import NamedTuple

from herdrmux.terminal.cells import wrap_points
from herdrmux.terminal.compiled import prefer_compiled
from herdrmux.terminal.line import WRAPPED, Line
from herdrmux.terminal.storage.palette import Palette

# Translates flags to 1 for each row that ends a line, and 0 for each that goes on in the next.
ENDS_LINE = bytes(not flags & WRAPPED for flags in range(256))


class Rows(NamedTuple):
    """The fields of `Line`, each for every row."""

    text: list[str]
    style_ids: list[str]
    flags: bytes
    palette: Palette

    @classmethod
    def of(cls, lines: Sequence[Line], palette: Palette) -> Rows:
        rows = [palette.adopt(line.text, line.style_ids, line.palette) for line in lines]
        flags = bytes(line.flags for line in lines)
        return cls([text for text, _ in rows], [style_ids for _, style_ids in rows], flags, palette)

    @classmethod
    def joined(cls, parts: Sequence[Rows], palette: Palette) -> Rows:
        text: list[str] = []
        style_ids: list[str] = []
        for part in parts:
            if part.palette is palette or not part.flags:
                text += part.text
                style_ids += part.style_ids
            else:
                adopted = palette.adopt(
                    "\n".join(part.text), "\n".join(part.style_ids), part.palette
                )
                text += adopted[0].split("\n")
                style_ids += adopted[1].split("\n")
        return cls(text, style_ids, b"".join(part.flags for part in parts), palette)

    def cut(self, start: int, end: int | None = None) -> Rows:
        return Rows(
            self.text[start:end], self.style_ids[start:end], self.flags[start:end], self.palette
        )

    def line(self, y: int) -> Line:
        return Line(self.text[y], self.style_ids[y], self.flags[y], self.palette)

    def lines(self) -> list[Line]:
        return list(map(Line, self.text, self.style_ids, self.flags, repeat(self.palette)))

    def rewrapped(self, width: int) -> Rows:
        text: list[str] = []
        style_ids: list[str] = []
        flags = bytearray()
        for start, end in line_extents(self.flags):
            cells, pen = self.text[start], self.style_ids[start]
            if end - start > 1:
                cells, pen = self._unwrapped(start, end)
            flags.append(self.flags[start] & ~WRAPPED)
            if len(cells) <= width:
                text.append(cells)
                style_ids.append(pen)
            else:
                pieces = list(pairwise((0, *wrap_points(cells, width), len(cells))))
                text += [cells[left:right] for left, right in pieces]
                style_ids += [pen[left:right] for left, right in pieces]
                flags[-1] |= WRAPPED
                flags += bytes([WRAPPED]) * (len(pieces) - 1)
            flags[-1] = flags[-1] & ~WRAPPED | self.flags[end - 1] & WRAPPED
        return Rows(text, style_ids, bytes(flags), self.palette)

    def _unwrapped(self, start: int, end: int) -> tuple[str, str]:
        text, style_ids = self.text[start:end], self.style_ids[start:end]
        sized = zip(style_ids, map(len, text), strict=True) if any(style_ids) else ()
        return "".join(text), "".join([pen[:size].ljust(size) for pen, size in sized]).rstrip(" ")


def line_extents(flags: bytes) -> Iterator[tuple[int, int]]:
    """The rows of each line, from its first to the one after its last."""
    ends, start = flags.translate(ENDS_LINE), 0
    while start < len(ends):
        end = ends.find(1, start) + 1 or len(ends)
        yield start, end
        start = end


@prefer_compiled
def count_rewrapped(text: str, flags: bytes, width: int) -> int:
    """How many rows these, joined by line breaks, would be at a width."""
    lines = text.split("\n")
    if 0 in flags.translate(ENDS_LINE):
        lines = ["".join(lines[start:end]) for start, end in line_extents(flags)]
    long = (cells for cells in lines if len(cells) > width)
    return len(lines) + sum(len(list(wrap_points(cells, width))) for cells in long)
