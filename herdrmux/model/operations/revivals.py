"""Keeping an agent's place in its pane while it has no process."""

from dataclasses import replace

from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.agents.reports import ResumeCommand
from herdrmux.agents.resuming.saved import BY_ARGUMENTS, SavedAgent, saved_agent
from herdrmux.agents.state import AgentState, AgentStatus
from herdrmux.agents.tracking import PendingLaunch
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.agents import changing, pane_of_agent
from herdrmux.model.pane import Pane
from herdrmux.model.panes.revival import Revival, RevivalStage
from herdrmux.model.world import World


def saved_agent_of(world: World, pane: Pane) -> SavedAgent | None:
    """The one that is there, or on its way, or else one that could not be brought back."""
    slot, known = pane.agent_slot, pane.tracking
    if slot.revival is not None and (known.awaited or known.process is None):
        return replace(slot.revival.agent, name=known.name, asleep=known.asleep)
    agent = saved_agent(known, slot.launch, world.manifests.find)
    if agent is None:
        return slot.resumed
    is_busy = pane.agent and pane.agent.state.is_busy and not known.launch
    return replace(agent, cut_off=pane.agent.state.value) if is_busy and pane.agent else agent


def keep_place(world: World, pane: Pane, revival: Revival) -> None:
    agent, known = revival.agent, pane.tracking
    with changing(world, pane):
        pane.agent_slot.revival, pane.agent_slot.note = revival, ""
        known.awaited, known.asleep = agent.kind, agent.asleep
        if pane_of_agent(world, agent.name) is None:
            known.name = agent.name
        if agent.conversation and agent.conversation.source != BY_ARGUMENTS and not agent.forks:
            known.conversation = agent.conversation
        if agent.command and not agent.forks:
            known.resume = ResumeCommand(agent.source, agent.kind, agent.command)


def advance(world: World, pane: Pane, revival: Revival, stage: RevivalStage) -> None:
    revival.stage, revival.since = stage, world.clock()
    world.publish(EventName.AGENT_DESCRIBED, pane=pane)


def wake_agent(world: World, pane: Pane) -> None:
    """One that waits for its turn after a restore goes first."""
    revival = pane.agent_slot.revival
    if revival is not None and (pane.tracking.asleep or not revival.is_urgent):
        with changing(world, pane):
            pane.tracking.asleep, revival.is_urgent = False, True
        world.publish(EventName.AGENT_DESCRIBED, pane=pane)


def await_arrival(world: World, pane: Pane, kind: str, seconds: float) -> None:
    with changing(world, pane):
        pane.tracking.launch = PendingLaunch(kind, world.clock(), world.clock() + seconds)


def give_up_place(world: World, pane: Pane) -> None:
    """Whatever process is there stays the pane's agent."""
    known = pane.tracking
    with changing(world, pane):
        pane.agent_slot.revival, known.awaited, known.asleep = None, "", False
        if known.process is None and known.holder is None:
            known.leave(world.clock())
    world.publish(EventName.AGENT_DESCRIBED, pane=pane)


def list_as_lost(world: World, pane: Pane, agent: SavedAgent, reason: str) -> None:
    """It stays in snapshots, and in the inbox until somebody has looked at its pane."""
    now, slot = world.clock(), pane.agent_slot
    slot.resumed = replace(agent, asleep=False)
    slot.exited = AgentStatus(
        agent.kind,
        AgentState.DONE,
        now,
        completed=True,
        name=agent.name,
        message=f"Did not come back: {reason}",
        ending=Ending(Outcome.EXITED, now),
    )
    world.publish(EventName.AGENT_DESCRIBED, pane=pane)
