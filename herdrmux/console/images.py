"""Drawing the sixel images whose marks are in the rows."""

from typing import Any, NamedTuple

from herdrmux.terminal.graphics.image_marks import image_mark
from herdrmux.terminal.graphics.sixel import Sixel
from herdrmux.terminal.style import PLAIN

_Row = list[list[Any]]


class _Patch(NamedTuple):
    """A rectangle of an image that nothing covers, in cells."""

    name: str
    x: int
    y: int
    column: int  # of the image
    row: int
    width: int
    height: int


class Images:
    def __init__(self) -> None:
        self.kept: dict[str, Sixel] = {}
        self._cell = [0, 0]
        self._wanted: list[_Patch] = []
        self._drawn: list[_Patch] = []

    def take(self, images: dict[str, list[Any] | None], cell: list[int]) -> None:
        """None stands for one that was sent before."""
        known = self.kept | {name: Sixel(*fields) for name, fields in images.items() if fields}
        self.kept, self._cell = {name: known[name] for name in images if name in known}, cell

    def make_room(self, rows: list[_Row]) -> list[_Row]:
        """The rows with blanks where `draw` will put an image."""
        self._wanted = []
        return (
            [self._blanked(y, row, len(rows)) for y, row in enumerate(rows)] if self.kept else rows
        )

    def _blanked(self, y: int, row: _Row, height: int) -> _Row:
        runs, x = [], 0
        for text, cells, style in row:
            mark = image_mark(style[-1]) if style[-1] else None
            if mark and mark.name in self.kept:
                text = " " * cells
                # A widget may have cut the run. An image on the last row would scroll.
                if cells == mark.cells and y < height - 1:
                    self._want(_Patch(mark.name, x, y, mark.x, mark.row, cells, 1))
                else:
                    style = list(PLAIN)
            runs.append([text, cells, style])
            x += cells
        return row if runs == row else runs

    def _want(self, strip: _Patch) -> None:
        for at, above in enumerate(self._wanted):
            step = above.height
            if above._replace(y=above.y + step, row=above.row + step, height=1) == strip:
                self._wanted[at] = above._replace(height=step + 1)
                return
        self._wanted.append(strip)

    def draw(self, afresh: bool) -> str:
        """After the rows' text, which erases whatever was there."""
        had, self._drawn = [] if afresh else self._drawn, self._wanted
        if not self._wanted:
            return ""
        width, height = self._cell
        return "".join(
            f"\x1b[m\x1b[{each.y + 1};{each.x + 1}H"
            + self.kept[each.name].sequence(
                each.column * width, each.row * height, each.width * width, each.height * height
            )
            for each in self._wanted
            if each not in had
        )
