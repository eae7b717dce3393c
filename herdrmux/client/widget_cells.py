"""What prompt_toolkit draws for widgets, as runs to lay over the server's rows."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import groupby

from prompt_toolkit.layout import Layout
from prompt_toolkit.layout.mouse_handlers import MouseHandlers
from prompt_toolkit.layout.screen import Screen, WritePosition
from prompt_toolkit.output.vt100 import FG_ANSI_COLORS
from prompt_toolkit.styles import BaseStyle

from herdrmux.client.covering import WidgetRow
from herdrmux.terminal import style as attr
from herdrmux.terminal.colours import DEFAULT, RGB
from herdrmux.terminal.style import Style
from herdrmux.view.rows import Row, fit, text_row
from herdrmux.wire.screen_protocol import Widget

_ATTRIBUTES = {
    "bold": attr.BOLD,
    "dim": attr.DIM,
    "italic": attr.ITALIC,
    "underline": attr.UNDERLINE,
    "reverse": attr.REVERSE,
    "strike": attr.STRIKE,
}


def lay_out(layout: Layout, widgets: Sequence[Widget], sheet: BaseStyle) -> list[WidgetRow]:
    """`layout` holds a float for each widget."""
    screen = Screen()
    width = max(widget.x + widget.width for widget in widgets)
    height = max(widget.y + widget.height for widget in widgets)
    layout.container.write_to_screen(
        screen, MouseHandlers(), WritePosition(0, 0, width, height), "", False, None
    )
    screen.draw_all_floats()
    return [
        WidgetRow(widget.x, y, _runs(screen, y, widget, sheet))
        for widget in widgets
        for y in range(widget.y, widget.y + widget.height)
    ]


def _runs(screen: Screen, y: int, widget: Widget, sheet: BaseStyle) -> Row:
    cells = (screen.data_buffer[y][x] for x in range(widget.x, widget.x + widget.width))
    row: Row = []
    for names, alike in groupby(cells, lambda cell: cell.style):
        row += text_row("".join(cell.char for cell in alike), _style(names, sheet))
    return fit(row, widget.width)


@lru_cache(maxsize=256)
def _style(names: str, sheet: BaseStyle) -> Style:
    look = sheet.get_attrs_for_style_str(names)
    attrs = sum(bit for name, bit in _ATTRIBUTES.items() if getattr(look, name))
    return Style(_colour(look.color), _colour(look.bgcolor), attrs=attrs)


def _colour(name: str | None) -> int:
    if not name or name == "default":
        return DEFAULT
    if (code := FG_ANSI_COLORS.get(name)) is None:
        return RGB | int(name, 16)
    return code if code >= 90 else DEFAULT if code == 39 else code - 30
