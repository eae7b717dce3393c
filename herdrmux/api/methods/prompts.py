"""Prompting agents, and waiting for them."""

import asyncio
from collections.abc import Callable, Sequence
from typing import TypedDict

from herdrmux.agents.outcomes import Ending, Outcome
from herdrmux.agents.turns import OWED_SECONDS
from herdrmux.api.context import Api, TimedOut
from herdrmux.api.describe import agent_info, outcome_fields, status_of
from herdrmux.api.errors import not_found
from herdrmux.api.lookup import find_agent
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt64
from herdrmux.api.records import AgentInfo, Status
from herdrmux.api.typist.turns import STALL_SECONDS, stalled
from herdrmux.errors import CodedError
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import AgentPrompt

_AT_REST: tuple[Status, ...] = ("idle", "done")
_SETTLED: tuple[Status, ...] = (*_AT_REST, "blocked")


class AgentPromptWaitOptions(TypedDict):
    until: list[Status] | None
    timeout_ms: UInt64 | None


class AgentPrompted(TypedDict):
    agent: AgentInfo
    prompt_id: str
    queued: bool | None


@method("agent.prompt", "agent_prompted")
async def prompt_agent(
    api: Api,
    *,
    target: str,
    text: str,
    wait: AgentPromptWaitOptions | None,
    prompt_id: str | None,
    queue: bool = False,
    rejoin: bool = False,
    trust_reports: bool = False,
) -> AgentPrompted:
    """Submit a prompt whole and once, or refuse it. `wait` waits for its own turn."""
    if not text:
        raise CodedError("empty_agent_prompt", "the prompt is empty")
    pane, timeout_ms = find_agent(api.world, target), wait["timeout_ms"] if wait else None
    prompt = next((each for each in pane.input.prompts if each.id == prompt_id), None)
    if prompt is None:
        if rejoin:
            raise not_found("prompt", prompt_id)
        prompt = api.typist.new_prompt(text, prompt_id)
        prompt.queued, prompt.own_turn = queue, queue or wait is not None
        prompt.patience = max((timeout_ms or 0) / 1000, STALL_SECONDS)
        prompt.trusts_reports = trust_reports
        api.typist.submit(pane, prompt)
    if wait is None:
        # No wait in herdr's sense, so a client that has closed its side still gets the reply.
        await api.typist.delivered(pane, prompt, or_held=prompt.queued)
        agent = agent_info(api.world, pane)
    else:
        with api.typist.awaited(prompt):
            agent = await _turn(api, pane, prompt, wait["until"] or _SETTLED, timeout_ms)
    return {"agent": agent, "prompt_id": prompt.id, "queued": prompt.is_unsent or None}


def _check(prompt: AgentPrompt) -> None:
    if prompt.stage == "failed":
        raise CodedError(prompt.error_code, prompt.error)


async def _turn(
    api: Api, pane: Pane, prompt: AgentPrompt, until: Sequence[Status], timeout_ms: int | None
) -> AgentInfo:
    time_left = _countdown(timeout_ms)

    def look() -> AgentInfo | None:
        _check(prompt)
        if prompt.stage == "running" and status_of([pane]) in until:
            return agent_info(api.world, pane)
        if prompt.stage != "ended":
            return None
        # The agent may have gone on to the next turn, or left, before the caller asked.
        for status in until:
            if status == prompt.statuses[-1] or (status == "working" and status in prompt.statuses):
                outcome = outcome_fields(prompt.ending)
                return {**agent_info(api.world, pane), **outcome, "agent_status": status}
        return _status_in(api, pane, until)

    what = f"the agent to be free; prompt {prompt.id} is still held, so do not send it again"
    await api.until(pane, lambda: not prompt.is_unsent or None, time_left(), what)
    patience = STALL_SECONDS * 1000 if timeout_ms is None else time_left()
    what = "agent status; the prompt was sent"
    try:
        await api.until(pane, lambda: prompt.stage != "sent" or None, patience, what)
    except TimedOut:
        if timeout_ms is None or timeout_ms > STALL_SECONDS * 1000:
            raise stalled(pane) from None
        raise
    return await api.until(pane, look, time_left(), what)


def _status_in(api: Api, pane: Pane, until: Sequence[Status]) -> AgentInfo | None:
    if pane.closed or pane.agent is None:
        raise _not_running(pane)
    if pane.tracking.launch and status_of([pane]) in ("idle", "done"):
        return None  # it is not yet known to be ready
    return agent_info(api.world, pane) if status_of([pane]) in until else None


