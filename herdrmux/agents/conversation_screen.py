"""The part of an agent's screen that is its conversation: no input box, footer or dialog."""

import re
from collections.abc import Sequence

from herdrmux.agents.detection.regions import Evidence, Lines, Region
from herdrmux.agents.manifests.manifest import Manifest
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.language.patterns import time_limit

_FOOTER_LINES = 10
_HEADER_LINES = 3  # between a rule and a box that has its own frame
_TOP = re.compile(r"\s*[╭╻┌]?[─▄]{2}")
_RULE = re.compile(r"\s*──")
_SCROLL_BAR = re.compile(r"^((?!\s*[│┃]\s+\S).*?)\s+[│┃█]$")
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
    return _without_scroll_bar(lines[:top])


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
