"""What a pane's program is doing, from what it says itself and from a manifest's rules."""

from collections import Counter
from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple
from weakref import WeakKeyDictionary

from herdrmux.agents.detection.regions import Evidence, Lines
from herdrmux.agents.manifests.manifest import Manifest, Rule
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.agents.outcomes import Outcome
from herdrmux.agents.state import AgentState, Observation
from herdrmux.errors import UserError
from herdrmux.language.patterns import PatternTooSlow, time_limit
from herdrmux.terminal.sequences.program_status import fields, message_of, root_record

MAX_MESSAGE_LENGTH = 400
# Once may be the machine's fault.
_MOST_OVERRUNS = 2
_RETRY_ROWS = 12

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
    state = AgentState(top["state"]) if top.get("state") in ranks else AgentState.IDLE
    app = next((each["app"] for each in found if each.get("app")), "")
    return ProgramStatus(state, printable(app, 32), printable(message_of(top)))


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
    """The program's own word counts, unless a rule sees a dialog or knows its background work."""
    rule = (
        next(iter(matching_rules(manifest, evidence, only_first=True)), None) if manifest else None
    )
    said = program_status(evidence.status)
    if said is not None and manifest and rule and _has_failed(manifest, rule, evidence):
        failed = Observation(rule.state, True, message=said.message, outcome=Outcome.FAILED)
        return Reading(failed, rule, True)
    if said is not None:
        shows_dialog = rule and rule.visible and rule.state is AgentState.BLOCKED
        knows_better = rule and rule.background and said.state is not rule.state
        if said.state is AgentState.BLOCKED or not (shows_dialog or knows_better):
            return Reading(Observation(said.state, True, message=said.message), rule, True)
    if rule is None:
        state = manifest.fallback if manifest else AgentState.UNKNOWN
        return Reading(Observation(state, guessed=True), None)
    return Reading(Observation(None if rule.keeps_state else rule.state, rule.visible), rule)


def _has_failed(manifest: Manifest, rule: Rule, evidence: Evidence) -> bool:
    """It says that it is blocked, but there is nothing to answer. Its spinner may still be up."""
    root = root_record(evidence.status)
    is_failure = root.get("state") == "blocked" and root.get("kind") in manifest.reporting.fails_on
    return is_failure and rule.state in (AgentState.IDLE, AgentState.WORKING)


def with_details(seen: Observation, manifest: Manifest | None, evidence: Evidence) -> Observation:
    """Why a working agent retries, or how an idle one says that its turn ended."""
    if seen.state is AgentState.IDLE and seen.outcome is None:
        said = root_record(evidence.status).get("state", "")
        return replace(seen, outcome={"done": Outcome.OK, "error": Outcome.FAILED}.get(said))
    if seen.state is AgentState.WORKING and manifest and manifest.retrying:
        rows = list(filter(None, evidence.lines))[-_RETRY_ROWS:]
        with suppress(PatternTooSlow), time_limit():
            for found in filter(None, map(rust_regex(manifest.retrying).search, rows)):
                seen = replace(seen, retrying=printable(found[found.lastindex or 0]) or "an error")
    return seen
