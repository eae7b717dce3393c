"""A rectangle to draw a preview on."""

from herdrmux.model.pane import Pane
from herdrmux.terminal.style import PLAIN, REVERSE, Run, Style
from herdrmux.view.rows import Row, blank, cut, paste, row_width, text_row


class Canvas:
    """What falls outside it is dropped."""

    def __init__(self, width: int, height: int) -> None:
        self.width, self.height = width, height
        self.rows = [blank(width) for _ in range(height)]

    def put(self, x: int, y: int, *rows: Row) -> None:
        for line, row in enumerate(rows, y):
            if 0 <= line < self.height and x < self.width:
                self.rows[line] = paste(self.rows[line], x, row)

    def write(self, x: int, y: int, text: str, style: Style = PLAIN) -> None:
        self.put(x, y, text_row(text, style))

    def divide(self, x: int) -> None:
        self.put(x, 0, *[text_row("│")] * self.height)

    def frame(self, x: int, y: int, width: int, height: int) -> None:
        edge = "─" * (width - 2)
        self.write(x, y, f"┌{edge}┐")
        for line in range(y + 1, y + height - 1):
            self.write(x, line, "│")
            self.write(x + width - 1, line, "│")
        self.write(x, y + height - 1, f"└{edge}┘")

    def framed(self, caption: Row) -> list[Row]:
        """The rows inside a margin and a frame: 4 cells wider and 2 taller."""
        inner = self.width + 2
        rest = inner - row_width(caption)
        return [
            [Run("┌", 1, PLAIN), *caption, Run("─" * rest + "┐", rest + 1, PLAIN)],
            *([Run("│ ", 2, PLAIN), *row, Run(" │", 2, PLAIN)] for row in self.rows),
            [Run(f"└{'─' * inner}┘", inner + 2, PLAIN)],
        ]


def glimpse(pane: Pane, width: int, height: int) -> list[Row]:
    """The part of a pane's screen around its cursor, which is shown in reverse."""
    screen = pane.screen.snapshot()
    x, y = screen.cursor or (0, 0)
    left = max(min(x - width // 3, pane.width - width), 0)
    top = max(min(y - height // 3, screen.height - height), 0)
    rows = [
        screen.line(line).runs(left, left + width)
        for line in range(top, min(top + height, screen.height))
    ]
    if screen.cursor and rows and width > 0:
        row = rows[y - top]
        cell = [
            run._replace(style=run.style._replace(attrs=run.style.attrs | REVERSE))
            for run in cut(row, x - left, x - left + 1)
        ]
        rows[y - top] = paste(row, x - left, cell)
    return rows