def _not_running(pane: Pane) -> CodedError:
    return CodedError("agent_not_running", f"the agent is no longer running in {pane.herdr_id}")


@method("agent.wait", "agent_info", "agent")
async def wait_for_agent(
    api: Api,
    *,
    target: str,
    until: list[Status] | None,
    timeout_ms: UInt64 | None,
    prompt_id: str | None,
) -> AgentInfo:
    """Wait for a status, which may hold already; with `prompt_id`, in that prompt's turn."""
    pane, wanted = _awaited_agent(api, target), until or _SETTLED
    if prompt_id is not None:
        prompt = next((each for each in pane.input.prompts if each.id == prompt_id), None)
        if prompt is None:
            raise not_found("prompt", prompt_id)
        return await _turn(api, pane, prompt, wanted, timeout_ms)

    takes_any = pane.tracking.launch and pane.tracking.launch.takes_any

    def occupant() -> tuple[object, ...]:
        kind = None if takes_any else pane.agent and pane.agent.kind
        return pane.herdr_id, kind, pane.tracking.name == target

    first = occupant()

    def look() -> AgentInfo | None:
        if occupant() != first:
            raise _not_running(pane)
        return _status_in(api, pane, wanted)

    time_left = _countdown(timeout_ms)
    await _let_prompts_start(api, pane, wanted, time_left)
    agent = await api.until(pane, look, time_left(), "agent status")
    return _without_earlier_outcome(api, pane, agent)


def _awaited_agent(api: Api, target: str) -> Pane:
    """One that has left in trouble is told apart from a name that is mistyped."""
    try:
        return find_agent(api.world, target)
    except CodedError:
        panes = api.world.panes.values()
        left = [(pane.agent_slot.exited, (pane.herdr_id, f"%{pane.id}")) for pane in panes]
        left += [(lost.status, ("", f"%{n}")) for n, lost in api.world.lost_agents.items()]
        if target and any(agent and target in (agent.name, *ids) for agent, ids in left):
            raise CodedError("agent_not_running", f"agent {target} has exited") from None
        raise


async def _let_prompts_start(
    api: Api, pane: Pane, wanted: Sequence[Status], time_left: Callable[[], float | None]
) -> None:
    """Wait for the latest prompt to begin its turn. Until then, `idle` is an earlier turn's."""
    held = next((each for each in reversed(pane.input.prompts) if each.is_unsent), None)

    def must_tell() -> bool:
        status, agent = status_of([pane]), pane.agent
        if agent is None or status not in wanted:
            return agent is None
        has_failed = held and agent.trouble and agent.ending and agent.ending.time > held.created
        return status not in _AT_REST or bool(has_failed) or agent.is_limited(api.world.clock())

    if held is not None:
        what = f"agent status; prompt {held.id} is still held"
        await api.until(pane, lambda: not held.is_unsent or must_tell() or None, time_left(), what)
        if held.error_code != "agent_prompt_cancelled":
            _check(held)
    if (last := _unstarted(pane)) is None:
        return
    is_owed = pane.tracking.account and pane.tracking.keys.last.is_prompt
    patience = (last.sent + (OWED_SECONDS if is_owed else STALL_SECONDS) - api.world.clock()) * 1000
    is_short = (left := time_left()) is not None and left < patience
    try:
        limit = left if is_short else max(patience, 0)
        await api.until(pane, lambda: last.stage != "sent" or None, limit, "agent status")
    except TimedOut:
        if is_short:
            raise


def _unstarted(pane: Pane) -> AgentPrompt | None:
    last = max(pane.input.prompts, key=lambda each: each.sent, default=None)
    return last if last and last.stage == "sent" else None


def _without_earlier_outcome(api: Api, pane: Pane, agent: AgentInfo) -> AgentInfo:
    """The last prompt may have shown no turn at all."""
    account = pane.tracking.account
    has_evidence = agent["outcome"] or (account and (account.is_contested or not account.problem))
    if has_evidence and _unstarted(pane) and pane.tracking.keys.last.is_prompt:
        return {**agent, **outcome_fields(Ending(Outcome.UNCONFIRMED, api.world.clock()))}
    return agent


def _countdown(timeout_ms: int | None) -> Callable[[], float | None]:
    clock = asyncio.get_running_loop().time
    started = clock()
    return lambda: None if timeout_ms is None else timeout_ms - (clock() - started) * 1000
