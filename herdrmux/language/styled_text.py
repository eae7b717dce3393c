"""Expanded text with `#[style]` in it: its pieces, its width, and cutting it by width."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from herdrmux.language.format_syntax import find_unnested
from herdrmux.terminal.width import clusters, text_width

_HASHES = re.compile(r"(#+)(\[?)")
_SPELLED = re.compile(r"##|#\[(?P<style>[^\]]*)\]?|#|[^#]+")
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\ud800-\udfff]")


class StyledPiece(NamedTuple):
    text: str
    is_style: bool


def styled_pieces(text: str) -> Iterator[StyledPiece]:
    """`##` is one `#`, and controls are left out, so that no text can reach the terminal raw."""
    position = 0
    while match := _HASHES.search(text, position):
        count, before = len(match[1]), _UNPRINTABLE.sub("", text[position : match.start()])
        position = match.end()
        if match[2] and count % 2:
            yield StyledPiece(before + "#" * (count // 2), False)
            end = find_unnested(text, "]", position)
            if end < 0:
                return
            yield StyledPiece(text[position:end], True)
            position = end + 1
        else:
            yield StyledPiece(before + "#" * ((count + 1) // 2) + match[2], False)
    yield StyledPiece(_UNPRINTABLE.sub("", text[position:]), False)


def styled_width(text: str) -> int:
    return sum(text_width(piece.text) for piece in styled_pieces(text) if not piece.is_style)


def trim_to(text: str, limit: int) -> str:
    """Keep `limit` cells: the first ones, or the last if it is negative."""
    width = styled_width(text)
    if width <= abs(limit):
        return text
    first, last = (0, limit) if limit > 0 else (width + limit, width)
    out, column = [], 0
    for match in _SPELLED.finditer(text):
        if match["style"] is not None:
            if column < last or limit < 0:
                out.append(match[0])
            continue
        plain = clusters(_UNPRINTABLE.sub("", match[0]))
        for cluster, cells in [(match[0], 1)] if match[0][0] == "#" else plain:
            if first <= column and column + cells <= last:
                out.append(cluster)
            column += cells
    return "".join(out)
