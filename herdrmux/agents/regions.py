"""The parts of an agent's screen, and of what it has declared, that a rule can look at."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from herdrmux.errors import UserError
from herdrmux.terminal.screen import Screen

Lines = list[str]


@dataclass(frozen=True)
class Evidence:
    lines: Lines
    title: str = ""
    progress: str = ""
    status: str = ""

    @classmethod
    def of(cls, screen: Screen) -> "Evidence":
        """The live screen, whatever a person has scrolled to, and never half an update."""
        snapshot, declared = screen.snapshot(), screen.declared
        lines = [snapshot.line(y).plain(0, screen.columns).rstrip() for y in range(screen.lines)]
        while lines and not lines[-1]:
            lines.pop()
        return cls(lines, declared.title, declared.progress, declared.program_status)


Region = Callable[[Evidence], Lines]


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


def _current_prompt(lines: Lines) -> int | None:
    last = max(_prompts(lines), default=-1)
    return last if last > max(_blocks(lines), default=-1) else None


def _from_current_block(lines: Lines) -> Lines:
    blocks = _blocks(lines)
    return lines[blocks[-1] :] if blocks and _current_prompt(lines) is not None else []


_SCREEN_REGIONS: dict[str, Callable[[Lines], Lines]] = {
    "whole": lambda lines: lines,
    "whole_recent": lambda lines: lines,
    "after_last_horizontal_rule": lambda lines: _after_last(_rules(lines), lines),
    "prompt_box_body": _prompt_box_body,
    "above_prompt_box": _above_prompt_box,
    "last_non_empty_above_prompt_box": lambda lines: list(filter(None, _above_prompt_box(lines)))[
        -1:
    ],
    "after_last_prompt_marker": lambda lines: _after_last(_prompts(lines), lines),
    "before_current_prompt_marker": lambda lines: lines[: _current_prompt(lines)],
    "whole_recent_without_current_prompt_marker": lambda lines: (
        lines if _current_prompt(lines) is None else []
    ),
    "current_prompt_block_marker": lambda lines: _from_current_block(lines)[:1],
    "after_current_prompt_block_marker": _from_current_block,
}
_COUNTED_REGIONS: dict[str, Callable[[int, Lines], Lines]] = {
    "bottom_lines": lambda count, lines: lines[-count:],
    "bottom_non_empty_lines": lambda count, lines: lines[min(_filled(lines)[-count:], default=0) :],
    "top_non_empty_lines": lambda count, lines: lines[
        : max(_filled(lines)[:count], default=-1) + 1
    ],
}
_DECLARED_REGIONS: dict[str, Region] = {
    "osc_title": lambda evidence: [evidence.title],
    "osc_progress": lambda evidence: [evidence.progress],
    "osc_status": lambda evidence: [evidence.status],
}


def find_region(name: str) -> Region:
    if name in _DECLARED_REGIONS:
        return _DECLARED_REGIONS[name]
    counted = re.fullmatch(r"(\w+)\(([1-9][0-9]{0,4})\)", name)
    if counted and counted[1] in _COUNTED_REGIONS:
        select: Callable[[Lines], Lines] = partial(_COUNTED_REGIONS[counted[1]], int(counted[2]))
    elif name in _SCREEN_REGIONS:
        select = _SCREEN_REGIONS[name]
    else:
        raise UserError(f"unknown region: {name}")
    return lambda evidence: select(evidence.lines)
