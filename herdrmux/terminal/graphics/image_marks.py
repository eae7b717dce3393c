"""The cells under an image are blanks with a mark, so they scroll and are erased as any others.

The mark is a link that leads nowhere. No program can make one, and a terminal would ignore it.
"""

from typing import NamedTuple

_START = "id=image/"


class ImageMark(NamedTuple):
    name: str
    columns: int  # of as much as was placed
    rows: int
    row: int  # of the image
    x: int  # on a screen, where the image starts; in a frame, the image's column at this run
    first_row: int = 0  # those above it did not fit
    cells: int = 0  # in a frame, how long the run was made

    @property
    def link(self) -> str:
        return f"{_START}{'/'.join(map(str, self))};"


def image_mark(link: str) -> ImageMark | None:
    if not (link.startswith(_START) and link.find(";") == len(link) - 1):
        return None
    name, *numbers = link[len(_START) : -1].split("/")
    return ImageMark(name, *map(int, numbers))
