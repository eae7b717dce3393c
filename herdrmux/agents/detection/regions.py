"""The parts of an agent's screen, and of what it has declared, that a rule can look at."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import partial, reduce

from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.errors import UserError
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.sequences.program_status import message_of, root_record

Lines = list[str]
_Selector = Callable[[Lines], Lines]


@dataclass(frozen=True)
class Evidence:
    lines: Lines
    title: str = ""
    progress: str = ""
    status: str = ""
    columns: int = 0  # if known

    @property
    def summary(self) -> str:
        """The state and the message that the program reports for itself as a whole."""
        root = root_record(self.status)
        return f"{root.get('state', '')} {message_of(root)}".strip()

    @classmethod
    def of(cls, screen: Screen) -> "Evidence":
        """The live screen, whatever a person has scrolled to, and never half an update."""
        snapshot, declared = screen.snapshot(), screen.declared
        rows = [snapshot.line(y).plain(0, screen.columns) for y in range(screen.lines)]
        said = declared.program_title, declared.progress, declared.program_status
        return cls(_trimmed(rows), *said, screen.columns)

    @classmethod
    def of_text(cls, text: str) -> "Evidence":
        return cls(_trimmed(text.split("\n")))


def _trimmed(rows: Lines) -> Lines:
    lines = [row.rstrip() for row in rows]
    while lines and not lines[-1]:
        lines.pop()
    return lines


def _rules(lines: Lines) -> list[int]:
    """The horizontal rules, which may carry a label."""
    stripped = enumerate(map(str.strip, lines))
    return [n for n, line in stripped if line.startswith("───") or line in ("─", "──")]


def _prompts(lines: Lines) -> list[int]:
    return [n for n, line in enumerate(lines) if line == "›" or line.startswith("› ")]


def _blocks(lines: Lines) -> list[int]:
    return [n for n, line in enumerate(lines) if line.startswith(("•", "■", "✗", "✓"))]


def _filled(lines: Lines) -> list[int]:
    return [n for n, line in enumerate(lines) if line.strip()]


def _after_last(marks: list[int], lines: Lines) -> Lines:
    return lines[marks[-1] + 1 :] if marks else lines


def _prompt_box_body(lines: Lines) -> Lines:
    rules = _rules(lines)
    return lines[rules[-2] + 1 : rules[-1]] if len(rules) > 1 else []


def _above_prompt_box(lines: Lines) -> Lines:
    rules = _rules(lines)
    return lines[: rules[-2]] if len(rules) > 1 else lines


def _last_above_prompt_box(lines: Lines) -> Lines:
    return list(filter(None, _above_prompt_box(lines)))[-1:]


def _current_prompt(lines: Lines) -> int | None:
    last = max(_prompts(lines), default=-1)
    return last if last > max(_blocks(lines), default=-1) else None


def _from_current_block(lines: Lines) -> Lines:
    blocks = _blocks(lines)
    return lines[blocks[-1] :] if blocks and _current_prompt(lines) is not None else []


def _around_last(side: str, pattern: str, lines: Lines) -> Lines:
    is_landmark = rust_regex(pattern).search
    at = next((n for n in reversed(range(len(lines))) if is_landmark(lines[n])), None)
    if at is None:
        return [] if side == "from" else lines
    return lines[:at] if side == "before" else lines[at + (side == "after") :]


def _unframed(lines: Lines) -> Lines:
    """Without the sides of boxes, or a scroll bar, so that wrapped words follow each other."""
    return [_SIDES.sub(lambda side: " " * len(side[0]), line).rstrip() for line in lines]


_SIDES = re.compile("[│┃█]+")
_SCREEN_REGIONS: dict[str, _Selector] = {
    "whole": lambda lines: lines,
    "whole_recent": lambda lines: lines,
    "unframed": _unframed,
    "after_last_horizontal_rule": lambda lines: _after_last(_rules(lines), lines),
    "prompt_box_body": _prompt_box_body,
    "above_prompt_box": _above_prompt_box,
    "last_non_empty_above_prompt_box": _last_above_prompt_box,
    "after_last_prompt_marker": lambda lines: _after_last(_prompts(lines), lines),
    "before_current_prompt_marker": lambda lines: lines[: _current_prompt(lines)],
    "whole_recent_without_current_prompt_marker": lambda lines: (
        lines if _current_prompt(lines) is None else []
    ),
    "current_prompt_block_marker": lambda lines: _from_current_block(lines)[:1],
    "after_current_prompt_block_marker": _from_current_block,
}
_COUNTED_REGIONS: dict[str, Callable[[int, Lines], Lines]] = {
    "bottom_lines": lambda count, lines: lines[-count:] if count else [],
    "bottom_non_empty_lines": lambda count, lines: (
        lines[min(_filled(lines)[-count:], default=0) :] if count else []
    ),
    "top_non_empty_lines": lambda count, lines: lines[
        : max(_filled(lines)[:count], default=-1) + 1
    ],
}
_DECLARED = {f"osc_{name}": name for name in ("title", "progress", "status", "summary")}
# Their text has no line break at its end.
_ONE_LINE = (*_DECLARED, "last_non_empty_above_prompt_box", "current_prompt_block_marker")
_LANDMARK = re.compile(r"(before|from|after)_last\((.+)\)", re.DOTALL)


class Region:
    """One name, or several, of which each narrows the one before."""

    def __init__(self, names: Sequence[str]) -> None:
        names = [name.strip() for name in names]
        if not names:
            raise UserError("the region is empty")
        self.name = " | ".join(names)
        self.patterns = [match[2] for match in map(_LANDMARK.fullmatch, names) if match]
        self._declared = _DECLARED.get(self.name)
        self._selectors = [] if self._declared else list(map(_selector, names))
        self._ending = "" if names[-1] in _ONE_LINE else "\n"

    def lines(self, evidence: Evidence) -> Lines:
        if self._declared:
            text: str = getattr(evidence, self._declared)
            return text.split("\n") if text else []
        return reduce(lambda lines, select: select(lines), self._selectors, evidence.lines)

    def text(self, lines: Lines) -> str:
        return "\n".join(lines) + self._ending if lines else ""


def _selector(name: str) -> _Selector:
    if name in _SCREEN_REGIONS:
        return _SCREEN_REGIONS[name]
    if landmark := _LANDMARK.fullmatch(name):
        return partial(_around_last, landmark[1], landmark[2])
    counted = re.fullmatch(r"(\w+)\(([0-9]{1,9})\)", name)
    if not counted or counted[1] not in _COUNTED_REGIONS:
        raise UserError(f"unknown region: {name}")
    if counted[1].startswith("top") and (counted[2][0] == "0" or int(counted[2]) > 65535):
        raise UserError(f"{name}: the count is 1 to 65535, with no leading zero")
    return partial(_COUNTED_REGIONS[counted[1]], int(counted[2]))
