"""Copy mode's rows: the text, under its mark, matches, position and selection."""

from collections.abc import Callable
from functools import partial

from herdrmux.language.styles import apply_style
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.cells import TAB_FILLER, straddling
from herdrmux.terminal.style import Style
from herdrmux.view.format_draw import draw_format
from herdrmux.view.modes.copy.cursor import Cursor
from herdrmux.view.modes.copy.document import Document, Point
from herdrmux.view.modes.copy.search import Search, columns
from herdrmux.view.rows import Row, cut, paste, text_row


class TextRows:
    """The text in view as runs. A row that was in view before is the same object."""

    def __init__(self) -> None:
        self._rows: dict[int, Row] = {}

    def forget(self) -> None:
        """The document has changed."""
        self._rows = {}

    def of(self, document: Document, in_view: range) -> dict[int, Row]:
        width, known = document.width, self._rows
        self._rows = {y: known.get(y) or document.line(y).runs(0, width) for y in in_view}
        return dict(self._rows)


def draw(
    formats: FormatContext,
    text_rows: TextRows,
    cursor: Cursor,
    search: Search,
    mark: Point | None,
    position: bool,
) -> list[Row]:
    document, top, width = cursor.document, cursor.top, cursor.document.width
    in_view = range(top, top + document.height)
    rows = text_rows.of(document, in_view)

    def style(name: str) -> str:
        return formats.expand(formats.option(f"copy-mode-{name}-style") or "")

    def restyle(y: int, start: int, end: int, change: Callable[[Style], Style]) -> None:
        if y in rows:
            # A wide character takes the look of its first column.
            cells = document.line(y).text.replace(TAB_FILLER, " ")
            start, end = straddling(cells, start)[1], straddling(cells, end)[1]
            piece = [run._replace(style=change(run.style)) for run in cut(rows[y], start, end)]
            rows[y] = paste(rows[y], start, piece) if piece else rows[y]

    if mark is not None:
        restyle(mark.y, 0, width, partial(_replaced, apply_style(style("mark"))))
    if search.matches:
        usual, current = apply_style(style("match")), search.current
        for match in search.matches:
            look = apply_style(style("current-match")) if match is current else usual
            for y in range(match.start.y, match.end.y + 1):
                restyle(y, *columns(match, y, width), partial(_replaced, look))
    if mark is not None:
        restyle(mark.y, mark.x, mark.x + 1, lambda old: old._replace(fg=old.bg, bg=old.fg))
    if position and document.height > 1:
        text = formats.expand(formats.option("copy-mode-position-format") or "")
        rows[top] = draw_format(text, width, apply_style(style("position")), rows[top]).row
    if cursor.x == width:
        rows[cursor.y] = paste(rows[cursor.y], width - 1, text_row("$"))
    if cursor.selection is not None:
        selected, vi = partial(apply_style, style("selection")), cursor.vi
        for y in in_view:
            if span := cursor.selection.columns(y, width, cursor.rectangle, vi):
                restyle(y, span.start, span.stop, selected)
    return list(rows.values())


def _replaced(look: Style, old: Style) -> Style:
    return old._replace(fg=look.fg, bg=look.bg, attrs=look.attrs)
