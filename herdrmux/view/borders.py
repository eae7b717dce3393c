"""Everything in a window's area that is not a pane: borders, their text, and what lies beyond."""

from itertools import groupby

from herdrmux.model.pane import Pane
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.window import Window
from herdrmux.terminal.style import REVERSE, Run, Style
from herdrmux.terminal.width import text_width
from herdrmux.view.badges import add_border_badges
from herdrmux.view.format_draw import draw_format
from herdrmux.view.rows import Row, paste
from herdrmux.view.status import option_style

Point = tuple[int, int]

# A border cell's shape, by which of its left, right, upper and lower neighbours are borders too.
_SHAPES = ("0011", "1100", "0101", "1001", "0110", "1010", "1101", "1110", "0111", "1011", "1111")
LINE_SETS = {
    "single": "│─┌┐└┘┬┴├┤┼·",
    "double": "║═╔╗╚╝╦╩╠╣╬·",
    "heavy": "┃━┏┓┗┛┳┻┣┫╋·",
    "simple": "|-+++++++++.",
    "spaces": "            ",
}


def draw_borders(context: FormatContext, window: Window, width: int, height: int) -> list[Row]:
    """Rows that cover the window and at least `width` by `height`, blank where the panes go."""
    rows = _Borders(context, window).rows(max(width, window.width), max(height, window.height))
    add_border_badges(context, window, rows)
    return rows


