"""Takes an agent's dialog apart, so that it can be laid out at another width."""

import re
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

from herdrmux.agents.choices import CURSOR, read_choices

_LEAD = re.compile(rf"\s*({CURSOR}\s*)?(\[?[0-9]{{1,2}}[.)\]]\s+|[0-9a-z] \([○●•]\) |[○◉] )?")
# The agent's own keys, which are not the inbox's.
_KEY_HINTS = re.compile(
    r"(?i)(\b(esc|escape|enter|tab)\b|[↵⏎])\W{0,3}(to\s+)?"
    r"(cancel|confirm|select|submit|dismiss|amend|exit|close|reject|skip)|↑/?↓|⇆"
)
_HINT_LINES = 3


class ShownOption(NamedTuple):
    place: int  # among all of them, some of which may have scrolled out of sight
    label: str
    note: str = ""


class Dialog(NamedTuple):
    question: Sequence[str]
    options: Sequence[ShownOption] = ()


def is_rule(line: str) -> bool:
    return bool(line.strip()) and not line.strip(" ─━═╌┄▀▄╭╮╰╯┌┐└┘╹╻├┤")


def split_dialog(lines: Sequence[str], labels: Sequence[str]) -> Dialog:
    """Only the agent's hints on its keys are left out. What follows the options goes above them."""
    options = [ShownOption(place, label) for place, label in enumerate(labels) if label]
    if not options:
        return Dialog(_trimmed(lines))
    buttons = [n for n, line in enumerate(lines) if all(each.label in line for each in options)]
    starts = _starts(lines, options)
    if not starts and buttons and options[1:]:
        return Dialog(_trimmed([*lines[: buttons[-1]], *_told(lines[buttons[-1] + 1 :])]), options)
    if not starts:
        return Dialog(_trimmed(lines), options)
    after = range(starts[-1] + 1, len(lines))
    end = next((n for n in after if not _is_words(lines[n])), len(lines))
    blocks = (lines[start:stop] for start, stop in pairwise([*starts, end]))
    noted = [o._replace(note=_note(b, o.label)) for o, b in zip(options, blocks, strict=True)]
    return Dialog(_trimmed([*_trimmed(lines[: starts[0]]), *_told(lines[end:])]), noted)


def _is_words(line: str) -> bool:
    return any(map(str.isalnum, line)) and not _KEY_HINTS.search(line)


def _starts(lines: Sequence[str], options: Sequence[ShownOption]) -> list[int]:
    """The line on which each option starts; none unless all are found."""
    if (choices := read_choices(list(lines), max(map(len, lines), default=0))) is None:
        return []
    starts = [choices.start - 1]
    for option in options:
        rest = range(starts[-1] + 1, len(lines))
        start = next((n for n in rest if _begins(lines[n], option, choices.is_numbered)), None)
        if start is None:
            return []
        starts.append(start)
    return starts[1:]


def _begins(line: str, option: ShownOption, is_numbered: bool) -> bool:
    text = _LEAD.sub("", line, count=1)
    has_number = any(map(str.isalnum, line.removesuffix(text)))
    return text.split()[:1] == option.label.split()[:1] and (has_number or not is_numbered)


def _note(block: Sequence[str], label: str) -> str:
    """The words that are not its label's. They may stand in a column beside it."""
    rest, kept = "".join(label.split()), []
    for line in (_LEAD.sub("", block[0], count=1), *block[1:]):
        for word in () if is_rule(line) else line.split():
            if rest.startswith(word):
                rest = rest.removeprefix(word)
            else:
                kept.append(word)
    return " ".join(kept)


def _told(lines: Sequence[str]) -> list[str]:
    """The paragraphs that are not about keys."""
    paragraphs = (list(each) for _, each in groupby(lines, lambda line: bool(line.strip())))
    told = (
        each for each in paragraphs if each[_HINT_LINES:] or not _KEY_HINTS.search(" ".join(each))
    )
    return [line for each in told if any(map(_is_words, each)) for line in ("", *each)]


def _trimmed(lines: Sequence[str]) -> Sequence[str]:
    filled = [n for n, line in enumerate(lines) if line.strip() and not is_rule(line)]
    return lines[filled[0] : filled[-1] + 1] if filled else []
