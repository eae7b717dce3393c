"""Digits five cells high, for the clock and for pane numbers."""

import re
from collections.abc import Iterator

HEIGHT = 5
ADVANCE = 6  # a glyph and the gap after it

_CHARACTERS = "0123456789:APM"
_GLYPHS = """
##### ....# ##### ##### #...# ##### ##### ##### ##### ##### ..... ##### ##### #...#
#...# ....# ....# ....# #...# #.... #.... ....# #...# #...# ..#.. #...# #...# ##.##
#...# ....# ##### ##### ##### ##### ##### ....# ##### ##### ..... ##### ##### #.#.#
#...# ....# #.... ....# ....# ....# #...# ....# #...# ....# ..#.. #...# #.... #...#
##### ....# ##### ##### ....# ##### ##### ....# ##### ##### ..... #...# #.... #...#
"""
_ROWS = [dict(zip(_CHARACTERS, row.split(), strict=True)) for row in _GLYPHS.strip().split("\n")]


def strokes(text: str) -> Iterator[tuple[int, int, int]]:
    """The column, row and length of each stretch of filled cells."""
    for y, glyphs in enumerate(_ROWS):
        row = "".join(glyphs.get(char, "").ljust(ADVANCE) for char in text)
        for stroke in re.finditer("#+", row):
            yield stroke.start(), y, len(stroke[0])
