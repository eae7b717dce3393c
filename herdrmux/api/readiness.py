"""Whether an agent can take input at this very moment. Its published state may be a look behind."""

import os
import re
from contextlib import suppress
from dataclasses import replace

from herdrmux.agents.answers import Question, read_question
from herdrmux.agents.detection.reading import read_state
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.agents.state import AgentState
from herdrmux.agents.typing.sight import Sight, sight_of
from herdrmux.errors import CodedError, UserError
from herdrmux.language.patterns import time_limit
from herdrmux.model.operations.agents import manifest_of
from herdrmux.model.operations.panes import is_running
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system.processes import has_ended
from herdrmux.system.tty import is_line_mode, unread_input

# How long an agent that no rule finds ready is taken to be loading.
LOADING_SECONDS = 10.0
# And how long, if there are signs of that.
SLOWEST_LOADING_SECONDS = 60.0
# Some agents show their prompt box for a moment before their first dialog.
STEADY_SECONDS = 1.0


def name_of(pane: Pane) -> str:
    return pane.tracking.name or pane.herdr_id


def is_in_front(pane: Pane) -> bool:
    known, agent = pane.tracking.process, pane.agent
    if known and agent and pane.process and known.kind == agent.kind and not pane.exit:
        with suppress(OSError):
            has_terminal = os.getpgid(known.pid) == pane.process.foreground_group()
            # One that has ended keeps it until its shell notices, and the shell would get the keys.
            return has_terminal and not has_ended(known.pid)
    return False


def has_keyboard(pane: Pane) -> bool:
    """Also true of an agent that is known only by its reports, while their job is in front."""
    known, process = pane.tracking, pane.process
    if known.process is not None:
        return is_in_front(pane)
    if pane.agent is None or process is None or not is_running(pane) or known.launch:
        return False
    return known.holder is None or known.holder.group in (None, process.foreground_group())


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


def look(world: World, pane: Pane) -> Sight:
    agent, known, process = pane.agent, pane.tracking, pane.process
    try:
        sight = sight_of(manifest_of(world, pane), pane.screen, world.clock())
        if not sight.is_guess and _shows_only_leftovers(world, pane):
            sight = Sight(sight.now, sight.rows, takes_pastes=sight.takes_pastes)
    except UserError:  # a slow rule: with nothing seen, nothing is confirmed
        sight = Sight(world.clock(), state=None)
    is_reported = known.holder is not None and (known.hook_decides or not known.holder.is_own_hook)
    if agent is not None and is_reported:
        sight = replace(sight, state=agent.state, is_guess=False)
    if process is None or pane.closed:
        return replace(sight, is_present=False)
    return replace(
        sight,
        is_present=has_keyboard(pane),
        has_read=not (process.backlog or unread_input(process.tty)),
        is_line_mode=is_line_mode(process.tty),
    )


def _shows_only_leftovers(world: World, pane: Pane) -> bool:
    slot = pane.agent_slot
    if slot.leftovers is None or pane.tracking.process is None:
        return False
    own = slot.leftovers.evidence_below(pane.screen)
    if own is None or not read_state(manifest_of(world, pane), own).observation.guessed:
        slot.leftovers = None
    return slot.leftovers is not None


def knows_idle(world: World, pane: Pane) -> bool:
    """Whether its manifest can tell that it is at its prompt, and need not assume so."""
    manifest = manifest_of(world, pane)
    rules = manifest.rules if manifest else ()
    return any(rule.state is AgentState.IDLE and "osc_" not in rule.region.name for rule in rules)


def awaits_conversation(world: World, pane: Pane, sight: Sight) -> bool:
    """Some agents show a new conversation's prompt box before they open the one they were given."""
    revival, manifest = pane.agent_slot.revival, manifest_of(world, pane)
    if not (revival and revival.agent.conversation and manifest and manifest.resuming.loading):
        return False
    with suppress(UserError), time_limit():
        return any(map(rust_regex(manifest.resuming.loading).search, sight.rows))
    return False


def has_drawn(pane: Pane, sight: Sight) -> bool:
    """Whether the last row is no longer the command that started it."""
    if not sight.rows or pane.agent is None:
        return False
    return not re.search(rf"\b{re.escape(pane.agent.kind)}\b", sight.rows[-1])


def age_of_state(pane: Pane, sight: Sight) -> float:
    """An agent may start over once its first dialog has been answered."""
    return sight.now - max(pane.tracking.arrived, pane.agent.since if pane.agent else 0)


def is_loading(world: World, pane: Pane, sight: Sight) -> bool:
    """What is typed now may be thrown away, or be kept for a dialog that is yet to come."""
    known, age = pane.tracking, age_of_state(pane, sight)
    if known.process is None:
        return False
    if not sight.is_guess:
        return sight.state in (None, AgentState.UNKNOWN) and age < SLOWEST_LOADING_SECONDS
    if knows_idle(world, pane):
        is_dormant = sight.is_line_mode or not has_drawn(pane, sight)
        return age < (SLOWEST_LOADING_SECONDS if is_dormant else LOADING_SECONDS)
    is_blank = not has_drawn(pane, sight) and sight.now - known.arrived < LOADING_SECONDS
    return known.is_starting(sight.now) or is_blank
