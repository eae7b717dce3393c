"""What becomes of the agents in panes. `pane.agent` is always derived from `pane.tracking`.

Events, each with its pane:

    agent-changed    it came, went, or has another kind or state; `detail` is the state before
    agent-blocked    after agent-changed, when it starts to wait for an answer
    agent-done       after agent-changed, when it ends a turn that nobody is watching
    agent-failed     after agent-changed and in place of agent-done, watched or not; likewise
                     agent-limited and agent-exited
    agent-turn-ended after those, for every turn; `detail` is the outcome, if it is known
    agent-leaving    before all that is known of it is forgotten
    agent-described  its name, message, launch, conversation, resume command or usage changed
"""

import re
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from herdrmux.agents.detection.identify import AgentProcess
from herdrmux.agents.detection.reading import printable
from herdrmux.agents.manifests.manifest import Manifest
from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.agents.reports import Report, ResumeCommand, check_resume_argv
from herdrmux.agents.resuming.in_band import read_announcement
from herdrmux.agents.state import AgentState, AgentStatus, Debounced, Observation
from herdrmux.agents.tracking import PendingLaunch
from herdrmux.agents.transcripts.digest import Account
from herdrmux.agents.turns import Turn
from herdrmux.errors import CodedError
from herdrmux.model.event_names import EventName
from herdrmux.model.herdr.workspaces import is_watched_headless
from herdrmux.model.pane import Pane
from herdrmux.model.world import World

MAX_LABEL_LENGTH = 80
IN_BAND = "osc:7577"


def agents_by_urgency(panes: Iterable[Pane]) -> list[tuple[Pane, AgentStatus]]:
    """Within one state, the one that has been in it longest comes first."""
    agents = ((pane, pane.listed_agent) for pane in panes if pane.listed_agent)
    return sorted(agents, key=lambda pair: (-pair[1].urgency, pair[1].since))


def pane_of_agent(world: World, name: str) -> Pane | None:
    return next((p for p in world.panes.values() if name and p.tracking.name == name), None)


def manifest_of(world: World, pane: Pane) -> Manifest | None:
    """Of the agent that is on the pane's screen, whatever a reporter calls it."""
    kind = pane.tracking.screen_kind
    return world.manifests.find(kind) if kind else None


def is_watched(world: World, pane: Pane) -> bool:
    return any("focused" in client.flags for client in world.viewers(pane.window))


def mark_seen(world: World, panes: Iterable[Pane]) -> None:
    for pane in panes:
        if pane.agent is not None and pane.agent.state is AgentState.DONE:
            pane.agent_slot.status = replace(pane.agent, state=AgentState.IDLE)
            world.publish(EventName.AGENT_CHANGED, pane=pane, detail=AgentState.DONE)
        elif pane.agent_slot.exited is not None:
            pane.agent_slot.exited = None
            world.publish(EventName.AGENT_DESCRIBED, pane=pane)


def agent_arrived(world: World, pane: Pane, process: AgentProcess | None, label: str = "") -> None:
    """With no process, a program has announced itself under `label`."""
    with changing(world, pane):
        departed = pane.tracking.departed
        pane.tracking.arrive(process, label, world.clock())
        is_back = departed and process and departed.process.pid == process.pid
        if departed and is_back and not pane_of_agent(world, departed.name):
            pane.tracking.name = departed.name


def agent_left(world: World, pane: Pane, has_exited: bool = True) -> None:
    """It is idle for a moment first, which ends its turn for whoever waits on that."""
    world.publish(EventName.AGENT_LEAVING, pane=pane)
    _end_last_turn(world, pane, has_exited)
    with changing(world, pane):
        pane.tracking.leave(world.clock())


def _end_last_turn(world: World, pane: Pane, has_exited: bool) -> None:
    tracking = pane.tracking
    if pane.agent is None or not (pane.agent.state.is_busy or tracking.turn.is_open):
        return
    with changing(world, pane):
        if has_exited:
            tracking.turn.abandon(tracking.account, tracking.keys, world.clock())
        tracking.screen, tracking.account = Debounced(Observation(AgentState.IDLE)), None
        tracking.holder = tracking.holder and tracking.holder._replace(state=AgentState.IDLE)
        tracking.dialog_is_newer, tracking.launch, tracking.suspended = False, None, False


