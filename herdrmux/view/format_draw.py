"""An expanded format as one row: styles, alignment, and a list that scrolls to its focus."""

from collections import defaultdict
from typing import NamedTuple

from herdrmux.language.styled_text import styled_pieces
from herdrmux.language.styles import StyleSpec, parse_style
from herdrmux.terminal.colours import DEFAULT
from herdrmux.terminal.style import Style, shown
from herdrmux.view.rows import Row, blank, cut, paste, row_width, splits_character, text_row

LEFT, CENTRE, RIGHT, ABSOLUTE = "left", "centre", "right", "absolute-centre"
LIST, AFTER, LEFT_MARKER, RIGHT_MARKER = "list", "after", "left-marker", "right-marker"

# What gives way first when the row is too narrow, by the list's alignment.
_TRIM_ORDER = {
    "": (CENTRE, RIGHT, LEFT),
    LEFT: (CENTRE, LIST, RIGHT, AFTER, LEFT),
    RIGHT: (CENTRE, LIST, RIGHT, AFTER, LEFT),
    CENTRE: (LIST, AFTER, CENTRE, RIGHT, LEFT),
    ABSOLUTE: (CENTRE, RIGHT, LEFT),
}


class Range(NamedTuple):
    """Columns that answer to the mouse as `name`, such as "window|3"."""

    name: str
    start: int
    end: int


class DrawnRow(NamedTuple):
    row: Row
    ranges: list[Range]


def draw_format(text: str, width: int, base: Style, under: Row | None = None) -> DrawnRow:
    """`under` shows where the format draws nothing; it is blank by default."""
    sections = _Sections(base)
    for piece in styled_pieces(text):
        if piece.is_style and not sections.spec.ignore:
            sections.change_style(piece.text)
        else:
            sections.write(f"#[{piece.text}]" if piece.is_style else piece.text)
    if sections.fill != DEFAULT:
        under = blank(width, Style(bg=sections.fill))
    return _Placer(sections, under or blank(width, base), width).place()


class _Sections:
    """Sorts a format's text into the parts that are placed separately."""

    def __init__(self, base: Style) -> None:
        self.rows: defaultdict[str, Row] = defaultdict(list)
        self.ranges: list[tuple[str, Range]] = []
        self.spec, self.fill = StyleSpec(base), DEFAULT
        self.list_align = ""
        self.focus: list[int] = []
        self._base = self._default = base
        self._current, self._in_list = LEFT, False
        self._by_align = {"": LEFT, LEFT: LEFT, CENTRE: CENTRE, RIGHT: RIGHT, ABSOLUTE: ABSOLUTE}
        self._open_range: tuple[str, int] | None = None

    def width(self, section: str) -> int:
        return row_width(self.rows[section])

    def write(self, text: str) -> None:
        self.rows[self._current] += map(shown, text_row(text, self.spec.cell))

    def change_style(self, text: str) -> None:
        before, spec = self.spec, parse_style(text, self.spec, self._default)
        if spec is None:
            return
        self.fill = self.fill if spec.fill == DEFAULT else spec.fill
        if spec.default == "set":
            self._base = before.cell
        if spec.default:
            self._default = before.cell if spec.default == "push" else self._base
        self.spec = spec._replace(default="")
        section = self._current
        self._follow_list(spec)
        if self._open_range and (spec.range != before.range or section != self._current):
            name, start = self._open_range
            if section == self._current and self.width(section) > start:
                self.ranges.append((section, Range(name, start, self.width(section))))
            self._open_range = None
        if spec.range and not self._open_range:
            self._open_range = spec.range, self.width(self._current)

    def _follow_list(self, spec: StyleSpec) -> None:
        if spec.list in ("on", "") and self._in_list and len(self.focus) == 1:
            self.focus.append(self.width(LIST))
        if spec.list == "on":
            if not self._in_list:
                self._in_list, self.list_align = True, spec.align
            self._current = LIST
        elif not spec.list:
            if self._in_list:
                self._in_list, self._by_align[self.list_align] = False, AFTER
                if self.list_align == LEFT:
                    self._by_align[""] = AFTER
            self._current = self._by_align[spec.align]
        elif self._in_list and spec.list == "focus":
            self.focus = self.focus or [self.width(LIST)]
        elif self._in_list and not self.rows[spec.list]:
            self._current = spec.list


