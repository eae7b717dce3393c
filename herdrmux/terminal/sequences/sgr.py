"""SGR sequences to styles, and back."""

from collections.abc import Iterator

from herdrmux.terminal import style as attr
from herdrmux.terminal.colours import DEFAULT, INDEXED, RGB, is_default, rgb
from herdrmux.terminal.style import Style

MAX_PARAMETERS = 23
MAX_PARAMETER_TEXT = 63

_CODES = {
    attr.BOLD: "1",
    attr.DIM: "2",
    attr.ITALIC: "3",
    attr.UNDERLINE: "4",
    attr.BLINK: "5",
    attr.REVERSE: "7",
    attr.HIDDEN: "8",
    attr.STRIKE: "9",
    attr.DOUBLE_UNDERLINE: "4:2",
    attr.CURLY_UNDERLINE: "4:3",
    attr.DOTTED_UNDERLINE: "4:4",
    attr.DASHED_UNDERLINE: "4:5",
    attr.OVERLINE: "53",
}
# code: (attributes turned off, attributes turned on)
ATTRIBUTE_CHANGES = {
    **{int(code): (0, bit) for bit, code in _CODES.items() if code.isdigit()},
    4: (attr.ANY_UNDERLINE, attr.UNDERLINE),
    6: (0, attr.BLINK),
    21: (attr.ANY_UNDERLINE, attr.DOUBLE_UNDERLINE),
    22: (attr.BOLD | attr.DIM, 0),
    23: (attr.ITALIC, 0),
    24: (attr.ANY_UNDERLINE, 0),
    25: (attr.BLINK, 0),
    27: (attr.REVERSE, 0),
    28: (attr.HIDDEN, 0),
    29: (attr.STRIKE, 0),
    55: (attr.OVERLINE, 0),
}
# code: (which of fg, bg and underline colour; the colour)
COLOUR_CHANGES = {
    **{30 + n: (0, n) for n in range(8)},
    **{40 + n: (1, n) for n in range(8)},
    **{90 + n: (0, 90 + n) for n in range(8)},
    **{100 + n: (1, 90 + n) for n in range(8)},
    39: (0, DEFAULT),
    49: (1, DEFAULT),
    59: (2, DEFAULT),
}
EXTENDED_COLOURS = {38: 0, 48: 1, 58: 2}


def apply_sgr(style: Style, parameters: str) -> Style:
    """The style after `CSI parameters m`. Parameters hold only digits, colons and semicolons."""
    fields = parameters.split(";")
    if len(fields) > MAX_PARAMETERS or len(parameters) > MAX_PARAMETER_TEXT:
        return style
    colours, attrs = [style.fg, style.bg, style.underline_colour], style.attrs
    remaining = iter(fields)
    for field in remaining:
        head, colon, tail = field.partition(":")
        code = int(head or 0)
        if code in EXTENDED_COLOURS:
            colour = _colon_colour(tail.split(":")) if colon else _read_colour(remaining)
            if colour is not None:
                colours[EXTENDED_COLOURS[code]] = colour
        elif colon:
            if code == 4 and tail in ("0", "1", "2", "3", "4", "5"):
                attrs = attrs & ~attr.ANY_UNDERLINE | (0, *attr.UNDERLINES)[int(tail)]
        elif code == 0:
            colours, attrs = [DEFAULT] * 3, 0
        elif code in ATTRIBUTE_CHANGES:
            off, on = ATTRIBUTE_CHANGES[code]
            attrs = attrs & ~off | on
        elif code in COLOUR_CHANGES:
            slot, colours[slot] = COLOUR_CHANGES[code]
    return Style(colours[0], colours[1], colours[2], attrs, style.link)


def _colon_colour(fields: list[str]) -> int | None:
    if fields[0] == "2" and len(fields) > 4:
        del fields[1]  # the colour space
    return _read_colour(iter(fields))


def _read_colour(fields: Iterator[str]) -> int | None:
    kind = next(fields, "")
    if kind not in ("2", "5"):
        return None
    values = [next(fields, "") for _ in range(3 if kind == "2" else 1)]
    if not all(value.isdigit() and int(value) < 256 for value in values):
        return None if kind == "2" else DEFAULT
    return rgb(*map(int, values)) if kind == "2" else INDEXED | int(values[0])


def attribute_codes(attrs: int) -> list[str]:
    return [code for bit, code in _CODES.items() if attrs & bit]


def colour_code(colour: int, base: int) -> str:
    """SGR parameters for a foreground (base 30), background (40) or underline (50) colour."""
    if is_default(colour):
        return str(base + 9)
    if colour & RGB:
        return f"{base + 8};2;{colour >> 16 & 0xFF};{colour >> 8 & 0xFF};{colour & 0xFF}"
    if colour & INDEXED:
        return f"{base + 8};5;{colour & 0xFF}"
    if base == 50:
        return f"58;5;{colour if colour < 8 else colour - 82}"
    return str(base + colour if colour < 8 else base + colour - 30)
