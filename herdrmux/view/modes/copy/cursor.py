"""The cursor, with the view that scrolls after it and the selection that it drags along."""

from collections.abc import Callable

from herdrmux.view.modes.copy import motions
from herdrmux.view.modes.copy.document import BLANKS, Document, Point
from herdrmux.view.modes.copy.selection import End, Grain, Selection

UP, DOWN = -1, 1


class Cursor:
    """`top` is the first row in view."""

    def __init__(self, document: Document, point: Point, is_vi: Callable[[], bool]) -> None:
        self.document, self._is_vi = document, is_vi
        self.y, self.x = point
        self.top = min(self.y, document.history_size)
        self.selection: Selection | None = None
        self.rectangle = False
        self.grain = Grain()
        # After select-line or select-word, moving up and down keeps to that edge of the rows.
        self.edge: End | None = None
        # The column that moving up and down aims for, and the length of the row it was in.
        self._goal = self._goal_row_length = 0

    @property
    def point(self) -> Point:
        return Point(self.y, self.x)

    @property
    def state(self) -> tuple[int, ...]:
        """All that decides where a motion leads."""
        return self.top, self.y, self.x, self._goal, self._goal_row_length

    @property
    def vi(self) -> bool:
        return self._is_vi()

    @property
    def scroll_position(self) -> int:
        return self.document.history_size - self.top

    @property
    def moves_freely(self) -> bool:
        """A rectangle's corner may lie beyond the text."""
        return self.rectangle and self.selection is not None

    def put(self, point: Point, by_grain: bool = True) -> None:
        """To a point that is in view."""
        self.y, self.x = point
        if self.selection is not None:
            self.selection.follow(self.document, point, self.grain if by_grain else None, self.vi)

    def put_in_view(self, x: int, row: int) -> None:
        self.put(Point(self.top + row, x))

    def move(self, point: Point, by_grain: bool = True) -> None:
        """Scrolling no more than it takes."""
        top = min(max(self.top, point.y - self.document.height + 1), point.y)
        if top != self.top:
            direction = UP if top < self.top else DOWN
            self.step(direction, scroll=True)
            self.top = top
        self.put(point, by_grain)

    def leap(self, point: Point) -> None:
        """A point that is out of view comes in three quarters of the way down."""
        height = self.document.height
        if not self.top <= point.y < self.top + height:
            top = 0 if point.y < height else point.y - height + max(height // 4, 1)
            self.top = min(top, self.document.history_size)
        self.put(point)

    def put_on_top(self, point: Point) -> None:
        self.top = min(point.y, self.document.history_size)
        self.put(point)

    def scroll_to(self, top: int) -> None:
        """The cursor stays where it is on the screen."""
        top = min(max(top, 0), self.document.history_size)
        if top != self.top:
            y, self.top = self.y + top - self.top, top
            self.put(Point(y, self.x))

    def align(self, row: int) -> None:
        """Scroll the cursor's row to this row of the view, if it can get there."""
        if 0 <= self.y - row <= self.document.history_size:
            self.top = self.y - row
        self.put(self.point)

    def step(self, direction: int, scroll: bool = False) -> None:
        """One row up or down, by moving the cursor or by scrolling the text under it."""
        keeps_goal = not self.moves_freely
        if keeps_goal:
            self._note_goal()
        self._turn_at_anchor(direction)
        self.x = self._goal if keeps_goal else self.x
        if scroll or not 0 <= self.y + direction - self.top < self.document.height:
            self.scroll_to(self.top + direction)
        else:
            self.put(Point(self.y + direction, self.x))
        if keeps_goal and self._belongs_at_end():
            self.put(Point(self.y, self.document.length(self.y)))
        if self.edge is not None:
            end = self.document.width if self.rectangle else self.document.length(self.y)
            self.put(Point(self.y, end if self.edge == "end" else 0))

    def page(self, direction: int, half: bool = False) -> None:
        height = self.document.height
        self.scroll_by(direction * (1 if height <= 2 else height // 2 if half else height - 2))

    def scroll_by(self, rows: int) -> None:
        """Where the view cannot go that far, the cursor moves within it too."""
        self._note_goal()
        row, wanted = self.y - self.top, self.top + rows
        self.top = min(max(wanted, 0), self.document.history_size)
        if self.top != wanted:
            row = min(max(row + rows, 0), self.document.height - 1)
        self.y, self.x = self.top + row, self._goal
        if not self.moves_freely and self._belongs_at_end():
            self.move(motions.line_end(self.document, self.point))
        self.put(self.point)

    def to_extreme(self, direction: int) -> None:
        document, last = self.document, self.document.last_row
        self._turn_at_anchor(direction)
        self.put_on_top(Point(0, 0) if direction == UP else Point(last, document.length(last)))

    def _note_goal(self) -> None:
        length = self.document.length(self.y)
        if self.x != length:
            self._goal, self._goal_row_length = self.x, length

    def _belongs_at_end(self) -> bool:
        length = self.document.length(self.y)
        return self.x > length or (self.x >= self._goal_row_length and self.x != length)

    def _turn_at_anchor(self, direction: int) -> None:
        """A selection of whole rows that passes its first row goes on from its other end."""
        selection = self.selection
        if selection is not None and self.edge == ("end" if direction == UP else "start"):
            anchor = selection.start if direction == UP else selection.end
            if self.y == anchor.y:
                self.swap_ends()

    def swap_ends(self) -> None:
        selection = self.selection
        if selection is None:
            return
        if self.edge is not None:
            self.edge = "start" if self.edge == "end" else "end"
        selection.moving = "start" if selection.moving == "end" else "end"
        point = selection.start if selection.moving == "start" else selection.end
        self.top = min(max(self.top, point.y - self.document.height + 1), point.y)
        self.put(point, by_grain=False)

    def anchor(self) -> None:
        """Start a selection here, of the grain in force."""
        self.selection = Selection(self.point, self.point)
        self.put(self.point)

    def begin_selection(self) -> None:
        self.stop_selection()
        self.anchor()

    def stop_selection(self) -> None:
        self.edge, self.grain.unit = None, "char"
        if self.selection is not None:
            self.selection.moving = None

    def clear_selection(self) -> None:
        self.stop_selection()
        self.selection = None
        self.x = min(self.x, self.document.length(self.y))

    def set_rectangle(self, on: bool) -> None:
        self.edge, self.rectangle = None, on
        self.put(Point(self.y, min(self.x, self.document.length(self.y))))

    def to_line_end(self) -> None:
        self.move(motions.line_end(self.document, self.point, self.moves_freely))

    def select_lines(self, count: int) -> None:
        grain = self._select_by("line")
        self.move(motions.line_start(self.document, self.point))
        grain.first, grain.last = self.point, Point(self.y, grain.last.x)
        self.anchor()
        self.to_line_end()
        grain.last = self.point
        for _ in range(min(count - 1, self.document.last_row - self.y)):
            self.step(DOWN)
            self.to_line_end()

    def select_to_line_end(self, rows: int, from_start: bool) -> None:
        if from_start:
            self.grain.unit = "char"
            self.move(motions.line_start(self.document, self.point))
        self.anchor()
        for _ in range(min(rows - 1, self.document.last_row - self.y)):
            self.step(DOWN)
        self.to_line_end()

    def select_word(self, separators: str) -> None:
        document, grain = self.document, self._select_by("word")
        grain.separators = separators
        self.move(motions.word_start(document, self.point, separators))
        y, x = grain.first = self.point
        self.anchor()
        wraps = x + 1 >= document.width and document.wrapped(y)
        following = document.cell(Point(y + 1, 0) if wraps else Point(y, x + 1))
        if x >= document.length(y) or following not in BLANKS:
            self.move(motions.word_end(document, self.point, separators, self.vi), by_grain=False)
        else:
            self.put(self.point, by_grain=False)
        last = grain.last = self.point
        pivot = grain.pivot
        grain.pivot = last if pivot.y > last.y else Point(pivot.y, min(pivot.x, last.x))

    def set_grain(self, unit: str, separators: str) -> None:
        """The selection goes on from the word or line that it began in."""
        document, selection, pivot = self.document, self.selection, self.point
        if selection is not None:
            pivot = selection.end if selection.moving == "start" else selection.start
        if unit == "word":
            first = motions.word_start(document, pivot, separators)
            last = motions.word_end(document, first, separators, vi=False)
            last = motions.left(document, last) if self.vi else last
        else:
            first, last = motions.line_start(document, pivot), motions.line_end(document, pivot)
        self.grain = Grain(unit, separators, pivot, first, last)

    def _select_by(self, unit: str) -> Grain:
        self.edge, self.rectangle = "end", False
        self.grain.unit, self.grain.pivot = unit, self.point
        return self.grain

    def selected_text(self) -> str:
        if self.selection is None:
            return ""
        return self.selection.text(self.document, self.point, self.rectangle, self.vi)
