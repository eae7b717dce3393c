"""The hints below the inbox, its text fields, and the list of every key."""

from collections.abc import Iterator
from functools import partial

from herdrmux.agents.choices import is_write_in
from herdrmux.client.panels.inbox import Inbox
from herdrmux.client.panels.lines import (
    Line,
    Piece,
    fitted,
    fitted_line,
    inert,
    line_width,
    paragraph,
    restyled,
)
from herdrmux.terminal.width import text_width
from herdrmux.view.overlays.line_editor import LineEditor

KEYS = {
    "Answer": (
        ("y n", "approve, deny"),
        ("1-9", "choose that option"),
        ("r", "type a reply or a prompt"),
    ),
    "Find": (
        ("↑↓ k j", "select"),
        ("g G", "select the first, the last"),
        ("PgUp PgDn", "scroll the preview"),
        ("/", "filter by typing"),
        ("f", "filter by state"),
        ("h", "search old conversations"),
    ),
    "Act": (
        ("Enter", "go to its pane"),
        ("m", "mark as seen"),
        ("M", "mark all listed as seen"),
        ("i", "interrupt its turn"),
        ("s", "put it to sleep"),
        ("R", "restart it"),
        ("F", "fork its conversation"),
        ("d", "review its task"),
        ("t", "start a new task"),
        ("q Esc", "close"),
    ),
}
_KEY_CELLS, _COLUMN_CELLS = 10, 38
_NAMES = {"Esc": "Escape", "↑↓": "Down", "any key": "Escape"}
_ALWAYS = (("?", "keys"), ("q", "close"))


def key_list(inbox: Inbox, width: int) -> list[Line]:
    """A click on a line that has one key presses it."""

    def press(key: str) -> None:
        inbox.press("Escape")
        inbox.press(key)

    groups = []
    for title, keys in KEYS.items():
        group = [[Piece("strong", title)]]
        for key, words in keys:
            line = [Piece("key", key.ljust(_KEY_CELLS)), Piece("", words)]
            group.append(restyled(line, "", partial(press, key) if len(key) == 1 else None))
        groups.append([*group, []])
    left, right = [*groups[0], *groups[1]], groups[2]
    if width < 2 * _COLUMN_CELLS:
        return [*left, *right][:-1]
    pairs = zip(left[:-1], [*right, *[[]] * len(left)], strict=False)
    column = min(width // 2, _COLUMN_CELLS + 8)
    return [[*fitted_line(first, column), *second] for first, second in pairs]


def footer(inbox: Inbox, width: int, rows: int) -> list[Line]:
    """The hints take `rows` lines. A question to the person may take more."""
    back = "Esc", "back"
    if inbox.shows_keys:
        return _hints(inbox, [], [("any key", "back")], width, rows)
    if (proposal := inbox.proposal) is not None:
        question = paragraph(
            "problem", proposal.action.question.format(proposal.listed.name), width
        )
        return [*question, *_hints(inbox, [], [("y", "yes"), ("n", "no")], width, 1)]
    if inbox.reply is not None:
        label, field, hints = _reply_label(inbox), inbox.reply, [("Enter", "send"), ("Esc", "drop")]
    elif inbox.history is not None:
        label, field, hints = "Search: ", inbox.history.query, [("Enter", "resume"), back]
    elif inbox.is_filtering:
        label, field, hints = "Filter: ", inbox.filter, [("Enter", "keep"), ("Esc", "clear")]
    else:
        return _hints(inbox, list(_wanted(inbox)), list(_ALWAYS), width, rows)
    (keys,) = _hints(inbox, [], hints, width, 1)
    if rows > 1:
        return [_field(label, field, width), keys]
    room = width - line_width(keys)
    return [[*fitted_line(_field(label, field, room), room), *keys]]


def _wanted(inbox: Inbox) -> Iterator[tuple[str, str]]:
    """The most useful first."""
    selected, preview = inbox.selected, inbox.preview
    if preview is not None and preview.is_question:
        yield from [("y", "approve")] * preview.may_approve + [("n", "deny")]
        yield from [(f"1-{min(len(preview.options), 9)}", "choose")] * (len(preview.options) > 1)
    if selected is not None:
        yield from (("r", "reply"), ("Enter", "go there"))
        yield from [("d", "review")] * bool(selected.task)
        yield from [("m", "seen")] * (selected.agent.state == "done")
        yield from [("i", "interrupt")] * (selected.agent.state == "working")
    yield from [("Esc", "show all")] * bool(inbox.filter.text or inbox.state)
    yield "t", "new task"
    yield from (("/", "filter"), ("f", "state")) if inbox.everyone else ()
    yield "h", "history"


def _hints(
    inbox: Inbox, wanted: list[tuple[str, str]], last: list[tuple[str, str]], width: int, rows: int
) -> list[Line]:
    """As many of those that are wanted as leave room for the last."""
    lines: list[Line] = [[]]
    for key, words in [*wanted, *last]:
        tap = None if key.startswith("1-") else partial(inbox.press, _NAMES.get(key, key))
        hint = [Piece("key", key, tap), Piece("", f" {words}", tap)]
        if lines[-1] and line_width(lines[-1]) + 2 + line_width(hint) > width:
            lines.append([])
        lines[-1] += [Piece("", "  " * bool(lines[-1])), *hint]
    if len(lines) > rows and wanted:
        return _hints(inbox, wanted[:-1], last, width, rows)
    return [*lines, *[[]] * rows][:rows]


def _reply_label(inbox: Inbox) -> str:
    preview = inbox.preview
    options = preview.options if preview else ()
    has_choice = options or (preview and preview.may_approve)
    return "Decline, and say: " if has_choice and not any(map(is_write_in, options)) else "Reply: "


def _field(label: str, field: LineEditor, width: int) -> Line:
    label, text = label if width > 30 else "> ", inert(field.text.replace("\n", "↵")) + " "
    before, room = text[: field.cursor][-width:], width - len(label) - 3
    before = fitted(before, min(text_width(before), room), keep_end=True)
    caret, after = text[field.cursor], text[field.cursor + 1 :][:width]
    return [Piece("key", label), Piece("", before), Piece("caret", caret), Piece("", after)]
