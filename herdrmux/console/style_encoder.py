"""Styles and text as this terminal can show them."""

import re
from functools import lru_cache

from herdrmux.terminal import style as attr
from herdrmux.terminal.capabilities import ATTRIBUTES, TRUE_COLOUR
from herdrmux.terminal.colours import DEFAULT, INDEXED, RGB, components, is_default, to_16, to_256
from herdrmux.terminal.sequences.sgr import attribute_codes, colour_code
from herdrmux.terminal.terminfo import expand
from herdrmux.terminal.width import text_width

_OPTIONAL_ATTRIBUTES = {"sitm": attr.ITALIC, "smxx": attr.STRIKE, "Smol": attr.OVERLINE}
_ATTRIBUTES = _OPTIONAL_ATTRIBUTES | {
    "bold": attr.BOLD,
    "dim": attr.DIM,
    "smul": attr.UNDERLINE,
    "blink": attr.BLINK,
    "rev": attr.REVERSE,
    "invis": attr.HIDDEN,
}
_LINE_LETTERS = {
    **dict(zip("◆▒°±┘┐┌└┼⎺⎻─⎼⎽├┤┴┬│≤≥π≠£·", "`afgjklmnopqrstuvwxyz{|}~", strict=True)),
    **dict(zip("┛┓┏┗╋━┣┫┻┳┃╝╗╔╚╬═╠╣╩╦║╯╮╭╰", "jklmnqtuvwxjklmnqtuvwxjklm", strict=True)),
}
_LINES = re.compile(f"[{''.join(_LINE_LETTERS)}]+")
_NOT_ASCII = re.compile(r"[^\x00-\x7f]+")


class StyleEncoder:
    """`capabilities` go by terminfo's names."""

    def __init__(self, capabilities: dict[str, str], utf8: bool = True) -> None:
        self.capabilities, self.utf8 = capabilities, utf8
        self.respells = not utf8 or capabilities.get("U8") == "0"
        colours = capabilities.get("colors", "")
        self._colours = int(colours) if colours.isdecimal() else 0
        self._has_rgb = bool({"RGB", "Tc"} & set(capabilities)) or set(TRUE_COLOUR) <= set(
            capabilities
        )
        self._has_rgb &= not {"setrgbf@", "setrgbb@", "RGB@"} & set(capabilities)
        self._respelled = {
            name: capabilities.get(name, "")
            for name, usual in (ATTRIBUTES | TRUE_COLOUR).items()
            if f"{name}@" in capabilities or (capabilities.get(name) or usual) != usual
        }
        self.select = lru_cache(maxsize=4096)(self._select)

    def _select(self, fg: int, bg: int, underline: int, attrs: int) -> str:
        for name, bit in _OPTIONAL_ATTRIBUTES.items():
            attrs &= ~0 if name in self.capabilities else ~bit
        extras = self._underline_colour(underline)
        if kinds := [n for n, bit in enumerate(attr.UNDERLINES[1:], 2) if attrs & bit]:
            attrs &= ~attr.ANY_UNDERLINE
            extras += expand(self.capabilities.get("Smulx", "\x1b[4m"), kinds[0])
        if self._colours < 8 and not self._has_rgb:
            attrs |= 0 if is_default(bg) else attr.REVERSE
            fg = bg = DEFAULT
        elif self._colours < 16 and 90 <= fg <= 97:
            attrs |= attr.BOLD
        for name, bit in _ATTRIBUTES.items():
            if attrs & bit and name in self._respelled:
                attrs, extras = attrs & ~bit, extras + self._respelled[name]
        codes = ["0", *attribute_codes(attrs)]
        for colour, base, name in ((fg, 30, "setrgbf"), (bg, 40, "setrgbb")):
            if is_default(colour):
                continue
            if (colour := self._reduced(colour)) & RGB and name in self._respelled:
                extras += expand(self._respelled[name], *components(colour) or ())
            else:
                codes.append(colour_code(colour, base))
        return f"\x1b[{';'.join(codes)}m{extras}"

    def _reduced(self, colour: int) -> int:
        if INDEXED <= colour < INDEXED + 16:
            colour = to_16(colour)  # terminfo spells these as the named colours
        if self._has_rgb:
            return colour
        colour = to_256(colour) if self._colours >= 256 else to_16(colour)
        return colour - 90 if self._colours < 16 and colour >= 90 else colour

    def _underline_colour(self, colour: int) -> str:
        if is_default(colour) or "Setulc" not in self.capabilities:
            return ""
        if colour & RGB:
            return expand(self.capabilities["Setulc"], colour & ~RGB)
        return f"\x1b[58:5:{colour - 82 if 90 <= colour <= 97 else colour & ~INDEXED}m"

    def respelled(self, text: str) -> str:
        """Lines in the VT100's character set; without UTF-8, `_` for each other foreign cell."""
        text = _LINES.sub(
            lambda m: f"\x1b(0{''.join(map(_LINE_LETTERS.__getitem__, m[0]))}\x1b(B", text
        )
        return text if self.utf8 else _NOT_ASCII.sub(lambda m: "_" * text_width(m[0]), text)
