"""An agent's question, the keys that answer it, and what is typed in its prompt box."""

import re
from dataclasses import dataclass
from textwrap import dedent

from herdrmux.agents.choices import CURSOR, Choices, odd_one_out, read_choices
from herdrmux.agents.detection.reading import matching_rules
from herdrmux.agents.detection.regions import Evidence, Lines
from herdrmux.agents.manifests.manifest import Answering, Manifest, Words
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.agents.state import AgentState
from herdrmux.language.patterns import time_limit
from herdrmux.terminal.colours import DEFAULT
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.style import DIM, ITALIC
from herdrmux.terminal.width import text_width

_SAYS_YES = re.compile(r"(?i)(yes|allow|approve|accept|trust|proceed)\b")
_SAYS_NO = re.compile(r"(?i)(no|deny|reject)\b")
# A yes to more than was asked, which some agents list first. A narrow pane may cut it short.
_GRANTS_MORE = re.compile(
    r"(?i)\balways\b|this session|\band don|\band( do?)?\W*$|allow al{0,2}\b"
    r"|\bauto[- ]?(accept|approv|edit|mode|pilot)|\band (auto|bypass|remember|switch|use auto)"
    r"|\b(automatically|permanently|from now on|bypass permissions|yolo mode)\b"
)
_DECORATION = re.compile(rf"^\s*{CURSOR}|[\s\u2500-\u259f▲▼]")


@dataclass(frozen=True)
class AnswerOption:
    label: str
    keys: Words  # from the present selection; none if there is no known way to choose it


@dataclass(frozen=True)
class Question:
    """Keys are named as for `send-keys`. Where there are none, that answer does not apply."""

    lines: Words
    options: tuple[AnswerOption, ...]
    approve: Words
    deny: Words
    approving: int | None = None  # the option that `approve` chooses
    denying: int | None = None
    options_start: int | None = None  # among the lines
    is_field_shut: bool = False  # its option for one's own words takes them only once chosen
    may_confirm_deny: bool = False  # a refusal may open a second dialog
    confirms_deny: bool = False  # this is that dialog

    @property
    def wording(self) -> str:
        """The same for as long as the question is, whatever the selection or the wrapping."""
        return "".join(_DECORATION.sub("", line) for line in self.lines)

    @property
    def subject(self) -> str:
        """The wording above the options. What is below may change with the selection."""
        return "".join(_DECORATION.sub("", line) for line in self.lines[: self.options_start])


def read_question(
    manifest: Manifest, evidence: Evidence, screen: Screen | None = None
) -> Question | None:
    """None unless a rule finds a dialog on the screen. Raises UserError for a slow pattern.

    Only `screen` has the colours that tell which button is selected.
    """
    matching = matching_rules(manifest, evidence, only_first=False)
    blocked = (rule for rule in matching if rule.state is AgentState.BLOCKED)
    rule = next((rule for rule in blocked if not rule.region.name.startswith("osc_")), None)
    if rule is None or matching[0].state is not AgentState.BLOCKED:
        return None
    answering = rule.answering
    with time_limit():
        text = "\n".join(answering.question.lines(evidence)).strip("\n")
        is_shut = bool(answering.field) and not rust_regex(answering.field).search(text)
        confirms = bool(answering.confirm_deny and rust_regex(answering.confirm_deny).search(text))
    lines, width = text.split("\n"), evidence.columns or max(map(len, evidence.lines), default=0)
    buttons = _buttons(lines, answering.buttons, screen)
    choices = buttons or read_choices(lines, width)
    options = _options(choices, answering, buttons is not None) if choices else ()
    yes = next((at for at, option in enumerate(options) if _approves_once(option.label)), None)
    noes = (at for at, option in enumerate(options) if _SAYS_NO.match(option.label))
    no = None if answering.deny else next(noes, None)
    deny = answering.deny if no is None else options[no].keys
    if yes is not None and options[yes].keys and (buttons or not answering.approve):
        approve = options[yes].keys
    else:
        # Enter would press whichever button is selected, and that cannot be seen.
        is_blind = screen is not None and answering.buttons and "Enter" in answering.approve
        approve, yes = () if is_blind else answering.approve, None
    shown, start = tuple(dedent(text).split("\n")), choices.start if choices else None
    if confirms and not options:
        return Question(shown, (), (), ("Enter",), confirms_deny=True)
    return Question(
        shown, options, approve, deny, yes, no, start, is_shut, bool(answering.confirm_deny)
    )


def _approves_once(label: str) -> bool:
    return bool(_SAYS_YES.match(label)) and not _GRANTS_MORE.search(label)


def _options(choices: Choices, answering: Answering, is_row: bool) -> tuple[AnswerOption, ...]:
    selected, (back, on) = choices.selected, ("Left", "Right") if is_row else ("Up", "Down")

    def keys(index: int) -> Words:
        if choices.is_numbered and answering.choose and index < 9:
            hotkey = choices.hotkeys[index] if choices.hotkeys else str(index + 1)
            return tuple(key.replace("{n}", hotkey) for key in answering.choose)
        if selected is None:
            return ()
        return (*[on if index > selected else back] * abs(index - selected), "Enter")

    labels = enumerate(choices.labels)
    return tuple(AnswerOption(label, keys(index) if label else ()) for index, label in labels)


def _buttons(lines: Lines, labels: Words, screen: Screen | None) -> Choices | None:
    def holds_all(line: str) -> bool:
        return all(label in line for label in labels)

    if not labels or not any(map(holds_all, lines)):
        return None
    start, looks = max(n for n, line in enumerate(lines) if holds_all(line)), []
    for y in range(screen.lines) if screen else ():
        assert screen is not None
        row = screen.snapshot().line(y)
        if holds_all(text := row.plain(0, screen.columns)):
            columns = (text_width(text.partition(label)[0]) for label in labels)
            looks = [next(iter(row.spans(x, x + 1)))[2] for x in columns]
    return Choices(list(labels), odd_one_out(looks), start)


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
    text = line.plain(start, screen.columns).rstrip()
    is_framed, text = text.endswith("│"), text.removesuffix("│")
    spans = line.spans(start, start + text_width(text))
    styles = [style for left, right, style in spans if line.plain(left, right).strip()]
    if not styles:
        return None
    # In a frame, what is typed may have a colour too.
    is_faint = styles[-1].attrs & (DIM | ITALIC) or (styles[-1].fg != DEFAULT and not is_framed)
    return text.strip() if is_faint else None
