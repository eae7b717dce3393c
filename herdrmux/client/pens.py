"""A style as the control sequence that this terminal understands."""

from functools import lru_cache

from herdrmux.terminal import style as attr
from herdrmux.terminal.colours import is_default, to_16, to_256
from herdrmux.terminal.sgr import attribute_codes, colour_code


@lru_cache(maxsize=4096)
def select_style(fg: int, bg: int, underline: int, attrs: int, features: frozenset[str]) -> str:
    if "usstyle" not in features:
        underline = attr.PLAIN.underline_colour
        attrs = attrs & ~attr.ANY_UNDERLINE | (attr.UNDERLINE if attrs & attr.ANY_UNDERLINE else 0)
    codes = ["0", *attribute_codes(attrs)]
    for colour, base in ((fg, 30), (bg, 40), (underline, 50)):
        if not is_default(colour):
            if "RGB" not in features:
                colour = to_256(colour) if "256" in features else to_16(colour)
            codes.append(colour_code(colour, base))
    return f"\x1b[{';'.join(codes)}m"
