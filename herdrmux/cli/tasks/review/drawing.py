"""How the review looks."""

import re
import textwrap
from collections.abc import Sequence
from typing import NamedTuple

from prompt_toolkit.styles import Style

from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.tasks import wording
from herdrmux.cli.tasks.review.colouring import Fragments, coloured
from herdrmux.cli.tasks.review.document import Code, Row
from herdrmux.cli.tasks.review.state import Review, ReviewDialog
from herdrmux.client.panels.lines import fitted, line_width
from herdrmux.terminal.width import char_width, text_width
from herdrmux.wire.tasks import visible

# Added and removed lines need a background, so the whole screen has its own.
STYLE = Style.from_dict(
    {
        "review": "bg:#1c1c1c #d0d0d0",
        "bar": "bg:#303030",
        "strong": "bold #ffffff",
        "faint": "#8a8a8a",
        "key": "#5fd7d7 bold",
        "problem": "#ff8787 bold",
        "success": "#87d787 bold",
        "plus": "#87d787",
        "minus": "#ff8787",
        "added": "bg:#0f3a1c",
        "removed": "bg:#4a1618",
        "hunk": "#87afd7",
        "comment": "bg:#3a3a3a #ffd787",
        "current": "bg:#005f87 #ffffff",
        "found": "bg:#ffd700 #000000",
        "pygments.keyword": "#ffaf87",
        "pygments.operator.word": "#ffaf87",
        "pygments.name.function": "#d7afff",
        "pygments.name.class": "#d7afff",
        "pygments.name.decorator": "#d7afff",
        "pygments.name.builtin": "#87d7ff",
        "pygments.name.tag": "#87d7ff",
        "pygments.literal.number": "#87d7ff",
        "pygments.literal.string": "#afd7ff",
        "pygments.comment": "#a8a8a8",
        "pygments.generic.heading": "bold",
        "pygments.generic.subheading": "bold",
    }
)

_SIDEBAR_FROM, _SIDEBAR_WIDTH, _SPLIT_FROM = 110, 28, 110
_NARROW = 60
_MOST_FILE_ROWS, _MOST_WRAPPED = 4, 12
_LETTERS = {"added": "A", "deleted": "D", "renamed": "R", "modified": "M"}
_ALWAYS = [("?", "keys"), ("q", "close")]
_SIGNS = {"+": "class:added", "-": "class:removed", " ": ""}


class ReviewFrame(NamedTuple):
    lines: list[Fragments]
    files: dict[int, int]  # by the screen's row
    rows: dict[int, int]
    margin: int  # the columns that the files take, if they are beside the diff


