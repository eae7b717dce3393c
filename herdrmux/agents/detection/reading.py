"""What a pane's program is doing, from what it says itself and from a manifest's rules."""

import base64
import binascii
from collections import Counter
from typing import NamedTuple
from weakref import WeakKeyDictionary

from herdrmux.agents.detection.regions import Evidence, Lines
from herdrmux.agents.manifests.manifest import Manifest, Rule
from herdrmux.agents.state import AgentState, Observation
from herdrmux.errors import UserError
from herdrmux.language.patterns import PatternTooSlow, time_limit
from herdrmux.terminal.program_status import fields

MAX_MESSAGE_LENGTH = 400
# Once may be the machine's fault.
_MOST_OVERRUNS = 2

_overruns: WeakKeyDictionary[Manifest, Counter[Rule]] = WeakKeyDictionary()


class SlowRule(UserError):
    def __init__(self, rule: Rule, is_dropped: bool) -> None:
        super().__init__(f"rule {rule.id}: takes too long{', so it is left out' * is_dropped}")
        self.is_dropped = is_dropped


class ProgramStatus(NamedTuple):
    state: AgentState
    app: str
    message: str


class Reading(NamedTuple):
    observation: Observation
    rule: Rule | None  # the one that won, even if the program's own word outranks it
    by_program: bool = False


def printable(text: str, most: int = MAX_MESSAGE_LENGTH) -> str:
    """A program's words on one line, with nothing that a terminal would act on."""
    return "".join(filter(str.isprintable, " ".join(text.split())))[:most]


def program_status(records: str) -> ProgramStatus | None:
    """The most urgent of the OSC 7501 records. `done` and `error` are idle."""
    found = [fields(record) for record in records.split("\n") if record]
    ranks = {"blocked": 2, "working": 1}
    top = max(reversed(found), key=lambda each: ranks.get(each.get("state", ""), 0), default=None)
    if top is None or top.get("state") == "clear":
        return None
    try:
        message = base64.b64decode(top.get("msg", "") + "==").decode(errors="replace")
    except (binascii.Error, ValueError):
        message = ""
    state = AgentState(top["state"]) if top.get("state") in ranks else AgentState.IDLE
    app = next((each["app"] for each in found if each.get("app")), "")
    return ProgramStatus(state, printable(app, 32), printable(message))


def matching_rules(manifest: Manifest, evidence: Evidence, only_first: bool) -> list[Rule]:
    """The winner comes first. Raises SlowRule; a rule that overruns again is left out for good."""
    overruns, found = _overruns.setdefault(manifest, Counter()), []
    rules = [rule for rule in manifest.ranked_rules if overruns[rule] < _MOST_OVERRUNS]
    regions: dict[str, tuple[Lines, str]] = {}
    at = 0
    try:
        with time_limit():
            for at, rule in enumerate(rules):  # noqa: B007
                if rule.region.name not in regions:
                    lines = rule.region.lines(evidence)
                    regions[rule.region.name] = lines, rule.region.text(lines)
                if rule.gate.holds(*regions[rule.region.name]):
                    found.append(rule)
                    if only_first:
                        break
    except PatternTooSlow:
        overruns[rules[at]] += 1
        raise SlowRule(rules[at], overruns[rules[at]] == _MOST_OVERRUNS) from None
    return found


def read_state(manifest: Manifest | None, evidence: Evidence) -> Reading:
    """The program's own word counts, unless the screen shows a dialog or background work."""
    rule = (
        next(iter(matching_rules(manifest, evidence, only_first=True)), None) if manifest else None
    )
    said = program_status(evidence.status)
    if said is not None:
        shows_dialog = rule and rule.visible and rule.state is AgentState.BLOCKED
        goes_on = rule and rule.background and said.state is AgentState.IDLE
        if said.state is AgentState.BLOCKED or not (shows_dialog or goes_on):
            return Reading(Observation(said.state, True, message=said.message), rule, True)
    if rule is None:
        state = manifest.fallback if manifest else AgentState.UNKNOWN
        return Reading(Observation(state, guessed=True), None)
    return Reading(Observation(None if rule.keeps_state else rule.state, rule.visible), rule)
