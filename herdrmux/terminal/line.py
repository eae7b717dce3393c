"""One row of a screen or of its history, as a value."""

from collections.abc import Iterator
from typing import NamedTuple

from herdrmux.terminal.cells import TAB_FILLER, blank_cut_halves
from herdrmux.terminal.compiled import prefer_compiled
from herdrmux.terminal.storage.palette import Palette
from herdrmux.terminal.style import Run, Style, shown

WRAPPED = 1  # the text goes on in the next row
PROMPT_START = 2  # OSC 133
OUTPUT_START = 4


class Line(NamedTuple):
    """`text` has a character for each cell written so far, `style_ids` one for each cell.

    Either may be the shorter: missing cells are spaces, missing style_ids are plain.
    """

    text: str
    style_ids: str
    flags: int
    palette: Palette

    @property
    def wrapped(self) -> bool:
        return bool(self.flags & WRAPPED)

    def plain(self, start: int = 0, end: int | None = None) -> str:
        return self.palette.decode(self.text[start:end])

    def decode(self, cells: str) -> str:
        """The text that some of its cells stand for."""
        return self.palette.decode(cells)

    def has_attribute(self, attribute: int) -> bool:
        return any(self.palette.styles[pen].attrs & attribute for pen in set(self.style_ids))

    def spans(self, start: int, end: int) -> Iterator[tuple[int, int, Style]]:
        """Each stretch of one style between two columns."""
        return iter(style_spans(self.style_ids, self.palette, start, end))

    def runs(self, start: int, end: int) -> list[Run]:
        """The cells between two columns as they are shown, exactly `end - start` cells wide."""
        return shown_runs(self.text, self.style_ids, self.palette, start, end)


@prefer_compiled
def style_spans(
    style_ids: str, palette: Palette, start: int, end: int
) -> list[tuple[int, int, Style]]:
    spans, style_ids = [], style_ids[start:end].ljust(end - start)
    while style_ids:
        rest = style_ids.lstrip(style_ids[0])
        stop = end - len(rest)
        spans.append((start, stop, palette.styles[style_ids[0]]))
        start, style_ids = stop, rest
    return spans


@prefer_compiled
def shown_runs(text: str, style_ids: str, palette: Palette, start: int, end: int) -> list[Run]:
    cells = text.ljust(end)
    if not cells.isascii() or "\t" in cells:
        cells = blank_cut_halves(blank_cut_halves(cells, start), end)
        cells = cells.replace("\t", " ").replace(TAB_FILLER, " ")
    return [
        shown(Run(palette.decode(cells[left:right]), right - left, style))
        for left, right, style in style_spans(style_ids, palette, start, end)
    ]
