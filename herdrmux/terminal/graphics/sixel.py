"""Sixel images, which are cropped as text and never decoded.

The data is bands, six pixels high and parted by `-`. A band is passes, one for each colour and
parted by `$`. A pass has a character for each column, and `!N` repeats one.
"""

import re
from typing import NamedTuple

BAND = 6
MOST_PIXELS = 10_000  # each way, as in tmux

_START = re.compile(r"([0-9;]*)q")
_RASTER = re.compile(r'"[0-9]*;[0-9]*;([0-9]{1,9});([0-9]{1,9})')
_FOREIGN = re.compile(r'"[0-9;]*|[^-$!#;0-9?-~"]+')
_DEFINITION = re.compile(r"#[0-9]+(?:;[0-9]*){4}")
_COLOUR = re.compile(r"#[0-9;]*")
_REPEAT = re.compile(r"!([0-9]{1,9})[?-~]")
_PIECE = re.compile(r"(#[0-9;]*)|!([0-9]{1,9})([?-~])|([?-~]+)")


class Sixel(NamedTuple):
    parameters: str
    width: int
    height: int
    data: str

    def sequence(self, left: int, top: int, width: int, height: int) -> str:
        """What draws that part of it, which may be up to a band higher than was asked for."""
        width, data = min(width, self.width - left), self.data
        first = -(-top // BAND)
        height = min(height, self.height - first * BAND)
        if width <= 0 or height <= 0:
            return ""
        if top or height < self.height:
            height -= height % BAND if first * BAND + height < self.height else 0
            bands = data.split("-")
            above = "".join(bands[:first])
            colours = _DEFINITION.findall(above) + _COLOUR.findall(above[above.rfind("#") :])
            data = "".join(colours) + "-".join(bands[first : first + -(-height // BAND)])
        if width < self.width:
            data = re.sub(r"[^-$]+", lambda found: _cut(found[0], left, left + width), data)
        return f'\x1bP{self.parameters}q"1;1;{width};{height}{data}\x1b\\'


def parse_sixel(body: str) -> Sixel | None:
    """From what lies between `ESC P` and `ESC \\`. None if it is no image, or too large a one."""
    if not (start := _START.match(body)):
        return None
    raster = _RASTER.match(body, start.end())
    data = _FOREIGN.sub("", body[start.end() :]).rstrip("-$")
    # One that gives its size is believed, if its first band agrees: measuring all is slow.
    passes = re.split("[-$]", _COLOUR.sub("", data.partition("-")[0] if raster else data))
    width = max(int(raster[1]) if raster else 0, *map(_columns, passes))
    height = max(int(raster[2]) if raster else 0, BAND * (data.count("-") + bool(data)))
    fits = 0 < width <= MOST_PIXELS and 0 < height <= MOST_PIXELS
    return Sixel(start[1], width, height, data) if fits else None


def _columns(text: str) -> int:
    plain, *rest = _REPEAT.split(text)
    return len(plain) + sum(map(int, rest[::2])) + sum(map(len, rest[1::2]))


def _cut(text: str, start: int, end: int) -> str:
    out, x = [], 0
    for colour, count, repeated, plain in _PIECE.findall(text):
        size = int(count) if count else len(plain)
        first, last = max(start - x, 0), min(end - x, size)
        if colour:
            out.append(colour)
        elif first < last:
            out.append(f"!{last - first}{repeated}" if count else plain[first:last])
        x += size
    return "".join(out)
