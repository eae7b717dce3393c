"""Labels and reported metadata. The event is metadata-changed, with its pane or session."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from herdrmux.agents.detection.reading import printable
from herdrmux.agents.state import AgentState
from herdrmux.errors import CodedError
from herdrmux.model.event_names import EventName
from herdrmux.model.herdr.metadata import Metadata, MetadataToken, Presentation
from herdrmux.model.herdr.workspaces import terminal_title, without_spinner
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.world import World

MAX_TEXT_LENGTH = 80
MAX_TOKENS_A_REPORT = 16
MAX_TOKENS = 32
MAX_SOURCES = 32
MAX_TTL_MS = 86_400_000


@dataclass
class MetadataReport:
    source: str
    tokens: Mapping[str, str | None]
    seq: int | None = None
    ttl_ms: int | None = None
    shown: Presentation = field(default_factory=Presentation)
    cleared: tuple[str, ...] = ()  # fields of the presentation

    @property
    def given(self) -> list[str]:
        names = ("title", "display_agent", "state_labels")
        return [name for name in names if getattr(self.shown, name) not in (None, {})]


def label_pane(world: World, pane: Pane, label: str | None) -> None:
    pane.label = label
    _publish(world, pane)


def note_title(world: World, pane: Pane) -> None:
    title = without_spinner(terminal_title(world, pane))
    if title != pane.metadata.revised_title:
        pane.metadata.revised_title = title
        pane.metadata.revision += 1


def report_metadata(world: World, subject: Pane | Session, report: MetadataReport) -> None:
    """One that is out of date is ignored."""
    _check(report)
    held, source = subject.metadata, report.source
    if source in held.sequences and (report.seq is None or report.seq <= held.sequences[source]):
        return
    expires = report.ttl_ms and world.clock() + report.ttl_ms / 1000
    patch = {name: MetadataToken(_clean(text), expires) for name, text in report.tokens.items()}
    tokens = {name: token for name, token in (held.tokens | patch).items() if token.value}
    if len(tokens) > MAX_TOKENS:
        raise CodedError("metadata_token_limit", f"at most {MAX_TOKENS} tokens are kept")
    if report.seq is not None:
        if source not in held.sequences and len(held.sequences) >= MAX_SOURCES:
            message = f"at most {MAX_SOURCES} sources may number their reports"
            raise CodedError("metadata_sequence_source_limit", message)
        held.sequences[source] = report.seq
    _set_tokens(held, tokens)
    if report.given or report.cleared:
        _present(held, report, expires)
    _publish(world, subject)


def _present(held: Metadata, report: MetadataReport, expires: float | None) -> None:
    kept, new = held.presentations.pop(report.source, Presentation()), report.shown
    for name in report.cleared:
        setattr(kept, name, getattr(Presentation(), name))
    if new.title is not None:
        kept.title = _clean(new.title)
    if new.display_agent is not None:
        kept.display_agent = _clean(new.display_agent)
    if new.state_labels:
        labels = {state: _clean(text) for state, text in new.state_labels.items()}
        kept.state_labels = {state: text for state, text in labels.items() if text}
    if report.given:
        kept.agent, kept.holder, kept.expires = new.agent, new.holder, expires
    held.presentations = dict([*held.presentations.items(), (report.source, kept)][-MAX_SOURCES:])


def _check(report: MetadataReport) -> None:
    for source in (report.source, report.shown.holder):
        if source is not None and not re.fullmatch("[A-Za-z0-9:._-]{1,80}", source):
            message = "a source is 1 to 80 letters, digits and :._-"
            raise CodedError("invalid_metadata_source", message)
    if report.ttl_ms is not None and not 1 <= report.ttl_ms <= MAX_TTL_MS:
        raise CodedError("invalid_metadata_ttl", f"ttl_ms must be from 1 to {MAX_TTL_MS}")
    are_names_good = all(re.fullmatch("[A-Za-z0-9_-]{1,32}", name) for name in report.tokens)
    if len(report.tokens) > MAX_TOKENS_A_REPORT or not are_names_good:
        raise CodedError(
            "invalid_metadata_token",
            f"a report has at most {MAX_TOKENS_A_REPORT} tokens, "
            "each named by 1 to 32 letters, digits, _ and -",
        )
    if not set(report.shown.state_labels) <= set(AgentState):
        raise CodedError("invalid_state_label", f"the states are {', '.join(AgentState)}")
    if both := set(report.given) & set(report.cleared):
        raise CodedError("invalid_metadata_request", f"{min(both)} is both set and cleared")
    if not (report.given or report.cleared or report.tokens):
        raise CodedError("invalid_metadata_request", "the report sets and clears nothing")


def next_expiry(world: World) -> float | None:
    times = (time for subject in _subjects(world) for time in _expiries(subject.metadata))
    return min(times, default=None)


def expire(world: World) -> None:
    now = world.clock()

    def lasts(item: MetadataToken | Presentation) -> bool:
        return item.expires is None or item.expires > now

    for subject in _subjects(world):
        held = subject.metadata
        if any(time <= now for time in _expiries(held)):
            _set_tokens(held, {name: each for name, each in held.tokens.items() if lasts(each)})
            held.presentations = {k: each for k, each in held.presentations.items() if lasts(each)}
            _publish(world, subject)


def _expiries(held: Metadata) -> Iterator[float]:
    yield from filter(None, (each.expires for each in held.tokens.values()))
    yield from filter(None, (each.expires for each in held.presentations.values()))


def _set_tokens(held: Metadata, tokens: dict[str, MetadataToken]) -> None:
    before, held.tokens = held.token_values, tokens
    held.revision += held.token_values != before


def _clean(text: str | None) -> str:
    return printable(text or "", MAX_TEXT_LENGTH)


def _subjects(world: World) -> list[Pane | Session]:
    return [*world.panes.values(), *world.sessions.values()]


def _publish(world: World, subject: Pane | Session) -> None:
    if isinstance(subject, Pane):
        world.publish(EventName.METADATA_CHANGED, pane=subject)
    else:
        world.publish(EventName.METADATA_CHANGED, session=subject)
