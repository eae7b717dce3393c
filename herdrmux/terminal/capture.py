"""Rows as text, with or without their styles, spelled as tmux's `capture-pane` spells them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache

from herdrmux.terminal.cells import FILLERS
from herdrmux.terminal.colours import is_default
from herdrmux.terminal.graphics.image_marks import image_mark
from herdrmux.terminal.line import Line
from herdrmux.terminal.sequences.sgr import attribute_codes, colour_code
from herdrmux.terminal.storage.style_table import PLAIN_PEN
from herdrmux.terminal.style import LINE_DRAWING, PLAIN, Style


@dataclass(frozen=True)
class CaptureOptions:
    styles: bool = False
    escape_controls: bool = False
    join_wrapped: bool = False
    keep_trailing_spaces: bool = False
    stop_at_written: bool = False


def capture(lines: Iterable[Line], width: int, options: CaptureOptions) -> str:
    return "".join(captured_rows(lines, width, options))


def captured_rows(lines: Iterable[Line], width: int, options: CaptureOptions) -> Iterator[str]:
    """Each with its line break, unless it is joined to the next."""
    style, escapes, joins = PLAIN, options.escape_controls, options.join_wrapped
    trims = not (joins or options.keep_trailing_spaces)
    # Spaces that are only allocated matter if they are kept, or if a style ends in them.
    written_only = joins or options.stop_at_written or (trims and not options.styles)
    for line in lines:
        end = min(len(line.text) if written_only else _allocated_cells(line, width), width)
        cells, row = line.text[:end].ljust(end), ""
        is_literal = cells.isascii() and not escapes
        for left, right, new_style in line.spans(0, end) if options.styles else [(0, end, PLAIN)]:
            if new_style.link and image_mark(new_style.link):
                new_style = PLAIN
            if new_style is not style:
                change, style = _transition(style, new_style), new_style
                row += change.translate(_ESCAPED) if escapes else change
            text = cells[left:right]
            if not is_literal:
                text = line.decode(text).replace("\\", "\\\\") if escapes else line.decode(text)
            row += text
        if style.link and row:
            row += _CLOSE_LINK.translate(_ESCAPED) if escapes else _CLOSE_LINK
            style = style._replace(link="")
        if trims:
            row = row.rstrip(" ")
        yield row if joins and line.wrapped else row + "\n"


_CLOSE_LINK = "\x1b]8;;\x1b\\"
_ESCAPED = str.maketrans({"\x1b": "\\033", "\x0e": "\\016", "\x0f": "\\017", "\\": "\\\\"})


def _allocated_cells(line: Line, width: int) -> int:
    """How far tmux's own row would reach, which decides where a style ends and what -N keeps.

    tmux grows a row to a quarter, a half or the whole of the screen as pieces are written.
    """
    used = len(line.text)
    quarter, half = width // 4, width // 2
    ends = [right for _, right, _ in line.spans(0, used)]
    if not line.text.isascii():
        ends += [used - 1] if line.text[-1] in FILLERS or not line.text[-2:].isascii() else []
    size = 0
    for end in sorted([*ends, len(line.style_ids.rstrip(PLAIN_PEN))]):
        if end > size:
            size = quarter if end < quarter else half if end < half else max(end, width)
    return size


@lru_cache(maxsize=2048)
def _transition(old: Style, new: Style) -> str:
    if old == new:
        return ""
    reset = old.attrs & ~new.attrs & ~LINE_DRAWING or (
        is_default(new.underline_colour) and not is_default(old.underline_colour)
    )
    kept = old.attrs & LINE_DRAWING if reset else old.attrs
    # tmux spells overline, 53, as if it were an underline style.
    codes = ["5:3" if code == "53" else code for code in attribute_codes(new.attrs & ~kept)]
    codes[:0] = ["0"] if reset else []
    out = f"\x1b[{';'.join(codes)}m" if codes else ""
    for base, before, after in zip((30, 40, 50), old[:3], new[:3], strict=True):
        if (not is_default(after)) if reset else before != after:
            out += f"\x1b[{colour_code(after, base)}m"
    if (old.attrs ^ new.attrs) & LINE_DRAWING:
        out += "\x0e" if new.attrs & LINE_DRAWING else "\x0f"
    if old.link != new.link:
        out += f"\x1b]8;{new.link or ';'}\x1b\\"
    return out
