"""Whether an agent can take input at this very moment. Its published state may be a look behind."""

import os
from contextlib import suppress

from herdrmux.agents.answers import Question, read_draft, read_question
from herdrmux.agents.detection.reading import read_state
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.state import AgentState
from herdrmux.errors import CodedError, UserError
from herdrmux.model.operations.agents import manifest_of
from herdrmux.model.pane import Pane
from herdrmux.model.world import World

# How long an agent that has shown nothing yet is taken to be loading.
LOADING_SECONDS = 10.0
_SLOWEST_LOADING_SECONDS = 60.0


def name_of(pane: Pane) -> str:
    return pane.tracking.name or pane.herdr_id


def is_in_front(pane: Pane) -> bool:
    known, agent = pane.tracking.process, pane.agent
    if known and agent and pane.process and known.kind == agent.kind and not pane.exit:
        with suppress(OSError):
            return os.getpgid(known.pid) == pane.process.foreground_group()
    return False


def not_ready(target: str) -> CodedError:
    return CodedError("agent_not_ready", f"agent {target} is not an active named agent")


def question_of(world: World, pane: Pane) -> Question | None:
    manifest = manifest_of(world, pane)
    with suppress(UserError):  # a slow rule, which detection reports
        return read_question(manifest, Evidence.of(pane.screen)) if manifest else None
    return None


def is_blocked(world: World, pane: Pane) -> bool:
    says_so = pane.agent is not None and pane.agent.state is AgentState.BLOCKED
    return says_so or question_of(world, pane) is not None


def shown_draft(world: World, pane: Pane) -> str | None:
    """None if its prompt box cannot be found."""
    manifest = manifest_of(world, pane)
    with suppress(UserError):
        return read_draft(manifest, pane.screen) if manifest else None
    return None


def _shows_loading(world: World, pane: Pane) -> bool:
    with suppress(UserError):
        seen = read_state(manifest_of(world, pane), Evidence.of(pane.screen)).observation
        return seen.state is AgentState.UNKNOWN and not seen.guessed
    return False


def is_loading(world: World, pane: Pane) -> bool:
    """It is new, and no rule finds it ready yet: what is typed now may be thrown away."""
    agent, known, now = pane.agent, pane.tracking, world.clock()
    if agent is None or not (agent.guessed or agent.state is AgentState.UNKNOWN):
        return False
    if now - known.arrived < _SLOWEST_LOADING_SECONDS and _shows_loading(world, pane):
        return True
    last_row = next((row for row in reversed(pane.screen.text()) if row.strip()), None)
    has_drawn = last_row is not None and agent.kind not in last_row
    return known.is_starting(now) or (not has_drawn and now - known.arrived < LOADING_SECONDS)
