"""Colours as small integers: 0-7 and 90-97 as in SGR, or a flagged palette index or RGB value."""

import re
from functools import lru_cache

from herdrmux.terminal.x11_colours import x11_colour

NONE = -1
DEFAULT = 8
TERMINAL = 9
INDEXED = 1 << 24
RGB = 1 << 25

_BASIC = ("black", "red", "green", "yellow", "blue", "magenta", "cyan", "white")
_NAMES = {
    NONE: "none",
    DEFAULT: "default",
    TERMINAL: "terminal",
    **dict(enumerate(_BASIC)),
    **{90 + number: f"bright{name}" for number, name in enumerate(_BASIC)},
}
_BY_NAME = {name: colour for colour, name in _NAMES.items() if colour != NONE} | {
    str(colour): colour for colour in (*range(8), *range(90, 98))
}
_SIXTEEN = (
    *(0x000000, 0x800000, 0x008000, 0x808000, 0x000080, 0x800080, 0x008080, 0xC0C0C0),
    *(0x808080, 0xFF0000, 0x00FF00, 0xFFFF00, 0x0000FF, 0xFF00FF, 0x00FFFF, 0xFFFFFF),
)
# A hexadecimal digit for each of the 256, as tmux draws them on a terminal with 16.
_BASIC_FOR_INDEXED = (
    "0123456789abcdef"
    "0444cc2644cc2264cc2226ccaaaaecaaaaae1544cc3844cc2264cc2226ccaaaaecaaaaae"
    "1154cc1154cc3384cc2226ccaaaaecaaaaae1115cc1115cc1115cc3337ccaaaaecaaaaae"
    "9999dc9999dc9999dc9999dcbbbb7caaaaae99999d99999d99999d99999d99999dbbbbbf"
    "000000888888777777ffffff"
)
_CUBE_LEVELS = (0x00, 0x5F, 0x87, 0xAF, 0xD7, 0xFF)
_CUBE_STEPS = bytes(0 if v < 48 else 1 if v < 114 else (v - 35) // 40 for v in range(256))


def rgb(red: int, green: int, blue: int) -> int:
    return RGB | red << 16 | green << 8 | blue


def is_default(colour: int) -> bool:
    return colour in (DEFAULT, TERMINAL)


def components(colour: int) -> tuple[int, int, int] | None:
    """Red, green and blue as xterm shows the colour; None for the default colours."""
    if colour == NONE or is_default(colour):
        return None
    index = colour - 82 if 90 <= colour <= 97 else colour & 0xFF
    if colour & RGB or index < 16:
        value = colour if colour & RGB else _SIXTEEN[index]
        return value >> 16 & 0xFF, value >> 8 & 0xFF, value & 0xFF
    if index >= 232:
        grey = 8 + 10 * (index - 232)
        return grey, grey, grey
    index -= 16
    return _CUBE_LEVELS[index // 36], _CUBE_LEVELS[index // 6 % 6], _CUBE_LEVELS[index % 6]


@lru_cache(maxsize=4096)
def to_256(colour: int) -> int:
    """The closest palette entry to an RGB colour; any other colour is kept."""
    if colour == NONE or not colour & RGB:
        return colour
    # Hot: a picture in true colour asks this for each of its cells.
    red, green, blue = parts = colour >> 16 & 0xFF, colour >> 8 & 0xFF, colour & 0xFF
    x, y, z = _CUBE_STEPS[red], _CUBE_STEPS[green], _CUBE_STEPS[blue]
    step = min(max((red + green + blue) // 3 - 3, 0) // 10, 23)
    in_cube, grey = (_CUBE_LEVELS[x], _CUBE_LEVELS[y], _CUBE_LEVELS[z]), (8 + 10 * step,) * 3
    is_grey = _distance(parts, grey) < _distance(parts, in_cube)
    return INDEXED | (232 + step if is_grey else 16 + 36 * x + 6 * y + z)


def _distance(a: tuple[int, ...], b: tuple[int, ...]) -> int:
    red, green, blue = a[0] - b[0], a[1] - b[1], a[2] - b[2]
    return red * red + green * green + blue * blue


def to_16(colour: int) -> int:
    """The basic colour that tmux shows in its place."""
    if colour == NONE or not colour & (RGB | INDEXED):
        return colour
    index = int(_BASIC_FOR_INDEXED[to_256(colour) & 0xFF], 16)
    return index if index < 8 else index + 82


def parse_colour(text: str) -> int | None:
    """A colour as tmux's options and styles spell it."""
    name = text.lower()
    if re.fullmatch("#[0-9a-f]{6}", name):
        return RGB | int(name[1:], 16)
    if match := re.fullmatch("colou?r([0-9]{1,9})", name):
        return INDEXED | int(match[1]) if int(match[1]) < 256 else None
    return _BY_NAME.get(name, _by_x11_name(name))


def _by_x11_name(name: str) -> int | None:
    value = x11_colour(name)
    return None if value is None else RGB | value


def colour_name(colour: int) -> str:
    if colour in _NAMES:
        return _NAMES[colour]
    return f"#{colour & 0xFFFFFF:06x}" if colour & RGB else f"colour{colour & 0xFF}"
