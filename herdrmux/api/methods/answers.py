"""Reading and answering the question that an agent is blocked on."""

import asyncio
from contextlib import suppress
from typing import Literal, TypedDict

from herdrmux.agents.answers import Question
from herdrmux.agents.typing.answering import Answer, meaning_of
from herdrmux.api.context import Api, HungUp, TimedOut
from herdrmux.api.describe import agent_info
from herdrmux.api.lookup import find_agent
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32
from herdrmux.api.readiness import is_blocked, question_of
from herdrmux.api.records import AgentInfo
from herdrmux.api.typist.service import DRAWING_SECONDS
from herdrmux.errors import CodedError
from herdrmux.model.operations.agents import manifest_of
from herdrmux.model.pane import Pane
from herdrmux.model.world import World

_FILLING_SECONDS = 0.3


async def _blocked_agent(api: Api, target: str) -> Pane:
    """An agent may say that it asks before it has drawn the dialog, or after that has gone."""
    pane = find_agent(api.world, target)

    def is_settled() -> bool | None:
        return bool(question_of(api.world, pane)) or not is_blocked(api.world, pane) or None

    if manifest_of(api.world, pane):
        with suppress(TimedOut, HungUp):
            await api.until(pane, is_settled, DRAWING_SECONDS * 1000, "a dialog", output=True)
    if not is_blocked(api.world, pane):
        raise CodedError("agent_not_blocked", f"agent {target} is asking nothing")
    return pane


async def _fully_drawn(world: World, pane: Pane) -> Question | None:
    """A new dialog may come in parts."""
    if pane.agent and abs(world.clock() - pane.agent.since) < _FILLING_SECONDS:
        await asyncio.sleep(_FILLING_SECONDS)
    return question_of(world, pane)


class AgentQuestion(TypedDict):
    pane_id: str
    lines: list[str]
    options: list[str]


@method("agent.question", "agent_question", own=True)
async def question(api: Api, *, target: str) -> AgentQuestion:
    """What a blocked agent asks, and the options that it offers."""
    pane = await _blocked_agent(api, target)
    asked, said = question_of(api.world, pane), pane.agent.message if pane.agent else ""
    return {
        "pane_id": pane.herdr_id,
        "lines": list(asked.lines) if asked else said.splitlines(),
        "options": [option.label for option in asked.options] if asked else [],
    }


@method("agent.answer", "agent_info", "agent", own=True)
async def answer(
    api: Api,
    *,
    target: str,
    text: str | None,
    decision: Literal["approve", "deny"] | None,
    option: UInt32 | None,
) -> AgentInfo:
    """Approve, deny, choose an option from 1, or say something, which never approves."""
    if [text, decision, option].count(None) != 2:
        raise CodedError("invalid_params", "give one of text, decision and option")
    if text and any(char < " " or char == "\x7f" for char in text):
        raise CodedError("invalid_params", "an answer is one line, with no control characters")
    world, pane = api.world, await _blocked_agent(api, target)
    asked = await _fully_drawn(world, pane)
    given = Answer(decision or "choose", (option or 0) - 1)
    await api.typist.answer(pane, asked, given if text is None else meaning_of(text, asked))
    if pane.closed:
        message = "the answer was sent, and the agent's pane has closed"
        raise CodedError("agent_not_running", message)
    return agent_info(world, pane)
