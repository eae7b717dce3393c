"""How a cell looks, and a stretch of cells that look alike."""

from functools import cache
from typing import NamedTuple

from herdrmux.terminal.colours import DEFAULT

# Plain integers, not an IntFlag: they are tested for every run of every frame.
BOLD = 1 << 0
DIM = 1 << 1
UNDERLINE = 1 << 2
BLINK = 1 << 3
REVERSE = 1 << 4
HIDDEN = 1 << 5
ITALIC = 1 << 6
LINE_DRAWING = 1 << 7
STRIKE = 1 << 8
DOUBLE_UNDERLINE = 1 << 9
CURLY_UNDERLINE = 1 << 10
DOTTED_UNDERLINE = 1 << 11
DASHED_UNDERLINE = 1 << 12
OVERLINE = 1 << 13

UNDERLINES = (UNDERLINE, DOUBLE_UNDERLINE, CURLY_UNDERLINE, DOTTED_UNDERLINE, DASHED_UNDERLINE)
ANY_UNDERLINE = sum(UNDERLINES)


class Style(NamedTuple):
    fg: int = DEFAULT
    bg: int = DEFAULT
    underline_colour: int = DEFAULT
    attrs: int = 0
    link: str = ""  # OSC 8's "params;uri"


PLAIN = Style()


class Run(NamedTuple):
    text: str
    cells: int
    style: Style


def shown(run: Run) -> Run:
    """The run with its line-drawing letters replaced by what they draw."""
    if not run.style.attrs & LINE_DRAWING:
        return run
    style = run.style._replace(attrs=run.style.attrs & ~LINE_DRAWING)
    return Run(run.text.translate(_line_drawing()), run.cells, style)


@cache
def _line_drawing() -> dict[int, str]:
    from pyte.charsets import VT100_MAP  # a client has no other need of pyte

    return {code: VT100_MAP[code] for code in range(32, 127)} | {ord("_"): "_", ord("h"): "␤"}
