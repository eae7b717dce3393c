"""A task's diff and comments as one list of rows."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, pairwise, zip_longest
from typing import Literal, NamedTuple

from herdrmux.cli.herdr.declarations import Json

_HUNK = re.compile(r"@@ -([0-9]+)(?:,[0-9]+)? \+([0-9]+)(?:,[0-9]+)? @@")
_MODES = {"100644": "a plain file", "100755": "executable", "120000": "a link"}


@dataclass(eq=False)
class HunkSide:
    """One side of a hunk, which is coloured as a whole."""

    path: str
    first: int
    lines: list[str] = field(default_factory=list)


class Code(NamedTuple):
    passage: HunkSide
    at: int
    sign: str

    @property
    def number(self) -> int:
        return self.passage.first + self.at

    @property
    def text(self) -> str:
        return self.passage.lines[self.at]


class Row(NamedTuple):
    kind: Literal["file", "hunk", "code", "note", "comment"]
    file: int  # -1 for a comment on a file that is not in the diff
    text: str = ""
    old: Code | None = None
    new: Code | None = None
    comment: Json | None = None

    @property
    def words(self) -> str:
        return "\n".join([self.text, *(side.text for side in (self.old, self.new) if side)])


def build_rows(files: Sequence[Json], comments: Sequence[Json], is_split: bool) -> list[Row]:
    paths = {each["path"] for each in files}
    rows = [_comment_row(-1, each) for each in comments if each["path"] not in paths]
    for index, file in enumerate(files):
        own = [Row("file", index, file["path"])]
        own += [Row("note", index, note) for note in summary(file)]
        own += _hunk_rows(index, file, is_split)
        placed = [(_anchor(own, c), c) for c in comments if c["path"] == file["path"]]
        for at, comment in sorted(placed, key=lambda pair: pair[0])[::-1]:
            own.insert(at + 1, _comment_row(index, comment))
        rows += own
    return rows


def _comment_row(file: int, comment: Json) -> Row:
    return Row("comment", file, comment["text"], comment=comment)


def summary(file: Json) -> Iterator[str]:
    """What its lines do not show."""
    if "old_path" in file:
        yield f"renamed from {file['old_path']}"
    usual_mode = "100644" if file["change"] == "added" else file["old_mode"]
    if file["mode"] != usual_mode and file["change"] != "deleted":
        yield f"now {_MODES.get(file['mode'], 'a submodule')}"
    if omitted := file.get("omitted"):
        what = "binary file" if omitted == "binary" else "too large to show"
        yield f"{what}, {file['size']:,} bytes"
    elif not file.get("hunks") and file["change"] in ("added", "deleted"):
        yield "empty file"


def _hunk_rows(index: int, file: Json, is_split: bool) -> Iterator[Row]:
    for hunk in re.split("(?m)^(?=@@ )", file.get("hunks", ""))[1:]:
        heading, *lines = hunk.removesuffix("\n").split("\n")
        starts = _HUNK.match(heading)
        assert starts is not None
        old, new = (HunkSide(file["path"], int(first)) for first in starts.groups())
        yield Row("hunk", index, heading)
        body = [line or " " for line in lines if not line.startswith("\\")]
        # Where every line ends in CRLF, that is the file's habit and no change.
        if all(
            line.endswith("\r") or after[:1] == "\\"
            for line, after in pairwise([*lines, ""])
            if line[:1] != "\\"
        ):
            body = [line.removesuffix("\r") for line in body]
        for is_context, run in groupby(body, lambda line: line[0] == " "):
            sides = [(_add(old, line, "+"), _add(new, line, "-")) for line in run]
            if is_split and not is_context:
                olds, news = (filter(None, side) for side in zip(*sides, strict=True))
                sides = list(zip_longest(olds, news))
            yield from (Row("code", index, "", *pair) for pair in sides)
        marks = [lines[at - 1][:1] for at, line in enumerate(lines) if line.startswith("\\")]
        if marks in (["-"], ["+"]):
            tense = "had" if marks == ["-"] else "has"
            yield Row("note", index, f"the file {tense} no line break at its end")


def _add(passage: HunkSide, line: str, other_sign: str) -> Code | None:
    if line[0] == other_sign:
        return None
    passage.lines.append(line[1:])
    return Code(passage, len(passage.lines) - 1, line[0])


def _anchor(rows: Sequence[Row], comment: Json) -> int:
    """The nearest line that still reads as it did, for the agent goes on; else the file's name."""
    quoted = comment["quote"].rpartition("\n")[2]
    fitting = (
        (abs(side.number - comment["last_line"]), at)
        for at, row in enumerate(rows)
        if comment["line"] and (side := row.old if comment["is_old"] else row.new)
        if side.text == quoted or (not comment["quote"] and side.number == comment["last_line"])
    )
    return min(fitting, default=(0, 0))[1]


def comment_on(rows: Sequence[Row], path: str) -> Json:
    """About the lines as they are now; about removed ones only if there are no others."""
    news, olds = [r.new for r in rows if r.new], [r.old for r in rows if r.old]
    lines = news or olds
    return {
        "path": path,
        "line": lines[0].number if lines else 0,
        "last_line": lines[-1].number if lines else 0,
        "is_old": bool(olds and not news),
        "quote": "\n".join(each.text for each in lines)[-50_000:],
        "text": "",
    }
