"""The frame of a menu or a popup."""

from typing import NamedTuple

from herdrmux.language.styles import StyleSpec, parse_style
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.style import Style
from herdrmux.view.format_draw import draw_format
from herdrmux.view.rows import Row, paste, text_row
from herdrmux.view.status import option_style

# The side; then the left end, middle and right end of the top, of a rule and of the bottom.
_LINES = {
    "single": "│┌─┐├─┤└─┘",
    "double": "║╔═╗╠═╣╚═╝",
    "heavy": "┃┏━┓┣━┫┗━┛",
    "rounded": "│╭─╮├─┤╰─╯",
    "simple": "|+-++-++-+",
    "padded": " " * 10,
    "none": " " * 10,
}


def recoloured(style: Style, flag: str | None) -> Style:
    """Of a style given as a flag, only the colours count."""
    given = None if flag is None else parse_style(flag, StyleSpec(style), style)
    return style if given is None else style._replace(fg=given.cell.fg, bg=given.cell.bg)


def flagged_style(context: FormatContext, option: str, flag: str | None) -> Style:
    """A flag replaces both of the option's colours, and leaves its attributes."""
    style = option_style(context, option)
    is_given = flag is not None and parse_style(flag) is not None
    return recoloured(Style(attrs=style.attrs), flag) if is_given else style


class Box(NamedTuple):
    lines: str
    style: Style
    title: str = ""

    def around(self, rows: list[Row | None], width: int) -> list[Row]:
        """`width` includes the sides. None is a rule across the box."""
        chars = _LINES[self.lines]
        side = text_row(chars[0], self.style)
        top, rule, bottom = (
            text_row(left + middle * (width - 2) + right, self.style)
            for left, middle, right in zip(chars[1::3], chars[2::3], chars[3::3], strict=True)
        )
        if self.title and width > 4:
            under = text_row(chars[2] * (width - 4), self.style)
            top = paste(top, 2, draw_format(self.title, width - 4, self.style, under).row)
        return [top, *(rule if row is None else side + row + side for row in rows), bottom]
