"""The mode itself. What is in it does not change when the pane prints more."""

from collections.abc import Callable

from herdrmux.model.pane import Pane, PaneMode
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.world import World
from herdrmux.view.modes.copy.cursor import Cursor
from herdrmux.view.modes.copy.document import Document, Point
from herdrmux.view.modes.copy.drawing import TextRows, draw
from herdrmux.view.modes.copy.search import Search
from herdrmux.view.rows import Row


class CopyMode(PaneMode):
    """Shows `source`, which is usually the pane that it is in."""

    name = "copy-mode"

    def __init__(self, world: World, pane: Pane, source: Pane) -> None:
        self.world, self.pane, self.source = world, pane, source
        self.caret = Cursor(*self._read_source(), self._is_vi)
        self.search = Search(self.caret, pane.search_string, pane.search_is_regex)
        self.mark, self.shows_mark = self.caret.point, False
        self.shows_position, self._text_rows = True, TextRows()
        self.exits_at_bottom = False
        self.count = 1  # for the next command
        self.last_jump: tuple[str, bool, bool] | None = None  # character, forward, short

    def _read_source(self) -> tuple[Document, Point]:
        screen = self.source.screen
        document = Document.copy_of(screen, trim=self.source is not self.pane)
        point = Point(document.history_size + screen.cursor.y, screen.cursor.x)
        if point.y > document.last_row:
            point = Point(document.last_row, 0)
        self._scroll_times = self.source.scroll_times.frozen(screen.history)
        return document, document.resize(self.pane.width, self.pane.height, point)

    def _is_vi(self) -> bool:
        return self.pane.options.text("mode-keys") == "vi"

    @property
    def document(self) -> Document:
        return self.caret.document

    def key_table(self) -> str:
        return "copy-mode-vi" if self._is_vi() else "copy-mode"

    def rows(self, width: int, height: int) -> list[Row]:
        formats = FormatContext(self.world, window=self.pane.window, pane=self.pane, subject="pane")
        mark = self.mark if self.shows_mark else None
        return draw(formats, self._text_rows, self.caret, self.search, mark, self.shows_position)

    def cursor(self) -> tuple[int, int]:
        return min(self.caret.x, self.document.width - 1), self.caret.y - self.caret.top

    def scroll_extent(self) -> tuple[int, int]:
        return self.caret.top, self.document.history_size

    def resize(self, width: int, height: int) -> None:
        self.caret.selection = None
        self.caret.put_on_top(self.document.resize(width, height, self.caret.point))
        self._document_changed()

    def refresh(self) -> None:
        """Take in what the source has printed since, staying as far from the bottom."""
        caret = self.caret
        if self.source.closed:
            return
        position, row = caret.scroll_position, caret.y - caret.top
        caret.document, _ = self._read_source()
        caret.top = max(caret.document.history_size - position, 0)
        caret.y = caret.top + row
        self._document_changed()

    def _document_changed(self) -> None:
        self._text_rows.forget()
        self.caret.clear_selection()
        self.search.document_changed()

    def jump_to_mark(self) -> None:
        """The mark goes to where the cursor was."""
        document = self.document
        target = Point(min(self.mark.y, document.last_row), min(self.mark.x, document.width))
        self.mark, self.shows_mark = self.caret.point, True
        self.caret.put_on_top(target)

    def variables(self) -> dict[str, str]:
        return self._numbers() | {name: text(self) for name, text in _TEXTS.items()}

    def variable(self, name: str) -> str | None:
        # Each frame asks for a few, and for none of the texts, which cost far more.
        return _TEXTS[name](self) if name in _TEXTS else self._numbers().get(name)

    def _numbers(self) -> dict[str, str]:
        caret, search, document = self.caret, self.search, self.document
        selection = caret.selection
        in_history = caret.top < document.history_size
        numbers = {
            "copy_cursor_x": caret.x,
            "copy_cursor_y": caret.y - caret.top,
            "rectangle_toggle": caret.rectangle,
            "scroll_position": caret.scroll_position,
            "search_present": search.is_shown,
            "search_timed_out": search.timed_out,
            "selection_active": bool(selection and selection.moving),
            "selection_present": bool(selection and selection.start != selection.end),
            "top_line_time": self._scroll_times.time_of(caret.top) if in_history else 0,
        }
        if selection is not None:
            numbers["selection_start_y"], numbers["selection_start_x"] = selection.start
            numbers["selection_end_y"], numbers["selection_end_x"] = selection.end
        if search.count is not None:
            numbers |= {
                "search_count": search.count,
                "search_count_partial": search.count_is_partial,
            }
        return {name: str(int(number)) for name, number in numbers.items()}


_TEXTS: dict[str, Callable[[CopyMode], str]] = {
    "copy_cursor_hyperlink": lambda mode: mode.document.link_at(mode.caret.point),
    "copy_cursor_line": lambda mode: mode.document.row_text(mode.caret.y),
    "copy_cursor_word": lambda mode: mode.document.word_at(
        mode.caret.point, mode.world.session_options.text("word-separators")
    ),
    "search_match": lambda mode: mode.search.matched_text(),
}
