"""How the inbox looks."""

import time
from typing import NamedTuple

from prompt_toolkit.layout import HSplit, VSplit, Window

from herdrmux.agents.choices import is_write_in
from herdrmux.client.covering import WidgetRow
from herdrmux.client.panels.drawing import (
    MARKS,
    Line,
    age,
    bar,
    draw,
    fitted,
    inert,
    line_width,
    lines_window,
)
from herdrmux.client.panels.feed import Listed
from herdrmux.client.panels.inbox import Inbox
from herdrmux.terminal.width import clusters, cut_cells, text_width
from herdrmux.view.overlays.line_editor import LineEditor
from herdrmux.wire.roster import CONDITIONS

_MOST_COLUMNS, _MOST_ROWS = 132, 40
_LABEL_CELLS, _AGE_CELLS = 7, 5
# Each column's style and greatest width. On a narrow screen the last are the first to go.
_COLUMNS = (("strong", 20), ("machine", 16), ("", 20), ("faint", 32), ("branch", 24))


class InboxPicture(NamedTuple):
    strips: list[WidgetRow]
    indexes: dict[int, int]  # of the listed agents, by row of the screen


def draw_inbox(inbox: Inbox, left: int, columns: int, rows: int) -> InboxPicture:
    """In the middle of the screen right of `left`."""
    # A sliver of the panes around it would only be noise. The last row is the status line's.
    rows -= rows >= 12
    width = columns if columns < _MOST_COLUMNS + 16 else _MOST_COLUMNS
    height = rows if width == columns or rows < _MOST_ROWS + 4 else _MOST_ROWS
    if width < 12 or height < 7:
        words = lines_window([[("strong", "Too small for the inbox; q closes it")]], 1)
        return InboxPicture(draw(words, left, 0, max(columns, 1), 1), {})
    x, y, inner = left + (columns - width) // 2, (rows - height) // 2, width - 4
    stale = [
        [("problem", fitted(f"{feed.label} is stale: {feed.stale}", inner))]
        for feed in inbox.feeds
        if feed.stale
    ][: (height - 7) // 3]
    room = height - 5 - len(stale)
    count = min(len(inbox.listed), max(room * 2 // 5, 1))
    at = inbox.listed.index(inbox.selected) if inbox.selected in inbox.listed else 0
    first = max(min(at - count // 2, len(inbox.listed) - count), 0)
    task = inbox.selected.task if inbox.selected else None
    conflicts = task.conflicts.splitlines()[: (room - count) // 4] if task else []
    warnings = [[("problem", fitted(each, inner))] for each in conflicts]
    preview, above = _preview(inbox, inner, room - count - len(warnings))
    position = f" {at + 1}/{len(inbox.listed)} " * (count < len(inbox.listed))
    panel = HSplit(
        [
            _rule("╭╮", _title(inbox), position, width),
            _boxed(_list(inbox, inner)[first:][:count] + stale, count + len(stale)),
            _rule("├┤", _subject(inbox), f" ↑ {above} more: PgUp " * bool(above), width),
            _boxed(warnings + preview, room - count),
            _rule("├┤", [], "", width),
            _boxed([_footer(inbox, inner)], 1),
            _rule("╰╯", [], "", width),
        ]
    )
    indexes = {y + 1 + n: first + n for n in range(count)}
    return InboxPicture(draw(panel, x, y, width, height), indexes)


def _boxed(lines: list[Line], height: int) -> VSplit:
    middle = [Window(width=1), lines_window(lines, height), Window(width=1)]
    return VSplit([bar("│", width=1), *middle, bar("│", width=1)], height=height)


def _rule(ends: str, words: Line, remark: str, width: int) -> Window:
    remark = remark if len(remark) + 4 <= width else ""
    while line_width(words) + len(remark) + 4 > width:
        words = words[:-1]
    filling = "─" * (width - 4 - line_width(words) - len(remark))
    rest = [("frame", filling), ("key", remark), ("frame", f"─{ends[1]}")]
    return lines_window([[("frame", f"{ends[0]}─"), *words, *rest]], 1)


def _title(inbox: Inbox) -> Line:
    states = [each.agent.label for each in inbox.listed if not each.feed.stale]
    counts = [
        (state, f" {states.count(state)} {state} ") for state in CONDITIONS if state in states
    ]
    return [("strong", " Inbox "), *counts]


def _subject(inbox: Inbox) -> Line:
    if inbox.selected is None:
        return []
    agent, preview = inbox.selected.agent, inbox.preview
    verb = "asks" if preview and preview.is_question else "shows"
    task = inbox.selected.task
    size = f"(task {task.name}, +{task.added} -{task.removed}) " if task else ""
    return [
        ("strong", inert(f" {agent.name or agent.kind} ")),
        ("", inert(size)),
        ("faint", f"{verb} "),
    ]


def _list(inbox: Inbox, width: int) -> list[Line]:
    has_machines = len(inbox.feeds) > 1
    table = [_cells(each, has_machines) for each in inbox.listed]
    label_cells = max([_LABEL_CELLS, *(len(each.agent.label) for each in inbox.listed)])
    widths, left = [], width - 6 - label_cells - _AGE_CELLS
    for index, (_, most) in enumerate(_COLUMNS):
        wanted = min(max((text_width(inert(cells[index])) for cells in table), default=0), most)
        share = left - 2 if index == len(_COLUMNS) - 1 else max(left // 2, min(left - 2, 8))
        widths.append(min(wanted, share) if share >= 4 else 0)
        left -= widths[-1] + 2 * bool(widths[-1])
    lines = []
    for each, cells in zip(inbox.listed, table, strict=True):
        agent, is_selected = each.agent, each == inbox.selected
        state = "stale" if each.feed.stale else agent.label
        conflict = _conflict(each)
        rest = [
            ("", f"{age(time.time() - agent.since):>{_AGE_CELLS}}"),
            *(
                (style, "  " + fitted(text, size, keep_end=style == "faint"))
                for (style, _), text, size in zip(_COLUMNS, cells, widths, strict=True)
                if size
            ),
            (
                "problem" if conflict else "faint",
                fitted(f"  {conflict or agent.summary}" * (left >= 12), left),
            ),
        ]
        row = "selected," * is_selected
        lines.append(
            [
                ("key", "▸ " if is_selected else "  "),
                (f"badge,{state}", f" {MARKS[state]} {state:<{label_cells}} "),
                *((f"{row}{style}".strip(","), text) for style, text in rest),
            ]
        )
    return lines


def _conflict(listed: Listed) -> str:
    """What an agent asks, or how it failed, matters more."""
    is_urgent = listed.agent.rank[0] == 0
    return listed.task.conflicts.partition("\n")[0] if listed.task and not is_urgent else ""


def _cells(listed: Listed, has_machines: bool) -> tuple[str, ...]:
    agent = listed.agent
    name = f"{agent.name} ({agent.kind})" if agent.name else agent.kind
    machine = listed.feed.label * has_machines
    if task := listed.task:  # whose directory and branch would only repeat its name
        return name, machine, agent.place, task.repository, f"+{task.added} -{task.removed}"
    return name, machine, agent.place, agent.directory, agent.branch


def _preview(inbox: Inbox, width: int, height: int) -> tuple[list[Line], int]:
    """Its lines in view, and how many of a question's are above them."""
    if inbox.selected is None:
        is_known = all(feed.has_roster or feed.stale for feed in inbox.feeds)
        text = "No agent is running. Start one in any pane, and it appears here." * is_known
        return [[("faint", line)] for line in _wrapped(text, width)], 0
    if (preview := inbox.preview) is None:
        return [], 0
    lines: list[Line] = []
    for text in map(inert, preview.lines):
        is_rule = not text.strip(" ─━═╌┄▀▄╭╮╰╯")
        is_asking = preview.is_question and text.endswith("?")
        style = "frame" if is_rule else "strong" if is_asking else ""
        # What is being approved must be seen whole, so a question wraps where a screen is cut.
        pieces = _wrapped(text, width) if preview.is_question and not is_rule else [text]
        lines += [[(style, piece)] for piece in pieces]
    inbox.scrolled = min(inbox.scrolled, max(len(lines) - height, 0))
    first = max(len(lines) - height - inbox.scrolled, 0)
    return lines[first:], first * preview.is_question


def _wrapped(text: str, width: int) -> list[str]:
    lines, used = [""], 0
    for cluster, cells in clusters(text):
        if used + cells > width:
            lines, used = [*lines, ""], 0
        lines[-1] += cluster
        used += cells
    return lines


def _footer(inbox: Inbox, width: int) -> Line:
    preview, (style, notice) = inbox.preview, inbox.notice
    is_question = preview is not None and preview.is_question
    if notice and (style != "success" or not is_question):
        return [(style, fitted(notice, width))]
    if inbox.reply is not None:
        options = preview.options if preview else ()
        has_choice = options or (preview and preview.may_approve)
        declines = has_choice and not any(map(is_write_in, options))
        return _reply_line("Decline, and say: " if declines else "Reply: ", inbox.reply, width)
    keys = []
    if preview is not None and is_question:
        count = min(len(preview.options), 9)
        keys += [("y", "approve")] * preview.may_approve + [("n", "deny")]
        keys += [(f"1-{count}", "choose")] * (count > 1)
    if inbox.selected is not None:
        keys += [("r", "reply"), *[("d", "review")] * bool(inbox.selected.task)]
        keys += [("Enter", "go there"), ("↑↓", "select")]
    keys += [("t", "new task")] * (not is_question)
    line = [
        part
        for key, words in [*keys, ("q", "close")]
        for part in (("key", key), ("", f" {words}  "))
    ]
    return [*line, (style, inert(notice))]


def _reply_line(label: str, reply: LineEditor, width: int) -> Line:
    label, text = label if width > 30 else "> ", inert(reply.text.replace("\n", "↵")) + " "
    before, room = text[: reply.cursor][-width:], width - len(label) - 2
    before = cut_cells(before, max(text_width(before) - room, 0), text_width(before))
    caret, after = text[reply.cursor], text[reply.cursor + 1 :][:width]
    return [("key", label), ("", before), ("caret", caret), ("", after)]
