"""Colours as programs and terminals spell them in OSC 4, 10, 11 and 12.

tmux reads the numbers with `scanf`, so spaces, signs and trailing text pass.
"""

import re

from herdrmux.terminal.colours import RGB, rgb
from herdrmux.terminal.x11_colours import x11_colour

# By the whole text's length: what comes first, what parts the numbers, and the digits of each.
_HEXADECIMAL = {12: ("rgb:", "/", 2), 7: ("#", "", 2), 18: ("rgb:", "/", 4), 13: ("#", "", 4)}
_HEX_NUMBER = re.compile(r"[-+]?(?:0[xX][0-9a-fA-F]*|[0-9a-fA-F]+)")
_DECIMAL = re.compile(",".join([r" *([-+]?[0-9]{1,18})"] * 3))
_REAL = (
    r" *([-+]?(?:0x(?=\.?[0-9a-f])[0-9a-f]{0,9}\.?[0-9a-f]*"
    r"|(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][-+]?[0-9]+)?))"
)
_INKS = re.compile(f"cmyk:{'/'.join([_REAL] * 4)}|cmy:{'/'.join([_REAL] * 3)}")


def parse_x11_colour(text: str) -> int | None:
    if parts := _hexadecimal(text) or _decimal(text) or _inks(text):
        return rgb(*(part & 0xFF for part in parts))
    name = text.strip(" ").lower()
    value = x11_colour(name)
    return None if value is None else RGB | value


def _hexadecimal(text: str) -> list[int]:
    if len(text) not in _HEXADECIMAL:
        return []
    start, separator, digits = _HEXADECIMAL[len(text)]
    parts = []
    for before in (start, separator, separator):
        rest = text[len(before) :].lstrip(" ")
        number = _HEX_NUMBER.match(rest[:digits])
        if not text.startswith(before) or number is None:
            return []
        parts.append(int(number[0].rstrip("xX"), 16) >> 4 * (digits - 2))
        text = rest[number.end() :]
    return parts


def _decimal(text: str) -> list[int]:
    found = _DECIMAL.match(text)
    return list(map(int, found.groups())) if found else []


def _inks(text: str) -> list[int]:
    found = _INKS.match(text)
    spelled = filter(None, found.groups() if found else ())
    inks = [float.fromhex(each) if "x" in each else float(each) for each in spelled]
    if not all(0 <= ink <= 1 for ink in inks):
        return []
    return [int((1 - ink) * (1 - sum(inks[3:])) * 255) for ink in inks[:3]]
