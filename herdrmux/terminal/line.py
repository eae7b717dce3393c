"""One row of a screen or of its history, as a value."""

from collections.abc import Iterator
from typing import NamedTuple

from pyte.charsets import VT100_MAP

from herdrmux.terminal.cells import TAB_FILLER, blank_cut_halves
from herdrmux.terminal.palette import Palette
from herdrmux.terminal.style import LINE_DRAWING, Run, Style

WRAPPED = 1  # the text goes on in the next row
PROMPT_START = 2  # OSC 133
OUTPUT_START = 4

_LINE_DRAWING = {code: VT100_MAP[code] for code in range(32, 127)} | {ord("_"): "_", ord("h"): "␤"}


class Line(NamedTuple):
    """`text` has a character for each cell written so far, `pens` one for each cell.

    Either may be the shorter: missing cells are spaces, missing pens are plain.
    """

    text: str
    pens: str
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
        return any(self.palette.styles[pen].attrs & attribute for pen in set(self.pens))

    def spans(self, start: int, end: int) -> Iterator[tuple[int, int, Style]]:
        """Each stretch of one style between two columns."""
        pens, styles = self.pens[start:end].ljust(end - start), self.palette.styles
        while pens:
            rest = pens.lstrip(pens[0])
            stop = end - len(rest)
            yield start, stop, styles[pens[0]]
            start, pens = stop, rest

    def runs(self, start: int, end: int) -> list[Run]:
        """The cells between two columns as they are shown, exactly `end - start` cells wide."""
        cells = self.text.ljust(end)
        if not cells.isascii() or "\t" in cells:
            cells = blank_cut_halves(blank_cut_halves(cells, start), end)
            cells = cells.replace("\t", " ").replace(TAB_FILLER, " ")
        decode = self.palette.decode
        return [
            shown(Run(decode(cells[left:right]), right - left, style))
            for left, right, style in self.spans(start, end)
        ]


def shown(run: Run) -> Run:
    """The run with its line-drawing letters replaced by what they draw."""
    if not run.style.attrs & LINE_DRAWING:
        return run
    style = run.style._replace(attrs=run.style.attrs & ~LINE_DRAWING)
    return Run(run.text.translate(_LINE_DRAWING), run.cells, style)