def set_suspended(world: World, pane: Pane, is_suspended: bool) -> None:
    with changing(world, pane):
        pane.tracking.suspended = is_suspended


def take_account(
    world: World, pane: Pane, conversation: str, path: str, account: Account | None
) -> None:
    """A new reading of the agent's transcript, which is at `path`."""
    manifest = manifest_of(world, pane)
    with changing(world, pane):
        pane.tracking.account = account
        pane.tracking.bind(conversation, path, bool(manifest and manifest.reporting.uses_path))


def observe_agent(world: World, pane: Pane, seen: Observation) -> None:
    with changing(world, pane):
        pane.tracking.observe(seen, world.clock())


def report_agent(world: World, pane: Pane, report: Report) -> bool:
    """A state, a conversation, or both. False if it is ignored, which is no error."""
    if report.state is AgentState.DONE:
        raise CodedError("invalid_request", "done cannot be reported")
    if report.resume_argv is not None:
        check_resume_argv(report.resume_argv)
    label, process = canonical_label(world, report.label), pane.process
    report = replace(report, label=label, message=printable(report.message))
    group = process.foreground_group() if process else None
    job = group if process and group != process.pid else None
    with changing(world, pane):
        return pane.tracking.take(report, world.manifests.find(label), job, world.clock())


def take_announcement(world: World, pane: Pane, text: str) -> None:
    """The resume command of OSC 7577, from whatever program runs in the pane."""
    said = read_announcement(text, pane.agent_slot.token, world.clock())
    if said is None or said.time < pane.agent_slot.last_announced:
        return
    pane.agent_slot.last_announced, known = said.time, pane.tracking
    with changing(world, pane):
        if said.argv:
            manifest = world.manifests.find(said.argv[0])
            kind = known.screen_kind or (manifest.id if manifest else said.argv[0])
            known.resume = ResumeCommand(IN_BAND, kind, said.argv)
        elif known.resume is not None and known.resume.source == IN_BAND:
            known.resume = pane.agent_slot.resumed = None


def release_agent(world: World, pane: Pane, source: str, label: str, seq: int | None) -> bool:
    with changing(world, pane):
        return pane.tracking.release(source, canonical_label(world, label), seq)


def clear_authority(world: World, pane: Pane, source: str | None, seq: int | None) -> bool:
    with changing(world, pane):
        return pane.tracking.clear(source, seq)


def reporter_left(world: World, pane: Pane) -> None:
    """Its job has ended without a release. The next one may count from 1."""
    _end_last_turn(world, pane, has_exited=True)
    with changing(world, pane):
        pane.tracking.drop_holder()
        pane.tracking.sequences.clear()


def check_name_syntax(name: str) -> None:
    if not re.fullmatch("[a-z][a-z0-9_-]{0,31}", name):
        raise CodedError(
            "invalid_agent_name",
            "an agent's name is a lower-case letter, then up to 31 of a-z, 0-9, _ and -",
        )


def check_agent_name(world: World, name: str, pane: Pane | None = None) -> None:
    check_name_syntax(name)
    if pane_of_agent(world, name) not in (None, pane):
        raise CodedError("agent_name_taken", f"agent name {name} is already used")


def rename_agent(world: World, pane: Pane, name: str | None) -> None:
    if pane.agent is None:
        raise CodedError("agent_not_found", f"no agent in pane %{pane.id}")
    if pane.tracking.launch is not None:
        raise CodedError("agent_launch_pending", f"agent {pane.agent.name} is still starting")
    if name is not None:
        check_agent_name(world, name, pane)
    with changing(world, pane):
        pane.tracking.name = name or ""


def expect_agent(
    world: World, pane: Pane, kind: str, name: str, seconds: float, takes_any: bool = False
) -> None:
    """Its command is about to be typed. The name counts from now, and goes if it does not come."""
    check_agent_name(world, name)
    if pane.agent is not None:
        raise CodedError("agent_pane_busy", f"pane %{pane.id} already has an agent")
    with changing(world, pane):
        now = world.clock()
        pane.tracking.name = name
        pane.tracking.launch = PendingLaunch(kind, now, now + seconds, takes_any)


