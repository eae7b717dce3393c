"""An agent's question, the keys that answer it, and what is typed in its prompt box."""

import re
from dataclasses import dataclass
from textwrap import dedent

from herdrmux.agents.detection.reading import matching_rules
from herdrmux.agents.detection.regions import Evidence, Lines
from herdrmux.agents.manifests.manifest import Answering, Manifest, Words
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.agents.state import AgentState
from herdrmux.language.patterns import time_limit
from herdrmux.terminal.colours import DEFAULT
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.style import DIM

_CURSOR = "[❯›>→●▶]"
_NUMBERED = re.compile(rf"\s*({_CURSOR})?\s*([0-9]{{1,2}})[.)]\s+(\S.*)")
_POINTED = re.compile(rf"\s*{_CURSOR} +(?=\S)")
_SAYS_YES = re.compile(r"(?i)(yes|allow|approve|accept|trust|proceed)\b")


@dataclass(frozen=True)
class AnswerOption:
    label: str
    keys: Words  # none if there is no known way to choose it


@dataclass(frozen=True)
class Question:
    """Keys are named as for `send-keys`. Where there are none, that answer does not apply."""

    lines: Words
    options: tuple[AnswerOption, ...]
    approve: Words
    deny: Words

    @property
    def wording(self) -> str:
        """The same for as long as the question is, whatever the selection or the wrapping."""
        return "".join(re.sub(rf"^\s*{_CURSOR}|[\s\u2500-\u259f]", "", line) for line in self.lines)


def read_question(manifest: Manifest, evidence: Evidence) -> Question | None:
    """None unless a rule finds a dialog on the screen. Raises UserError for a slow pattern."""
    matching = matching_rules(manifest, evidence, only_first=False)
    blocked = (rule for rule in matching if rule.state is AgentState.BLOCKED)
    rule = next((rule for rule in blocked if not rule.region.name.startswith("osc_")), None)
    if rule is None or matching[0].state is not AgentState.BLOCKED:
        return None
    with time_limit():
        lines = dedent("\n".join(rule.answering.question.lines(evidence))).strip("\n").split("\n")
    options = _options(lines, rule.answering)
    saying_yes = (option.keys for option in options if _SAYS_YES.match(option.label))
    approve = rule.answering.approve or next(saying_yes, ())
    return Question(tuple(lines), options, approve, rule.answering.deny)


def _options(lines: Lines, answering: Answering) -> tuple[AnswerOption, ...]:
    numbered = _numbered_choices(lines)
    labels, selected = numbered or _pointed_choices(lines) or ([], None)

    def keys(index: int) -> Words:
        if numbered and answering.choose and index < 9:
            return tuple(key.replace("{n}", str(index + 1)) for key in answering.choose)
        if selected is None:
            return ()
        return (*["Down" if index > selected else "Up"] * abs(index - selected), "Enter")

    return tuple(AnswerOption(label, keys(index)) for index, label in enumerate(labels))


def _numbered_choices(lines: Lines) -> tuple[list[str], int | None] | None:
    """The last list that counts from 1: one above it may be part of what is asked about."""
    labels: list[str] = []
    selected = None
    for line in lines:
        match = _NUMBERED.fullmatch(line)
        if match and match[2] == "1":
            labels, selected = [], None
        if match and int(match[2]) == len(labels) + 1:
            selected = len(labels) if match[1] else selected
            labels.append(re.split(r"\s{2,}", match[3])[0])
        elif _POINTED.match(line):
            labels = []
    return (labels, selected) if labels else None


def _pointed_choices(lines: Lines) -> tuple[list[str], int] | None:
    """The paragraph that holds the cursor, where a choice starts in the cursor's column."""
    pointed = [(n, match.end()) for n, line in enumerate(lines) if (match := _POINTED.match(line))]
    if not pointed:
        return None
    at, column = pointed[-1]

    def neighbours(step: int) -> list[str]:
        found = []
        for line in lines[at::step][1:]:
            if not line.strip():
                break
            if len(line) - len(line.lstrip()) == column:
                found.append(line.strip())
        return found[::step]

    above, below = neighbours(-1), neighbours(1)
    return ([*above, lines[at][column:], *below], len(above)) if above or below else None


def read_draft(manifest: Manifest, screen: Screen) -> str | None:
    """What has been typed and not sent. None if the prompt box cannot be found."""
    box, evidence = manifest.prompt, Evidence.of(screen)
    if box.region is None or read_question(manifest, evidence) is not None:
        return None
    with time_limit():
        lines, marker = box.region.lines(evidence), rust_regex(box.marker)
        if not lines or not marker.match(lines[0]):
            return None
        lines = [line[found.end() :] if (found := marker.match(line)) else line for line in lines]
        text = "\n".join(line.strip(" \xa0\u200b") for line in lines).strip()
        if box.placeholder and rust_regex(box.placeholder).fullmatch(text):
            return ""
    return "" if box.suggests and text.partition("\n")[0] == _faint_after_cursor(screen) else text


def _faint_after_cursor(screen: Screen) -> str | None:
    line, start = screen.snapshot().line(screen.cursor.y), screen.cursor.x
    spans = line.spans(start, screen.columns)
    styles = [style for left, right, style in spans if line.plain(left, right).strip()]
    is_faint = styles and (styles[-1].attrs & DIM or styles[-1].fg != DEFAULT)
    return line.plain(start, screen.columns).strip() if is_faint else None
