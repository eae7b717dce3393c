"""A mouse report, with what it landed on."""

from dataclasses import dataclass

from herdrmux.model.pane import Pane
from herdrmux.model.window import Link
from herdrmux.terminal.input.keys import Mouse


@dataclass(frozen=True)
class MouseEvent:
    """`x` and `y` are in the window. `start` is where the mouse was at the report before."""

    report: Mouse
    x: int
    y: int
    start: tuple[int, int]
    link: Link | None = None
    pane: Pane | None = None
    status_line: int | None = None
    status_range: str = ""
    slider_grip: int = 0  # the row of a scrollbar's slider that the mouse holds

    def within(self, pane: Pane) -> Mouse | None:
        """The report relative to the pane, if it is inside."""
        x, y = self.x - pane.x, self.y - pane.y
        inside = self.status_line is None and 0 <= x < pane.width and 0 <= y < pane.height
        return self.report._replace(x=x, y=y) if inside else None
