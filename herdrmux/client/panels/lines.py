"""Lines of styled text, measured in cells."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from herdrmux.terminal.width import clusters, cut_cells, text_width

Tap = Callable[[], None]

_BULLET = re.compile(r" *[-*•●✦◆>❯›]\ufe0e? \S")
_LEAST_HANGING = 12


class Piece(NamedTuple):
    style: str  # classes, with commas between them
    text: str
    tap: Tap | None = None  # what a click on it does


Line = list[Piece]


def inert(text: str) -> str:
    return text if text.isprintable() else "".join(c if c.isprintable() else " " for c in text)


def fitted(text: str, width: int, keep_end: bool = False) -> str:
    """Exactly `width` cells."""
    text, width = inert(text), max(width, 0)
    if (have := text_width(text)) <= width:
        return text + " " * (width - have)
    if keep_end:
        return "…"[:width] + cut_cells(text, have - width + 1, have)
    return cut_cells(text, 0, width - 1) + "…" if width else ""


def line_width(line: Iterable[Piece | tuple[str, str]]) -> int:
    return sum(text_width(piece[1]) for piece in line)


def fitted_line(line: Line, width: int) -> Line:
    """Exactly `width` cells, with no control character."""
    kept, left = Line(), max(width, 0)
    for piece in line:
        text = inert(piece.text)
        if (cells := text_width(text)) > left:
            return [*kept, piece._replace(text=fitted(text, left))]
        kept.append(piece._replace(text=text))
        left -= cells
    return [*kept, Piece("", " " * left)]


def restyled(line: Line, style: str, tap: Tap | None = None) -> Line:
    """The pieces' own styles win over `style`."""
    return [Piece(f"{style},{each.style}".strip(","), each.text, tap) for each in line]


def tap_at(line: Line, x: int) -> Tap | None:
    for piece in line:
        if 0 <= x < (cells := text_width(piece.text)):
            return piece.tap
        x -= cells
    return None


@lru_cache(maxsize=1024)
def wrapped(text: str, width: int) -> Sequence[str]:
    """Between words where it can be. Each line is indented as the first, or past its bullet."""
    text, width = inert(text).rstrip(), max(width, 2)
    if text_width(text) <= width:
        return [text]
    indent = min(len(text) - len(text.lstrip()), width // 3)
    lines, used = [" " * indent], indent
    indent += 2 * (width > _LEAST_HANGING and bool(_BULLET.match(text)))
    for gap, word in re.findall(r"( *)([^ ]+)", text.lstrip()):
        cells = text_width(word)
        if used + len(gap) + cells > width >= indent + cells:
            lines, used, gap = [*lines, " " * indent], indent, ""
        whole = [(gap + word, len(gap) + cells)]
        for part, size in whole if used + len(gap) + cells <= width else clusters(gap + word):
            if used + size > width:
                lines, used = [*lines, " " * indent], indent
            lines[-1] += part
            used += size
    return lines


def paragraph(style: str, text: str, width: int) -> list[Line]:
    return [[Piece(style, line)] for line in wrapped(text, width)]


def age(seconds: float, coarse: bool = False) -> str:
    """A `coarse` age changes only once a minute."""
    for unit, size in (("d", 86400), ("h", 3600), ("m", 60)):
        if seconds >= size:
            return f"{int(seconds // size)}{unit}"
    return "<1m" if coarse else f"{max(int(seconds), 0)}s"
