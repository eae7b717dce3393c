"""What keeps a prompt from being typed now."""

from typing import NamedTuple

from herdrmux.agents.state import AgentState
from herdrmux.agents.typing.echo import is_ours
from herdrmux.agents.typing.prompting import ENTER_SECONDS
from herdrmux.agents.typing.sight import Sight
from herdrmux.api import readiness
from herdrmux.api.pane_io.shells import waiting_shell
from herdrmux.api.typist.turns import MOST_PATIENCE, STALL_SECONDS
from herdrmux.errors import CodedError
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import AgentPrompt
from herdrmux.model.world import World


class Obstacle(NamedTuple):
    reason: str  # in words that follow "the agent"
    refusal: CodedError | None = None  # for a prompt that is not queued; with none, it waits too
    is_brief: bool = False  # it may pass with no event, so it is polled


def _brief(reason: str) -> Obstacle:
    return Obstacle(reason, is_brief=True)


def _refusing(reason: str, code: str, pane: Pane) -> Obstacle:
    message = f"agent {readiness.name_of(pane)} {reason}; nothing was sent"
    return Obstacle(reason, CodedError(code, message))


def obstacle_to(world: World, pane: Pane, prompt: AgentPrompt, sight: Sight) -> Obstacle | None:
    return (
        _unreadiness(world, pane, prompt, sight)
        or _earlier_work(pane, prompt, sight)
        or _draft(pane, prompt, sight)
    )


def _unreadiness(world: World, pane: Pane, prompt: AgentPrompt, sight: Sight) -> Obstacle | None:
    agent, launch = pane.agent, pane.tracking.launch
    if pane.tracking.awaited:
        return _brief("is starting")
    if sight.may_be_asking or (agent and agent.state is AgentState.BLOCKED):
        is_leaving = not sight.may_be_asking and not pane.tracking.holder
        reason = "is waiting for an answer"
        return _brief(reason) if is_leaving else _refusing(reason, "agent_blocked", pane)
    is_new = readiness.age_of_state(pane, sight) < readiness.SLOWEST_LOADING_SECONDS
    has_answer = launch and launch.deadline is None and is_new  # to its first dialog
    if has_answer or (launch and pane.agent_slot.revival):
        return _brief("is starting")
    if launch or not _is_reachable(pane, prompt):
        reason = "is starting" if launch else "is not in the foreground"
        return Obstacle(reason, readiness.not_ready(readiness.name_of(pane)))
    if sight.state is None and sight.draft is None:
        return _refusing("shows something other than its prompt", "agent_not_ready", pane)
    return _brief("is starting") if readiness.is_loading(world, pane, sight) else None


def _is_reachable(pane: Pane, prompt: AgentPrompt) -> bool:
    if prompt.trusts_reports and pane.tracking.process is None:
        return readiness.has_keyboard(pane) and waiting_shell(pane) is None
    return readiness.is_in_front(pane)


def _last_sent(pane: Pane, prompt: AgentPrompt) -> AgentPrompt:
    return max(pane.input.prompts, key=lambda each: each.sent, default=prompt)


def _earlier_work(pane: Pane, prompt: AgentPrompt, sight: Sight) -> Obstacle | None:
    agent, last = pane.agent, _last_sent(pane, prompt)
    ending = agent.ending if agent and agent.is_limited(sight.now) else None
    # Whoever prompts an agent that is known to be limited means to try again.
    if ending and (prompt.queued or ending.time > prompt.created):
        return _refusing("has reached its usage limit", "agent_limited", pane)
    if prompt.own_turn and agent and agent.state.is_busy:
        return Obstacle("is working")
    since = abs(sight.now - last.sent)
    is_starting = last.stage == "sent" and since < min(last.patience, MOST_PATIENCE)
    is_ahead = sight.state is AgentState.WORKING  # of the published state
    if since < ENTER_SECONDS or (prompt.own_turn and (is_starting or is_ahead)):
        return _brief("is taking another prompt")
    return None


def _draft(pane: Pane, prompt: AgentPrompt, sight: Sight) -> Obstacle | None:
    shown, typed = sight.draft, pane.input.unsent
    if shown is None and prompt.was_pasted:
        return Obstacle("shows no prompt box")
    if shown and prompt.was_pasted and not typed and is_ours(shown, prompt.text):
        return None
    if shown and not typed and abs(sight.now - _last_sent(pane, prompt).sent) < STALL_SECONDS:
        return _brief("is taking another prompt")  # which it has yet to clear away
    if typed.strip() if shown is None else shown:
        return _refusing("holds unsent text in its prompt box", "agent_draft_pending", pane)
    return None