def draw(review: Review, width: int, height: int) -> ReviewFrame:
    """It scrolls the review, as far as needed to show its cursor."""
    lines, foot = _heading(review, width)[: max(height // 4, 1)], _footer(review, width)
    room = max(height - len(lines) - 1, 1)
    if review.dialog is not None:
        return ReviewFrame([*lines, *_dialog(review.dialog, width, room), foot], {}, {}, 0)
    margin = _SIDEBAR_WIDTH * (width >= _SIDEBAR_FROM and bool(review.files))
    listed = _files(review, margin - 1 if margin else width, room if margin else room // 5)
    files = {len(lines) + y: index for y, (index, _) in enumerate(listed) if index >= 0}
    if not margin:
        lines += [line for _, line in listed]
        room -= len(listed)
    is_wide = width - margin >= _SPLIT_FROM
    review.set_split(is_wide if review.wants_split is None else review.wants_split)
    shown = _diff(review, width - margin, room)
    rows = {len(lines) + y: index for y, (index, _) in enumerate(shown)}
    for y in range(room):
        beside = listed[y][1] if y < len(listed) else [("", " " * (margin - 1))]
        left = [*beside, ("class:faint", "│")] if margin else []
        lines.append(left + (shown[y][1] if y < len(shown) else []))
    return ReviewFrame([*lines, foot], files, rows, margin)


def _bar(left: Fragments, right: Fragments, width: int, style: str = "class:bar") -> Fragments:
    """The left side gives way."""
    room, line = max(width - line_width(right), 0), []
    for own, text in left:
        line.append((own, cut := fitted(text, min(text_width(text), room))))
        room -= text_width(cut)
    return [(f"{style} {own}", text) for own, text in (*line, ("", " " * room), *right)]


def _counts(added: int, removed: int) -> Fragments:
    return [("class:plus", f" +{added}"), ("class:minus", f" -{removed} ")]


def _heading(review: Review, width: int) -> list[Fragments]:
    task, check = review.task, wording.last_check(review.task)
    agent = task.get("agent") if width >= _NARROW else ""
    state = [agent, task["state"].replace("_", " "), task.get("outcome")]
    left = [
        ("class:strong", f" {visible(task['name'])}"),
        ("class:faint", f" → {visible(task['base'])} "),
        *_counts(*(sum(each[key] for each in review.files) for key in ("added", "removed"))),
        ("", " " + " ".join(word for word in state if word and word != "ok")),
        ("class:minus" if "failed" in check else "class:plus", f"  check {check}" * bool(check)),
        ("class:faint", f"  {task['behind']} behind" * bool(task["behind"])),
    ]
    scope = [("class:key", "  t"), ("", " last turn " if review.is_last_turn else " whole task ")]
    while left[3:] and line_width(left + scope) > width:
        left.pop()
    problems = filter(None, [*wording.conflicts(task), task.get("problem"), review.note])
    rest = (_bar([("class:problem", f" ! {visible(each)}")], [], width) for each in problems)
    return [_bar(left, scope, width), *rest]


def _footer(review: Review, width: int) -> Fragments:
    style, notice = review.notice
    if notice:
        said, keys = [(f"class:{style}", f" {visible(notice)}")], _ALWAYS * (not review.dialog)
        return _bar(said, _keys(keys) * (line_width(said + _keys(keys)) < width), width)
    if review.dialog is not None:
        keys = [(key, label) for key, (label, _) in review.dialog.choices.items()]
        last = [("Esc", "back")]
    elif review.editing:
        keys = [("Enter", review.editing), *[("C-j", "new line")] * (review.editing == "save")]
        last = [("Esc", "cancel")]
    elif review.range_start is not None:
        keys, last = [("↑↓", "extend"), ("c", "comment on these lines")], [("Esc", "cancel")]
    else:
        on_comment = review.row is not None and review.row.comment is not None
        keys = [("c", "edit" if on_comment else "comment")]
        keys += [("S", f"send {review.unsent}")] * bool(review.unsent)
        keys += [("M", "merge"), ("x", "delete") if on_comment else ("v", "range")]
        keys += [("C", "check"), ("D", "drop"), ("Tab", "file"), ("]", "hunk")]
        keys, last = [*keys, ("/", "search")], _ALWAYS
    while keys and line_width(_keys(keys + last)) > width:
        keys.pop()
    return _bar(_keys(keys), _keys(last), width)


def _keys(keys: Sequence[tuple[str, str]]) -> Fragments:
    return [part for key, label in keys for part in (("class:key", f" {key}"), ("", f" {label} "))]


def _files(review: Review, width: int, height: int) -> list[tuple[int, Fragments]]:
    count, current = len(review.files), review.row.file if review.row else 0
    height = min(height, count if width < _SIDEBAR_WIDTH else _MOST_FILE_ROWS)
    first = max(min(current - height // 2, count - height), 0)
    conflicting = {path for each in review.task["conflicts"] for path in each["files"]}
    commented = {each["path"] for each in review.comments}
    lines = []
    for index, file in list(enumerate(review.files))[first : first + height]:
        path, counts = file["path"], _file_counts(file)
        mark = ("class:problem", "!") if path in conflicting else ("", " ")
        left = [mark, ("class:faint", f"{_LETTERS[file['change']]} ")]
        right = [("class:key", " •" * (path in commented)), *counts]
        name = fitted(visible(path), width - 3 - line_width(right), keep_end=True)
        style = "class:current" * (index == current)
        lines.append((index, _bar([*left, ("", name)], right, width, style)))
    return lines


def _file_counts(file: Json) -> Fragments:
    if file.get("omitted") and not file["added"] + file["removed"]:
        return [("class:faint", f" {file['omitted']} ")]
    return _counts(file["added"], file["removed"])


def _diff(review: Review, width: int, height: int) -> list[tuple[int, Fragments]]:
    rows = review.rows
    if not rows:
        where = "in its last turn" if review.is_last_turn else "yet"
        return [(0, [("class:faint", f" This task has changed nothing {where}.")])]
    lowest, used = min(review.cursor + 2, len(rows) - 1), 0
    for at in range(lowest, -1, -1):  # the first row from which the cursor is still in view
        used += len(_row(review, at, width))
        if used > height or at < review.top:
            review.top = at + 1
            break
    all_lines = (line for at in range(len(rows)) for line in _row(review, at, width))
    is_all_in_view = len(rows) <= height and len(list(all_lines)) <= height
    review.top = 0 if is_all_in_view else min(review.top, review.cursor)
    lines: list[tuple[int, Fragments]] = []
    for at in range(review.top, min(review.top + height, len(rows))):
        lines += [(at, line) for line in _row(review, at, width)]
    return lines[:height]


def _row(review: Review, at: int, width: int) -> list[Fragments]:
    row, is_selected, room = review.rows[at], at in review.selected, width - 1
    if row.kind == "file":
        file, position = review.files[row.file], f"{row.file + 1}/{len(review.files)} "
        name = _marked([("class:strong", visible(row.text))], review.search)
        left = [*name, ("class:faint", f"  {file['change']}" * (file["change"] != "modified"))]
        lines = [_bar(left, [*_file_counts(file), ("class:faint", f" {position}")], room)]
    elif row.kind == "hunk":
        lines = [_bar([("class:hunk", visible(row.text))], [], room, "")]
    elif row.kind == "note":
        lines = [_bar([("class:faint", f"  {visible(row.text)}")], [], room, "")]
    elif row.comment is not None:
        lines = _comment(row, row.comment, review.search, room)
    elif review.is_split and review.files[row.file]["change"] not in ("added", "deleted"):
        half = (room - 1) // 2
        old = _code(row.old, review.search, half, is_selected)
        new = _code(row.new, review.search, room - 1 - half, is_selected)
        old += [[("", " " * half)]] * (len(new) - len(old))
        new += [[]] * (len(old) - len(new))
        lines = [[*one, ("class:faint", "│"), *other] for one, other in zip(old, new, strict=True)]
    else:
        lines = _code(row.new or row.old, review.search, room, is_selected)
    edge = ("class:current", "▸" if at == review.cursor else " ") if is_selected else ("", " ")
    return [[edge, *line] for line in lines]


def _code(code: Code | None, search: str, width: int, is_selected: bool) -> list[Fragments]:
    if code is None:
        return []
    digits = max(len(str(code.passage.first + len(code.passage.lines))), 4)
    style, room = _SIGNS[code.sign], width - digits - 2
    pieces = _wrapped(_marked(coloured(code.passage)[code.at], search), room, _MOST_WRAPPED)
    gutter = "class:current" if is_selected else f"{style} class:faint"
    starts = [(f"{code.number:>{digits}} ", code.sign), *[(" " * (digits + 1), " ")] * len(pieces)]
    return [
        [(gutter, number), *_bar([("", sign), *piece], [], room + 1, style)]
        for (number, sign), piece in zip(starts, pieces, strict=False)
    ]


def place_of(comment: Json) -> str:
    first, last = comment["line"], comment["last_line"]
    lines = f"lines {first}-{last}" if last > first else f"line {first}"
    return "removed " * comment["is_old"] + lines if first else "the file"


def _comment(row: Row, comment: Json, search: str, width: int) -> list[Fragments]:
    about = f"{visible(comment['path'])}, " * (row.file < 0) + place_of(comment)
    lead = (
        "class:faint",
        about + ", waiting for the agent" * bool(comment.get("is_queued")) + ": ",
    )
    first, *rest = (_marked([("", visible(line))], search) for line in row.text.split("\n"))
    pieces = [piece for line in ([lead, *first], *rest) for piece in _wrapped(line, width - 7, 50)]
    return [[("", " " * 5), *_bar([("", " "), *p], [], width - 5, "class:comment")] for p in pieces]


def _marked(line: Fragments, search: str) -> Fragments:
    flags = re.IGNORECASE if search == search.lower() else re.NOFLAG
    whole = "".join(text for _, text in line)
    spans = [m.span() for m in re.finditer(re.escape(search), whole, flags)] if search else []
    if not spans:
        return line
    found = {at for start, end in spans for at in range(start, end)}
    chars = enumerate((style, char) for style, text in line for char in text)
    return [(style + " class:found" * (at in found), char) for at, (style, char) in chars]


def _wrapped(line: Fragments, width: int, most: int) -> list[Fragments]:
    """Past `most` rows, it says how much is left."""
    if sum(len(text) for _, text in line) <= width // 2:
        return [line]
    rows: list[Fragments] = [[]]
    used, left = 0, sum(len(text) for _, text in line)
    for style, text in line:
        start = 0
        for at, char in enumerate(text):
            if used + (cells := char_width(char)) > max(width, 2):
                rows[-1].append((style, text[start:at]))
                if len(rows) == most:
                    return [*rows, [("class:faint", f"… {left - at:,} more characters")]]
                rows, used, start = [*rows, []], 0, at
            used += cells
        rows[-1].append((style, text[start:]))
        left -= len(text)
    return rows


def _dialog(dialog: ReviewDialog, width: int, height: int) -> list[Fragments]:
    lines = (visible(each) for line in dialog.lines for each in line.split("\n"))
    texts = (text for line in lines for text in textwrap.wrap(line, max(width - 4, 2)) or [""])
    body = [piece for text in texts for piece in _wrapped([("", text)], width - 4, len(text))]
    room = max(height - 3, 1)
    dialog.scrolled = max(min(dialog.scrolled, len(body) - room), 0)
    below = len(body) - room - dialog.scrolled
    more = f"↑ {dialog.scrolled} " * bool(dialog.scrolled) + f"↓ {below} more lines " * (below > 0)
    title = _bar([("class:strong", f"  {visible(dialog.title)}")], [("class:key", more)], width, "")
    shown = [[("", "  "), *piece] for piece in body[dialog.scrolled :][:room]]
    return [[], title, [], *shown, *[[]] * height][:height]
