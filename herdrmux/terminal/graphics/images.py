"""Putting an image on a screen."""

from __future__ import annotations

from typing import TYPE_CHECKING
from zlib import crc32

from herdrmux.terminal.graphics.image_marks import ImageMark
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.style import Style

if TYPE_CHECKING:
    from herdrmux.terminal.graphics.sixel import Sixel

MOST_IMAGES = 20
MOST_IMAGE_BYTES = 4 << 20
_COLOURS = 1024


def place_image(screen: Screen, image: Sixel) -> None:
    """As in tmux, a tall one loses its top, and the cursor goes to the start of the next row."""
    grid, cursor, settings = screen.grid, screen.cursor, screen.settings
    columns = -(-image.width // settings.cell_width)
    rows = -(-image.height // settings.cell_height)
    shown, end = min(rows, screen.lines - 1), min(cursor.x + columns, screen.columns)
    if not shown or cursor.x >= end:
        return
    if (overflow := cursor.y + shown + 1 - screen.lines) > 0:
        grid.scroll_up(0, screen.lines - 1, overflow, screen.pen.eraser)
        cursor.y -= overflow
    name = _keep(screen.images, image)
    for y, row in enumerate(range(rows - shown, rows), cursor.y):
        mark = ImageMark(name, end - cursor.x, shown, row, cursor.x, first_row=rows - shown)
        grid.erase(cursor.x, end, y, grid.palette.pen(Style(link=mark.link)).id)
    cursor.x, cursor.y = 0, cursor.y + shown


def _keep(images: dict[str, Sixel], image: Sixel) -> str:
    """The name follows from the data, since marks outlive a server and its images do not."""
    name = f"{crc32(image.data.encode()):x}-{len(image.data)}-{image.width}x{image.height}"
    images.pop(name, None)
    images[name] = image
    while len(images) > MOST_IMAGES or (
        len(images) > 1 and sum(len(each.data) for each in images.values()) > MOST_IMAGE_BYTES
    ):
        del images[next(iter(images))]
    return name


def graphics_attributes(item: int, action: int = 0, value: int = 0, *_: int) -> str:
    """XTSMGRAPHICS. Like tmux, it tells only the number of colours."""
    is_known = item == 1 and action in (1, 2, 4)
    return f"\x1b[?1;0;{_COLOURS}S" if is_known else f"\x1b[?{item};3;{value}S"
