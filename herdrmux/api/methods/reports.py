"""What agents and their hooks say about a pane. A report that is ignored still succeeds."""

from typing import Literal

from herdrmux.agents.reports import Report
from herdrmux.agents.state import AgentState
from herdrmux.api.context import Api
from herdrmux.api.lookup import find_pane
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt64
from herdrmux.model.herdr.metadata import Presentation
from herdrmux.model.operations import agents, metadata


@method("pane.report_agent")
def report_agent(
    api: Api,
    *,
    pane_id: str,
    source: str,
    agent: str,
    state: Literal["idle", "working", "blocked", "unknown"],
    message: str | None,
    seq: UInt64 | None,
    agent_session_id: str | None,
    agent_session_path: str | None,
    resume_argv: list[str] | None,
) -> None:
    """Say what the agent in a pane is doing."""
    report = Report(
        source,
        agent,
        AgentState(state),
        message or "",
        seq,
        agent_session_id or "",
        agent_session_path or "",
        resume_argv=None if resume_argv is None else tuple(resume_argv),
    )
    agents.report_agent(api.world, find_pane(api.world, pane_id), report)


@method("pane.report_agent_session")
def report_agent_session(
    api: Api,
    *,
    pane_id: str,
    source: str,
    agent: str,
    seq: UInt64 | None,
    agent_session_id: str | None,
    agent_session_path: str | None,
    session_start_source: str | None,
    resume_argv: list[str] | None,
) -> None:
    """Say which conversation the agent in a pane is in."""
    report = Report(
        source,
        agent,
        seq=seq,
        conversation_id=agent_session_id or "",
        conversation_path=agent_session_path or "",
        start_source=session_start_source or "",
        resume_argv=None if resume_argv is None else tuple(resume_argv),
    )
    agents.report_agent(api.world, find_pane(api.world, pane_id), report)


@method("pane.release_agent")
def release_agent(api: Api, *, pane_id: str, source: str, agent: str, seq: UInt64 | None) -> None:
    """Withdraw one's own reports."""
    agents.release_agent(api.world, find_pane(api.world, pane_id), source, agent, seq)


@method("pane.clear_agent_authority")
def clear_authority(api: Api, *, pane_id: str, source: str | None, seq: UInt64 | None) -> None:
    """Drop the reports of one source, or of whichever holds the pane."""
    agents.clear_authority(api.world, find_pane(api.world, pane_id), source, seq)


@method("pane.report_metadata")
def report_metadata(
    api: Api,
    *,
    pane_id: str,
    source: str,
    agent: str | None,
    applies_to_source: str | None,
    title: str | None,
    display_agent: str | None,
    state_labels: dict[str, str] | None,
    tokens: dict[str, str | None] | None,
    seq: UInt64 | None,
    ttl_ms: UInt64 | None,
    clear_title: bool = False,
    clear_display_agent: bool = False,
    clear_state_labels: bool = False,
) -> None:
    """Set a pane's title, display name, state labels or tokens."""
    world, pane = api.world, find_pane(api.world, pane_id)
    kind = None if agent is None else agents.canonical_label(world, agent)
    shown = Presentation(title, display_agent, state_labels or {}, kind, applies_to_source)
    clearing = {
        "title": clear_title,
        "display_agent": clear_display_agent,
        "state_labels": clear_state_labels,
    }
    cleared = tuple(name for name, is_cleared in clearing.items() if is_cleared)
    report = metadata.MetadataReport(source, tokens or {}, seq, ttl_ms, shown, cleared)
    metadata.report_metadata(world, pane, report)