class _Borders:
    def __init__(self, context: FormatContext, window: Window) -> None:
        self._context, self._window = context, window
        self._current = context.client.active_pane(window) if context.client else window.active
        self._edge = window.layout.status_edge
        self._kind = window.options.text("pane-border-lines")
        self._lines = LINE_SETS.get(self._kind, LINE_SETS["single"])
        self._indicators = window.options.text("pane-border-indicators")
        self._styles: dict[tuple[Pane, bool], Style] = {}

        # Each border cell belongs to the first pane that touches it, counting from the active one.
        panes = window.visible_panes
        first = panes.index(self._current)
        self._owners: dict[Point, Pane] = {}
        claims = {pane: self._claim(pane) for pane in panes[first:] + panes[:first]}
        for cells in (claims, {pane: self._outline(pane) for pane in claims}):
            for pane, points in cells.items():
                self._owners = dict.fromkeys(points, pane) | self._owners
        marked = context.world.marked_pane
        self._active, self._marked = (
            claims[self._current],
            claims.get(marked, set()) if marked else set(),
        )

    def _outline(self, pane: Pane) -> set[Point]:
        left, right = pane.left_edge - 1, pane.right_edge
        top, bottom = pane.y - 1, pane.y + pane.height
        points = [(x, y) for x in (left, right) for y in range(top, bottom + 1)]
        points += [(x, y) for y in (top, bottom) for x in range(left, right + 1)]
        return {(x, y) for x, y in points if x >= 0 and y >= 0}

    def _claim(self, pane: Pane) -> set[Point]:
        """Its outline; but of the one border between two panes, each gets its own half."""
        outline, panes = self._outline(pane), self._window.visible_panes
        if len(panes) != 2 or self._indicators not in ("colour", "both"):
            return outline
        if panes[0].left_edge != panes[1].left_edge:
            shared = max(each.left_edge for each in panes) - 1
            # Where it meets the row of titles, the left pane keeps the corner.
            rows = (
                range(pane.y, pane.y + pane.height)
                if pane.left_edge == 0
                else range(self._window.height)
            )
            theirs = {(shared, y) for y in rows if (y <= pane.height // 2) != (pane.left_edge == 0)}
            return outline - theirs
        if self._edge != "off" or pane.right_edge - pane.left_edge > pane.width:
            return outline
        return {(x, y) for x, y in outline if (x <= pane.width // 2) == (pane.y == 0)}

    def rows(self, width: int, height: int) -> list[Row]:
        window = self._window
        fill = window.options.text("fill-character")
        outside = (
            (fill if text_width(fill) == 1 else self._lines[-1]),
            self._style(self._current, False),
        )
        cells: dict[int, dict[int, tuple[str, Style]]] = {y: {} for y in range(height)}
        for x, y in self._owners:
            if x < width and y < height:
                cells[y][x] = self._cell(x, y)
        rows = [self._row(cells[y], width, outside) for y in range(height)]
        if self._edge != "off":
            for pane in window.visible_panes:
                self._add_title(rows, pane)
        return rows

    def _row(self, cells: dict[int, tuple[str, Style]], width: int, rest: tuple[str, Style]) -> Row:
        """Where a pane will go, it does not matter what is drawn."""
        row, x = [], 0
        for (start, style), group in groupby(
            enumerate(sorted(cells.items())), lambda item: (item[1][0] - item[0], item[1][1][1])
        ):
            numbered = list(group)
            left, text = start + numbered[0][0], "".join(char for _, (_, (char, _)) in numbered)
            row += [Run(rest[0] * (left - x), left - x, rest[1])] if left > x else []
            row.append(Run(text, len(text), style))
            x = left + len(text)
        return row + ([Run(rest[0] * (width - x), width - x, rest[1])] if width > x else [])

    def _cell(self, x: int, y: int) -> tuple[str, Style]:
        window, owner = self._window, self._owners[x, y]
        if x == window.width or y == window.height:
            return self._line(x, y), self._style(self._current, False)
        style = self._style(owner, (x, y) in self._active)
        if (x, y) in self._marked:
            style = style._replace(attrs=style.attrs ^ REVERSE)
        return self._arrow(x, y) or self._line(x, y), style

    def _line(self, x: int, y: int) -> str:
        window = self._window
        if self._kind == "number":
            return (
                str(self._owners[x, y].index % 10)
                if x < window.width and y < window.height
                else "*"
            )
        at_top, at_bottom = y == 0, y == window.height - 1 and self._edge == "bottom"
        neighbours = (
            x == 0 or (x - 1, y) in self._owners,
            (x + 1, y) in self._owners,
            self._edge != "top" if at_top else (x, y - 1) in self._owners,
            not at_bottom and ((x, y + 1) in self._owners or y + 1 == window.height),
        )
        shape = "".join("01"[present] for present in neighbours)
        return self._lines[_SHAPES.index(shape) if shape in _SHAPES else -1]

    def _arrow(self, x: int, y: int) -> str:
        pane = self._current
        if self._indicators not in ("arrows", "both") or (x, y) not in self._active:
            return ""
        arrows = {
            (pane.left_edge - 1, pane.y + 1): "→",
            (pane.right_edge, pane.y + 1): "←",
            (pane.x + 1, pane.y - 1): "↓",
            (pane.x + 1, pane.y + pane.height): "↑",
        }
        is_corner = x in (pane.left_edge - 1, pane.right_edge) and not 0 <= y - pane.y < pane.height
        return "" if is_corner else arrows.get((x, y), "")

    def _about(self, pane: Pane) -> FormatContext:
        return self._context.at(Target(self._context.session, self._context.link, pane))

    def _style(self, pane: Pane, active: bool) -> Style:
        if (pane, active) not in self._styles:
            name = "pane-active-border-style" if active else "pane-border-style"
            self._styles[pane, active] = option_style(self._about(pane), name)
        return self._styles[pane, active]

    def _add_title(self, rows: list[Row], pane: Pane) -> None:
        y = pane.y - 1 if self._edge == "top" else pane.y + pane.height
        x, width = pane.x + 2, pane.right_edge - pane.x - 2
        if pane.width < 4 or not 0 <= y < len(rows):
            return
        style = self._style(pane, pane is self._current)
        number = str(pane.index % 10) if self._kind == "number" else ""
        line = "".join(number or self._line(at, y) for at in range(x, x + width))
        under = [Run(line, width, style)]
        text = self._about(pane).expand(pane.options.text("pane-border-format"), with_time=True)
        rows[y] = paste(rows[y], x, draw_format(text, width, style, under).row)
