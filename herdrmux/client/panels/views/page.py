"""The inbox's frame, and how it shares its room among the list, the preview and the hints."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from herdrmux.client.panels.inbox import Inbox
from herdrmux.client.panels.lines import Line, Piece, fitted_line, line_width, paragraph
from herdrmux.client.panels.views.agents import AgentsView
from herdrmux.client.panels.views.conversations import ConversationsView
from herdrmux.client.panels.views.keys import footer, key_list
from herdrmux.client.panels.views.view import Sheet, View

_SIDE_BY_SIDE, _WITH_SIDES = 140, 64  # the least columns for each
_MOST_LIST_COLUMNS = 96
_LEAST_LIST_ROWS, _LEAST_BODY_ROWS = 2, 3
_SCROLL_LINES = 5


class Page(NamedTuple):
    lines: Sequence[Line] = ()
    list_corner: tuple[int, int] = (0, 0)  # the list is left of this, and above it


def lay_out_page(inbox: Inbox, width: int, height: int, now: float) -> Page:
    if width < 12 or height < 7:
        return Page([fitted_line([Piece("strong", "Too small for the inbox; q closes it")], width)])
    history, frame = inbox.history, _Frame(width)
    view: View = ConversationsView(inbox, history, now) if history else AgentsView(inbox, now)
    # A short notice is written on the rule, so that nothing moves under a finger.
    style, notice = inbox.notice
    is_short = line_width([Piece("", notice)]) + 6 <= width
    on_rule = [Piece(style, f" {notice} ")] if notice and is_short else []
    foot = [] if is_short else paragraph(style, notice, frame.inner)
    foot += footer(inbox, frame.inner, 1 if frame.has_sides or height < 16 else 2)
    foot = foot[-max(height - 6, 1) :]
    room, joint = height - len(foot) - 2 - frame.has_sides, None
    if inbox.shows_keys:
        keys, more = _window(inbox, Sheet(key_list(inbox, frame.inner)), room)
        page = Page([frame.rule("╭╮", [Piece("strong", " Keys ")], more), *frame.boxed(keys, room)])
    elif width >= _SIDE_BY_SIDE and view.count:
        page = _side_by_side(inbox, view, frame, room)
        joint = page.list_corner[0]
    else:
        page = _stacked(inbox, view, frame, room, (height - 4) // 2)
    lines = [*page.lines, frame.rule("├┤", on_rule, joint=joint), *frame.boxed(foot, len(foot))]
    return page._replace(lines=lines + [frame.rule("╰╯", [])] * frame.has_sides)


class _Frame:
    """On a narrow screen it has only its rules."""

    def __init__(self, width: int) -> None:
        self.width, self.has_sides = width, width >= _WITH_SIDES
        self.inner = width - 4 * self.has_sides

    def boxed(self, lines: Sequence[Line], height: int) -> list[Line]:
        left, right = ([Piece("frame", text)] * self.has_sides for text in ("│ ", " │"))
        return [[*left, *line, *right] for line in _filled(lines, self.inner, height)]

    def rule(
        self, ends: str, words: Line, remark: Sequence[Piece] = (), joint: int | None = None
    ) -> Line:
        line = _rule(ends if self.has_sides else "──", words, remark, self.width)
        start = line_width(words) + 2
        if joint is not None and joint >= start:
            filling = line[len(words) + 1]
            text = f"{filling.text[: joint - start]}┴{filling.text[joint - start + 1 :]}"
            line[len(words) + 1] = filling._replace(text=text)
        return line


def _rule(ends: str, words: Line, remark: Sequence[Piece], width: int) -> Line:
    """With one end, it is left open at the right."""
    room = width - 2 - len(ends)
    remark = remark if line_width(remark) <= room else []
    words = fitted_line(words, min(line_width(words), room - line_width(remark)))[: len(words)]
    filling = Piece("frame", "─" * (room - line_width(words) - line_width(remark)))
    return [Piece("frame", f"{ends[0]}─"), *words, filling, *remark, Piece("frame", f"─{ends[1:]}")]


def _filled(lines: Sequence[Line], width: int, height: int) -> list[Line]:
    return [fitted_line(line, width) for line in [*lines, *[[]] * height][:height]]


def _side_by_side(inbox: Inbox, view: View, frame: _Frame, room: int) -> Page:
    left = min(frame.inner * 9 // 20, _MOST_LIST_COLUMNS)
    right, split = frame.inner - left - 3, left + 3
    entries, position = _list(view, left, room, _entry_rows(view, left, room, 4))
    sheet, more = _window(inbox, view.sheet(right), room)
    top = _rule("╭", view.title(split - 3 - line_width(position)), position, split)
    top += _rule("┬╮", view.subject(), more, frame.width - split)
    pairs = zip(_filled(entries, left, room), _filled(sheet, right, room), strict=True)
    lines = [[*first, Piece("frame", " │ "), *second] for first, second in pairs]
    return Page([top, *frame.boxed(lines, room)], (split, room + 1))


def _stacked(inbox: Inbox, view: View, frame: _Frame, room: int, half: int) -> Page:
    """The list takes `half` at most, which does not change with the footer."""
    width, sheet = frame.inner, view.sheet(frame.inner)
    has_sheet = bool(view.subject())
    room -= has_sheet
    share = max(min(half, room - 1), 1) if has_sheet else room
    rows = _entry_rows(view, width, share, 2)
    if sheet.is_question:
        asked = len(sheet.warnings) + len(sheet.body) + len(sheet.pinned)
        share = min(share, max(room - asked, _LEAST_LIST_ROWS))
        rows = min(rows, _entry_rows(view, width, share, 2))
    entries, position = _list(view, width, share, rows)
    height = len(entries) if has_sheet else room
    title = view.title(frame.width - 4 - line_width(position))
    lines = [frame.rule("╭╮", title, position), *frame.boxed(entries, height)]
    if has_sheet:
        shown, more = _window(inbox, sheet, room - height)
        lines += [frame.rule("├┤", view.subject(), more), *frame.boxed(shown, room - height)]
    return Page(lines, (frame.width, height + 1))


def _entry_rows(view: View, width: int, room: int, most: int) -> int:
    """The most for each entry with which all are in sight. Of four, the last is blank."""
    room -= len(view.remarks(width))
    return next((rows for rows in (most, 2) if rows * view.count <= room), 1)


def _list(view: View, width: int, room: int, rows: int) -> tuple[list[Line], Line]:
    """The lines that are in sight, and the position if that is not all."""
    remarks = view.remarks(width)[: room // 2 if view.count else room]
    count = min(view.count, (room - len(remarks)) // rows)
    first = max(min(view.at - count // 2, view.count - count), 0)
    entries = (view.entry(index, width, min(rows, 3)) for index in range(first, first + count))
    lines = [line for entry in entries for line in [*entry, []][:rows]]
    position = [Piece("faint", f" {view.at + 1}/{view.count} ")] * (count < view.count)
    return lines + remarks, position


def _window(inbox: Inbox, sheet: Sheet, room: int) -> tuple[list[Line], Line]:
    """The lines that are in sight, and what says that there are more."""
    above, body, pinned = list(sheet.warnings[: room // 3]), list(sheet.body), list(sheet.pinned)
    if len(above) + len(pinned) + min(len(body), _LEAST_BODY_ROWS) > room:
        body, pinned = body + pinned, []
    spare = room - len(above) - len(pinned)
    spare -= len(body) if sheet.is_question else min(len(body), max(room * 2 // 3, 8))
    if sheet.details and len(sheet.details) < spare:
        above = [*sheet.details, *above, []]
    room -= len(above) + len(pinned)
    if (spare := room - len(body)) > _LEAST_BODY_ROWS:
        body = [*sheet.lead_up[-spare:], *body]
    if sheet.is_start:
        return [*above, *body[:room]], []
    inbox.scrolled = below = min(inbox.scrolled, max(len(body) - room, 0))
    first = max(len(body) - room - below, 0)
    up = Piece("key", f" ↑ {first} more: PgUp ", partial(inbox.scroll, _SCROLL_LINES))
    down = Piece("key", f" ↓ {below} ", partial(inbox.scroll, -_SCROLL_LINES))
    return [*above, *body[first : first + room], *pinned], [up] * (first > 0) + [down] * (below > 0)
