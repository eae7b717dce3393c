"""What would be lost if an agent were ended now. Each reason is in words that follow its name."""

from herdrmux.agents.outcomes import Outcome
from herdrmux.agents.resuming.saved import SavedAgent, takes_latest, words_for
from herdrmux.agents.state import AgentState
from herdrmux.agents.transcripts.entries import JobKind
from herdrmux.api import readiness
from herdrmux.api.typist.turns import MOST_PATIENCE
from herdrmux.model.operations.agents import manifest_of
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system import processes

_JOBS = {
    JobKind.SUBAGENT: "has a subagent at work",
    JobKind.SHELL: "has a job in the background",
    JobKind.WAKE_UP: "has a wake-up scheduled",
}
# What an agent starts within this time, and before any prompt, it will start again.
_SETTLING_SECONDS = 20.0


def why_not_repeatable(agent: SavedAgent) -> str:
    """Started in another way, it might have more rights."""
    doubt = agent.doubt or ("" if agent.program else "its launch was not seen")
    return doubt and f"cannot be started the same way again: {doubt}"


def why_not_resumable(world: World, pane: Pane, agent: SavedAgent) -> str:
    manifest = manifest_of(world, pane)
    if pane.bridge is not None:
        return "still runs in tmux"
    if reason := why_not_repeatable(agent):
        return reason
    if not (agent.conversation or agent.command or agent.is_new):
        return "has no known conversation"
    is_lost = takes_latest(agent, manifest) or not words_for(agent, manifest)
    return "has no way to resume a conversation" if is_lost else ""


def why_not_idle(world: World, pane: Pane) -> str:
    agent, known, now = pane.agent, pane.tracking, world.clock()
    sight = readiness.look(world, pane)
    if agent is None or known.launch or readiness.is_loading(world, pane, sight):
        return "is starting"
    if agent.state is AgentState.BLOCKED or sight.may_be_asking:
        return "is waiting for an answer"
    if agent.state is AgentState.WORKING or sight.state is AgentState.WORKING:
        return "is working"
    if agent.state is AgentState.UNKNOWN or sight.state is None:
        return "is not at its prompt"
    if sight.draft or (pane.input.unsent.strip() and (sight.draft is None or not sight.has_read)):
        return "holds unsent text in its prompt box"
    if pane.input.held is not None or any(p.is_unsent for p in pane.input.prompts):
        return "has a prompt on its way"
    if any(p.stage == "sent" and now - p.sent < MOST_PATIENCE for p in pane.input.prompts):
        return "has just been sent a prompt"  # whose turn may not show yet
    if agent.is_limited(now):
        return "is waiting out a usage limit"
    running = (kind for kind in _JOBS if known.account and known.account.running(kind, now))
    return next((_JOBS[kind] for kind in running), "")


def may_be_in_use(world: World, pane: Pane, agent: SavedAgent) -> bool:
    """Nobody has asked for this one to be ended, so nothing may rest on a guess."""
    known, status, manifest = pane.tracking, pane.agent, manifest_of(world, pane)
    if status is None or known.process is None or manifest is None or agent.conversation is None:
        return True
    if status.guessed and status.ending is None:
        return True
    if status.ending and status.ending.outcome is Outcome.UNCONFIRMED:
        return True
    if known.account is not None and (known.account.problem or known.account.usage is None):
        return True  # its transcript would tell of its jobs
    if status.ending and status.ending.resets_at and status.trouble:
        return True  # it may yet go on by itself
    settled = min([known.arrived + _SETTLING_SECONDS, *(s.time for s in known.keys.submissions)])
    return processes.has_child_since(known.process.pid, settled)