class _Placer:
    def __init__(self, sections: _Sections, row: Row, width: int) -> None:
        self._sections, self._row, self._width = sections, row, width
        self._ranges: list[Range] = []

    def place(self) -> DrawnRow:
        sections, align = self._sections, self._sections.list_align
        widths = self._trimmed(_TRIM_ORDER[align])
        if align in (LEFT, CENTRE, RIGHT) and not widths[LIST]:
            sections.rows[align] += cut(sections.rows[AFTER], 0, widths[AFTER])
            align, widths = "", self._trimmed(_TRIM_ORDER[""])
        widths |= self._trimmed((LIST, AFTER, ABSOLUTE) if align == ABSOLUTE else (ABSOLUTE,))
        self._place_all(align, widths)
        return DrawnRow(self._row, self._ranges)

    def _trimmed(self, order: tuple[str, ...]) -> defaultdict[str, int]:
        widths = defaultdict(int, {name: self._sections.width(name) for name in order})
        for name in order:
            widths[name] -= min(max(sum(widths.values()) - self._width, 0), widths[name])
        return widths

    def _place_all(self, align: str, widths: defaultdict[str, int]) -> None:
        full, total = self._sections.width, self._width
        left, centre, right, listed, after = (widths[n] for n in (LEFT, CENTRE, RIGHT, LIST, AFTER))
        gap_start = left + (listed + after) * (align == LEFT)
        gap_end = total - right - (listed + after) * (align == RIGHT)
        middle = gap_start + (gap_end - gap_start) // 2
        absolute_at = (total - widths[ABSOLUTE] - listed * (align == ABSOLUTE)) // 2
        list_at = {
            CENTRE: middle - listed // 2,
            RIGHT: gap_end + right,
            ABSOLUTE: absolute_at + widths[ABSOLUTE],
        }.get(align, left)

        self._put(LEFT, 0, 0, left)
        self._put(RIGHT, gap_end, 0 if align == RIGHT else full(RIGHT) - right, right)
        if align in (CENTRE, ABSOLUTE):
            self._put(CENTRE, (list_at if align == CENTRE else middle) - centre, 0, centre)
        else:
            self._put(CENTRE, middle - centre // 2, full(CENTRE) // 2 - centre // 2, centre)
        self._put(AFTER, list_at + listed, full(AFTER) - after if align == RIGHT else 0, after)
        self._put_list(list_at, listed, centred=align in (CENTRE, ABSOLUTE))
        self._put(ABSOLUTE, absolute_at, 0, widths[ABSOLUTE])

    def _put_list(self, x: int, width: int, centred: bool) -> None:
        sections = self._sections
        whole, start = sections.width(LIST), 0
        if 0 < width < whole:
            focus = sum(sections.focus) // 2 if sections.focus[1:] else whole // 2 * centred
            start = min(max(focus - width // 2, 0), whole - width)
            if start and width > (marker := sections.width(LEFT_MARKER)):
                self._put(LEFT_MARKER, x, 0, marker)
                x, start, width = x + marker, start + marker, width - marker
            if start + width < whole and width > (marker := sections.width(RIGHT_MARKER)):
                width -= marker
                self._put(RIGHT_MARKER, x + width, 0, marker)
        self._put(LIST, x, start, width)

    def _put(self, section: str, x: int, start: int, width: int) -> None:
        if width <= 0:
            return
        row, end = self._sections.rows[section], start + width
        self._row = paste(self._row, x, cut(row, start, end - splits_character(row, end)))
        for owner, (name, first, last) in self._sections.ranges:
            first, last = max(first - start, 0), min(last - start, width)
            if owner == section and first < last:
                self._ranges.append(Range(name, x + first, x + last))
