"""The part of an agent's screen that is its conversation: no input box, footer or dialog."""

import re
from collections.abc import Sequence
from itertools import pairwise

from herdrmux.agents.detection.regions import Evidence, Lines, Region
from herdrmux.agents.manifests.manifest import Manifest
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.language.patterns import time_limit
from herdrmux.terminal.width import cut_cells, text_width

_FOOTER_LINES = 16  # with a menu of commands
_STATUS_LINES = 3  # that one status may be wrapped over
_HEADER_LINES = 3  # between a rule and a box that has its own frame
_TOP = re.compile(r"\s*[╭╻┌]?[─▄]{2}")
_BOX_EDGE = re.compile(r"\s*\S[─▀]{40,}\S")
_RULE = re.compile(r"\s*──")
_SCROLL_BAR = re.compile(r"^((?!\s*[│┃]\s+\S).*?)\s+[│┃█]$")
_WRAP_MARGIN = 6  # that an agent may leave at the right of its text
_PROSE = re.compile(r"(?!.*\S {3})(?!.*[─-▟]$).*\w")
_CONTINUATION = re.compile(r"\s*(?=[(\"'`]?[^\W\d])(\S+)")
_UNFRAMED = Region(["unframed"])


def above_prompt_box(manifest: Manifest, evidence: Evidence) -> Lines:
    """The whole screen, if no box is at its foot. Raises UserError for a slow pattern."""
    box, lines = manifest.prompt, evidence.lines
    with time_limit():
        body = box.region.lines(evidence) if box.region else []
        if not body or not rust_regex(box.marker).match(body[0]):
            return lines
    last = len(lines) - len(body)
    starts = range(last, max(last - _FOOTER_LINES, 0) - 1, -1)
    forms = lines, _UNFRAMED.lines(evidence)
    top = next((n for form in forms for n in starts if form[n : n + len(body)] == body), None)
    if top is None:
        return lines
    if top and _TOP.match(lines[top - 1]):
        top -= 1
        header = range(max(top - _HEADER_LINES, 0), top * (not _RULE.match(lines[top])))
        top = next((n for n in header if _RULE.match(lines[n])), top)
    with time_limit():
        above = _without_side_panel(lines[:top], lines[top:])
        return _without_status(_without_scroll_bar(above), box.status)


def _without_side_panel(lines: Lines, box: Lines) -> Lines:
    """On a wide screen, one may stand to the right of the box's edge, across an empty gutter."""
    edge = max((len(line) for line in box if _BOX_EDGE.fullmatch(line)), default=0)
    is_beside = any(len(line) > edge for line in box)
    if not edge or not is_beside or any(cut_cells(line, edge, edge + 2).strip() for line in lines):
        return lines
    return [cut_cells(line, 0, edge).rstrip() for line in lines]


def _without_status(lines: Lines, pattern: str) -> Lines:
    end = max((n + 1 for n, line in enumerate(lines) if line.strip()), default=0)
    for top in range(end - 1, max(end - _STATUS_LINES, 0) - 1, -1) if pattern else ():
        if rust_regex(pattern).fullmatch("\n".join(lines[top:end])):
            return _without_status(lines[:top], pattern)
    return lines


def unwrapped(lines: Lines, columns: int) -> Lines:
    """Joins the lines of prose that an agent broke, for wrapping at another width."""
    joined: Lines = []
    for before, line in pairwise(["", *lines]):
        word = _CONTINUATION.match(line)
        is_full = word and text_width(f"{before} {word[1]}") > columns - _WRAP_MARGIN
        is_hanging = _indent(before) <= _indent(line) <= _indent(before) + 4
        if is_full and is_hanging and _PROSE.match(before) and _PROSE.match(line):
            joined[-1] += f" {line.lstrip()}"
        else:
            joined.append(line)
    return joined


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def above_dialog(evidence: Evidence, dialog: Sequence[str]) -> Lines:
    """What led up to a question whose lines are `dialog`."""
    wanted = [line.strip() for line in dialog if line.strip()]
    unframed = enumerate(_UNFRAMED.lines(evidence))
    filled = [(n, line.strip()) for n, line in unframed if line.strip()]
    for start in range(len(filled) - len(wanted), -1, -1) if wanted else ():
        if [line for _, line in filled[start : start + len(wanted)]] == wanted:
            top = filled[start][0]
            is_framed = start and _TOP.match(filled[start - 1][1])
            return _without_scroll_bar(evidence.lines[: filled[start - 1][0] if is_framed else top])
    return []


def _without_scroll_bar(lines: Lines) -> Lines:
    return [_SCROLL_BAR.sub(r"\1", line) if line[-1:] in "│┃█" else line for line in lines]