def end_launch(world: World, pane: Pane, is_ready: bool) -> None:
    """It has come to its prompt, or else its command has ended without it."""
    with changing(world, pane):
        known = pane.tracking
        known.launch, known.is_ready, known.name = None, is_ready, known.name if is_ready else ""


def canonical_label(world: World, text: str) -> str:
    label = printable(text, MAX_LABEL_LENGTH)
    if not label:
        raise CodedError("invalid_agent", "the agent's label is empty")
    manifest = world.manifests.find(label)
    return manifest.id if manifest else label


def _description(pane: Pane) -> tuple[object, ...]:
    known, agent = pane.tracking, pane.agent
    words = agent and (agent.message, agent.guessed, agent.retrying, agent.ending)
    prompt = known.account and known.account.prompt
    read = known.transcript, known.usage, prompt or "", known.turn.stopped is None
    return known.name, known.launch, known.conversation, known.resume, known.asleep, words, read


@contextmanager
def changing(world: World, pane: Pane) -> Iterator[None]:
    before, description, slot = pane.agent, _description(pane), pane.agent_slot
    yield
    slot.status = after = _status(world, pane)
    if after is not None:
        slot.exited = None
    elif before is not None and before.trouble and before.state is AgentState.DONE:
        slot.exited = before
    if (before and before.change_number) != (after and after.change_number):
        was = before.state if before else ""
        world.publish(EventName.AGENT_CHANGED, pane=pane, detail=was)
        if after is not None and after.completed and after.trouble:
            world.publish(EventName(f"agent-{after.trouble}"), pane=pane, detail=was)
        elif after is not None and after.needs_attention:
            world.publish(EventName(f"agent-{after.state}"), pane=pane, detail=was)
        if after is not None and after.completed:
            outcome = after.ending.outcome if after.ending else ""
            world.publish(EventName.AGENT_TURN_ENDED, pane=pane, detail=outcome)
    if description != _description(pane):
        world.publish(EventName.AGENT_DESCRIBED, pane=pane)


def _status(world: World, pane: Pane) -> AgentStatus | None:
    tracking, now = pane.tracking, world.clock()
    was_launching = tracking.launch is not None
    if verdict := tracking.verdict():
        tracking.follow_launch(verdict[1].state or AgentState.UNKNOWN, now)
    if not (verdict := tracking.verdict()):
        return None
    kind, seen = verdict
    status = before = pane.agent if pane.agent and pane.agent.kind == kind else None
    if before is None:
        tracking.turn = Turn()
    # The first idle ends the start, unless the agent was given work on its command line.
    worked = before and before.state is AgentState.WORKING and not tracking.is_starting(now)
    may_be_turn = bool(before and not was_launching and (tracking.has_rested or worked))
    was_open = tracking.turn.is_open
    state = tracking.follow_turn(seen, may_be_turn, now)
    ending = tracking.ending(state) if may_be_turn else None
    is_new = _outcome_of(ending) != _outcome_of(before.ending if before else None)
    is_trouble = ending is not None and ending.outcome.is_trouble
    is_correction = is_new and ending and (is_trouble or (before and before.trouble))
    if status is None or (is_correction and not state.is_busy) or state != _as_seen(status.state):
        is_return = before and (before.suspended or before.ending) and not (was_open or is_new)
        completed = state is AgentState.IDLE and may_be_turn and not is_return
        # A tool's focus stands in for a person's, but cannot see trouble for them.
        is_tools = not is_trouble and is_watched_headless(world, pane.window)
        is_unseen = completed and not (is_tools or tracking.is_dismissed or is_watched(world, pane))
        shown = AgentState.DONE if is_unseen else state
        status = AgentStatus(kind, shown, now, world.next_number("agent-change") + 1, completed)
    tracking.has_rested |= state is AgentState.IDLE
    return replace(
        status,
        guessed=seen.guessed,
        name=tracking.name,
        message=seen.message,
        ending=ending,
        suspended=tracking.suspended,
        asleep=tracking.asleep,
        retrying=printable(tracking.retrying(seen)),
    )


def _outcome_of(ending: Ending | None) -> Outcome | None:
    return ending.outcome if ending else None


def _as_seen(state: AgentState) -> AgentState:
    return AgentState.IDLE if state is AgentState.DONE else state
