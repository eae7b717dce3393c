"""How many cells a character takes, and which characters share a cell."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from herdrmux.late import LateModule

if TYPE_CHECKING:
    import wcwidth
else:
    wcwidth = LateModule("wcwidth")

ZERO_WIDTH_JOINER = "\u200d"
EMOJI_SELECTOR = "\ufe0f"
MAX_CLUSTER_BYTES = 32

_HANGUL_FILLER = "\u3164"
# Narrow in Unicode's tables, but they take a skin tone, so tmux makes them wide.
_NARROW_EMOJI = "\u261d\u26f9\u270c\u270d\U0001f3cb\U0001f3cc\U0001f574\U0001f575\U0001f590"

WIDTH_BITS, MAY_JOIN, INVISIBLE, _KNOWN = 3, 4, 8, 16
# By code point, what `kind_of` has answered, or 0. The compiled core looks here first.
KNOWN_KINDS = bytearray(0x20000)


_OVERRIDE = re.compile(r"(?:U\+([0-9a-fA-F]{1,8})|(.))=\s*\+?0*([012])")
# By character, the widths that the user has chosen. They hold in the whole process, as in tmux.
_overrides: dict[str, int] = {}
_selector_widens = True


def choose_widths(entries: Iterable[str], selector_widens: bool) -> bool:
    """Each entry is `U+270C=1` or `✌=1`; a bad one is ignored. Returns whether anything changed."""
    global _overrides, _selector_widens
    matches = filter(None, map(_OVERRIDE.fullmatch, entries))
    widths = {int(m[1], 16) if m[1] else ord(m[2]): int(m[3]) for m in matches}
    overrides = {chr(code): width for code, width in widths.items() if 0xA0 <= code < 0x110000}
    if (overrides, selector_widens) == (_overrides, _selector_widens):
        return False
    _overrides, _selector_widens = overrides, selector_widens
    char_width.cache_clear()
    KNOWN_KINDS[:] = bytes(len(KNOWN_KINDS))
    return True


@lru_cache(maxsize=8192)
def char_width(char: str) -> int:
    if char in _overrides:
        return _overrides[char]
    if char in _NARROW_EMOJI:
        return 2
    category = unicodedata.category(char)
    if category == "Cn":  # newer than this Python's tables
        return 2 if wcwidth.wcwidth(char) == 2 else 1
    if category in ("Mn", "Me", "Cc") or char == _HANGUL_FILLER:
        return 0
    if category in ("Cf", "Lo") and wcwidth.wcwidth(char) == 0:
        return 0
    return 2 if unicodedata.east_asian_width(char) in "WF" else 1


def is_invisible(char: str) -> bool:
    """Dropped on input: it neither takes a cell nor joins one."""
    return "\x7f" <= char <= "\x9f" or char == _HANGUL_FILLER


def is_accent(char: str) -> bool:
    """Joins whatever precedes it, and leaves its width alone."""
    return char_width(char) == 0 and char not in (ZERO_WIDTH_JOINER, EMOJI_SELECTOR)


def may_join(char: str) -> bool:
    return char_width(char) == 0 or _is_skin_tone(char) or _is_regional_indicator(char)


def kind_of(char: str) -> int:
    """All that the compiled core knows of a character: its width, and the bits above."""
    kind = _KNOWN | (
        INVISIBLE if is_invisible(char) else char_width(char) | MAY_JOIN * may_join(char)
    )
    if ord(char) < len(KNOWN_KINDS):
        KNOWN_KINDS[ord(char)] = kind
    return kind


def joined_width(cluster: str, width: int, char: str) -> int | None:
    """The width of `cluster`, now `width` cells, once `char` joins it; None if it stays apart."""
    if len((cluster + char).encode(errors="replace")) > MAX_CLUSTER_BYTES or char.isascii():
        return None
    if char == EMOJI_SELECTOR and _selector_widens:
        return 2
    if char_width(char) == 0 or cluster.endswith(ZERO_WIDTH_JOINER):
        return width
    if _is_skin_tone(char) and _takes_skin_tone(cluster):
        return 2
    if _is_regional_indicator(char) and len(cluster) == 1 and _is_regional_indicator(cluster):
        return 2
    return None


def clusters(text: str) -> Iterator[tuple[str, int]]:
    """Text as the cells that a terminal would make of it, each with its width."""
    cluster, width = "", 0
    for char in text:
        joined = joined_width(cluster, width, char) if cluster else None
        if joined is not None:
            cluster, width = cluster + char, joined
        elif char_width(char):
            if cluster:
                yield cluster, width
            cluster, width = char, char_width(char)
    if cluster:
        yield cluster, width


def text_width(text: str) -> int:
    if text.isascii() and text.isprintable():
        return len(text)
    return sum(width for _, width in clusters(text))


def cut_cells(text: str, start: int, end: int) -> str:
    """The cells from `start` to `end`; half of a wide character becomes a space."""
    if text.isascii():
        return text[start:end]
    kept, left = [], 0
    for cluster, width in clusters(text):
        inside = min(left + width, end) - max(left, start)
        if inside > 0:
            kept.append(cluster if inside == width else " " * inside)
        left += width
    return "".join(kept)


def _is_skin_tone(char: str) -> bool:
    return "\U0001f3fb" <= char <= "\U0001f3ff"


def _is_regional_indicator(char: str) -> bool:
    return "\U0001f1e6" <= char <= "\U0001f1ff"


def _takes_skin_tone(cluster: str) -> bool:
    base = cluster[0]
    is_emoji = (
        base in _NARROW_EMOJI or base in "\u270a\u270b" or "\U0001f385" <= base < "\U0001fb00"
    )
    return is_emoji and not any(map(_is_skin_tone, cluster))


def packed(texts: Iterable[str], separator: str, width: int) -> list[str]:
    """As many to a line as fit. One that is too long by itself stays whole."""
    lines: list[str] = []
    for text in texts:
        if lines and text_width(joined := f"{lines[-1]}{separator}{text}") <= width:
            lines[-1] = joined
        else:
            lines.append(text)
    return lines
