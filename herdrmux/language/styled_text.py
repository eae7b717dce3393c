"""Expanded text with `#[style]` in it: its pieces, its width, and cutting it by width."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from herdrmux.language.format_syntax import find_unnested
from herdrmux.terminal.width import clusters, text_width

_HASHES = re.compile(r"(#+)(\[?)")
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
    """0 if a style is left open, as in tmux."""
    if "#" not in text:
        return text_width(_UNPRINTABLE.sub("", text))
    parts = list(_parts(text))
    if parts[-1].style == _UNCLOSED:
        return 0
    return sum(text_width(part.text) + part.hashes for part in parts)


def trim_to(text: str, limit: int) -> str:
    """Keep `limit` cells: the first ones, or the last if it is negative."""
    first, last = 0, limit
    if limit <= 0:
        last = styled_width(text)
        if (first := last + limit) <= 0:
            return text
    out, column = [], 0
    for part in _parts(text):
        for cluster, cells in clusters(part.text):
            if first <= column and column + cells <= last:
                out.append(cluster)
            column += cells
        if column >= last and limit > 0:
            break
        kept = min(column + part.hashes, last) - max(column, first)
        out.append(("#" if part.is_lone else "##") * kept)
        column += part.hashes
        if part.style != _UNCLOSED:
            out.append(part.style)
    return "".join(out)


class _Part(NamedTuple):
    """Plain text, then a run of `#`, then perhaps a style."""

    text: str
    hashes: int = 0  # how many are shown
    is_lone: bool = False
    style: str = ""


_UNCLOSED = "#["


def _parts(text: str) -> Iterator[_Part]:
    position = 0
    while match := _HASHES.search(text, position):
        count, plain = len(match[1]), _UNPRINTABLE.sub("", text[position : match.start()])
        position, style = match.end(1), ""
        if match[2] and count % 2:
            end = find_unnested(text, "]", match.end())
            style = text[position - 1 : end + 1] if end >= 0 else _UNCLOSED
            position = end + 1
        yield _Part(plain, (count + (not style)) // 2, count == 1, style)
        if style == _UNCLOSED:
            return
    yield _Part(_UNPRINTABLE.sub("", text[position:]))
