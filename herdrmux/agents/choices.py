"""The options of a dialog, read by their shape."""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from herdrmux.agents.detection.regions import Lines
from herdrmux.terminal.width import text_width

CURSOR = "[❯›>→●▶]"
_NUMBERED = re.compile(rf"\s*({CURSOR})?\s*\[?([0-9]{{1,2}})[.)\]]\s+(\S.*)")
_RADIO_BUTTON = re.compile(r"\s*([0-9a-z]) \(([○●•])\) (\S.*)")
_POINTED = re.compile(rf"\s*{CURSOR} +(?=\S)")
_COLUMN_GAP = re.compile(r"\s{2,}")
_WRITE_IN = re.compile(r"(?i)\W*(type (something|your)|other( \(type|:)|enter a custom)")
_KEY_HINT = re.compile(r"(?i)(\benter\b|↵|⏎)\W*(to\s+)?(select|confirm|submit|accept|continue)")
_YES_OR_NO = re.compile(r"(?i)[\[(]y(es)?/no?(/\w+)*[\])]\W*\Z")
_PAUSE = re.compile(r"(?i)\bpress (enter|return|any key) to (continue|accept|agree|proceed)")
# What a frame and its padding take from the right of a line.
_MARGIN = 2
_MENU_LINES = 16


class Choices(NamedTuple):
    labels: list[str]  # an empty one has scrolled out of sight
    selected: int | None
    start: int  # the line of the first that shows
    is_numbered: bool = False
    hotkeys: Sequence[str] = ()  # where they are not the numbers


def read_choices(lines: Lines, width: int) -> Choices | None:
    return _radio_buttons(lines) or _numbered(lines, width) or _pointed(lines, width)


def is_write_in(label: str) -> bool:
    """Whether the option stands for words of one's own."""
    return _WRITE_IN.match(label) is not None


def asks_yes_or_no(lines: Lines) -> bool:
    return _YES_OR_NO.search("".join(lines[-1:])) is not None


def looks_like_dialog(lines: Lines) -> bool:
    """For a screen that no rule knows: it ends in a menu, in `[y/n]`, or in a pause for a key."""
    foot = [re.sub("[│┃]", " ", line) for line in lines[-_MENU_LINES:]]
    words = [line for line in foot if any(map(str.isalnum, line))]
    choices = read_choices(foot, max(map(len, foot), default=0) * 2)
    has_menu = choices is not None and choices.selected is not None and len(choices.labels) > 1
    last = "".join(words[-1:])
    ends_menu = _NUMBERED.fullmatch(last) or any(map(_KEY_HINT.search, words[-2:]))
    return asks_yes_or_no(words) or bool(_PAUSE.search(last) or (has_menu and ends_menu))


def _radio_buttons(lines: Lines) -> Choices | None:
    """Each follows its key, as in `1 (●) Yes`."""
    found = {at: match for at, line in enumerate(lines) if (match := _RADIO_BUTTON.fullmatch(line))}
    start = max((at for at, match in found.items() if match[1] == "1"), default=None)
    if start is None:
        return None
    buttons = [match for at, match in found.items() if at >= start]
    selected = next((at for at, match in enumerate(buttons) if match[2] != "○"), None)
    labels = [_COLUMN_GAP.split(match[3])[0] for match in buttons]
    return Choices(labels, selected, start, True, [match[1] for match in buttons])


def _numbered(lines: Lines, width: int) -> Choices | None:
    """The last list: one above it may be part of what is asked about."""
    labels: list[str] = []
    selected, start = None, 0
    for at, line in enumerate(lines):
        match = _NUMBERED.fullmatch(line)
        number = int(match[2]) if match else 0
        if number == 1 or (number and not labels):
            labels, selected, start = [""] * (number - 1), None, at
        if match and number == len(labels) + 1:
            selected = len(labels) if match[1] else selected
            labels.append(_whole_label(lines[at:], match.start(3), width))
        elif _POINTED.match(line) and not (labels and is_write_in(labels[-1])):
            labels = []
    is_list = labels and (labels[0] or selected is not None)
    return Choices(labels, selected, start, True) if is_list else None


def _whole_label(lines: Lines, column: int, width: int) -> str:
    """Its next line may be the rest of it, or a description."""
    label, *beside = _COLUMN_GAP.split(lines[0][column:])
    for above, line in pairwise(lines):
        if not line.strip() or _NUMBERED.fullmatch(line):
            break
        if not (_indent(line) == column if beside else _wraps(above, line, width)):
            break
        label = _joined(label, _COLUMN_GAP.split(line.strip())[0])
    return label


def _pointed(lines: Lines, width: int) -> Choices | None:
    """The paragraph that holds the cursor, where a choice starts in the cursor's column."""
    pointed = [(n, match.end()) for n, line in enumerate(lines) if (match := _POINTED.match(line))]
    if not pointed:
        return None
    at, column = pointed[-1]
    first = next((n + 1 for n in reversed(range(at)) if not lines[n].strip()), 0)
    labels: dict[int, str] = {}
    for n, line in enumerate(lines[first:], first):
        if not line.strip():
            break
        if n == at or _indent(line) >= column:
            text = line[column:].strip()
            goes_on = n != at and labels and not text[0].isupper()
            if goes_on and _wraps(lines[n - 1], line, width):
                labels[max(labels)] = _joined(labels[max(labels)], text)
            elif n == at or _indent(line) == column:
                labels[n] = _COLUMN_GAP.split(text.removeprefix("○ ").removeprefix("◉ "))[0]
    if len(labels) < 2:
        return None
    return Choices(list(labels.values()), list(labels).index(at), min(labels))


def _wraps(above: str, line: str, width: int) -> bool:
    return text_width(f"{above} {line.split()[0]}") > width - _MARGIN


def _joined(start: str, rest: str) -> str:
    return start + " " * (not re.search(r"\S[-/]$", start)) + rest


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip())


def odd_one_out(looks: Sequence[object]) -> int | None:
    """Among buttons, the selected one is the one that looks like no other."""
    lone = [at for at, look in enumerate(looks) if looks.count(look) == 1]
    return lone[0] if len(lone) == 1 else None
