"""Reading and answering the question that an agent is blocked on."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from typing import Literal, TypedDict

from herdrmux.agents.answers import Question
from herdrmux.api.context import Api, HungUp, TimedOut
from herdrmux.api.describe import agent_info, status_of
from herdrmux.api.lookup import find_agent
from herdrmux.api.pane_io.keys import check_takes_input, spell_keys
from herdrmux.api.prompter import ENTER_SECONDS
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32
from herdrmux.api.readiness import is_blocked, is_in_front, not_ready, question_of
from herdrmux.api.records import AgentInfo
from herdrmux.errors import CodedError
from herdrmux.model.operations.agents import manifest_of
from herdrmux.model.pane import Pane

# How long the reply waits for the question to go, so that a wait that follows does not find it.
TAKEN_MS = 3000
_DRAWING_MS = 2000
_KEY_SECONDS = 0.1
# Claude Code ignores a key that comes with a new dialog.
_DEAF_SECONDS = 0.5


async def _blocked_agent(api: Api, target: str) -> Pane:
    """An agent may say that it asks before it has drawn the dialog, or after that has gone."""
    pane = find_agent(api.world, target)
    if manifest_of(api.world, pane) and question_of(api.world, pane) is None:
        await _settle(api, pane, None, _DRAWING_MS)
    if not is_blocked(api.world, pane):
        raise CodedError("agent_not_blocked", f"agent {target} is asking nothing")
    return pane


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
    """Type text and Enter at a blocked agent, approve, deny, or choose an option from 1."""
    if [text, decision, option].count(None) != 2:
        raise CodedError("invalid_params", "give one of text, decision and option")
    if text and any(char < " " or char == "\x7f" for char in text):
        raise CodedError("invalid_params", "an answer is one line, with no control characters")
    world, pane = api.world, await _blocked_agent(api, target)
    if pane.input.held is not None or (pane.tracking.process and not is_in_front(pane)):
        raise not_ready(target)
    check_takes_input(pane)
    asked = question_of(world, pane)
    pane.hold_input()
    try:
        await _let_dialog_open(api, pane, asked)
        if text is None:
            await _press(api, pane, asked, _keys(asked, decision, option))
        else:
            await _type(api, pane, asked, text)
    finally:
        pane.release_input()
    await _settle(api, pane, asked, TAKEN_MS)
    if pane.closed:
        raise CodedError(
            "agent_not_running", "the answer was sent, and the agent's pane has closed"
        )
    return agent_info(world, pane)


async def _let_dialog_open(api: Api, pane: Pane, asked: Question | None) -> None:
    agent = pane.agent
    age = abs(api.world.clock() - agent.since) if agent and status_of([pane]) == "blocked" else 0
    if asked and age < _DRAWING_MS / 1000 + _DEAF_SECONDS:  # it may have been drawn only now
        await asyncio.sleep(_DEAF_SECONDS)
        if not _still_asks(api, pane, asked):
            raise CodedError("agent_not_blocked", "the question has gone, so nothing was sent")


def _keys(asked: Question | None, decision: str | None, option: int | None) -> Sequence[str]:
    keys: Sequence[str] = ()
    if asked and decision:
        keys = asked.approve if decision == "approve" else asked.deny
    elif asked and option and option <= len(asked.options):
        keys = asked.options[option - 1].keys
    if not keys:
        what = decision or f"choose option {option}"
        raise CodedError("agent_answer_unavailable", f"this question has no known way to {what}")
    return keys


async def _press(api: Api, pane: Pane, asked: Question | None, keys: Sequence[str]) -> None:
    for position, key in enumerate(keys):
        if position:
            await asyncio.sleep(_KEY_SECONDS)
            if not _still_asks(api, pane, asked):
                return
        pane.send(spell_keys(api.world, pane, [key]))


async def _type(api: Api, pane: Pane, asked: Question | None, text: str) -> None:
    """One key may be the whole answer. Enter would then go to whatever comes next."""
    pane.send(text)
    await asyncio.sleep(ENTER_SECONDS if text else 0)
    now = question_of(api.world, pane)
    # Typed text changes a question's wording by showing in it.
    is_echoed = now and asked and "".join(text.split()) in now.wording and len(text) > 1
    is_extended = now and asked and now.wording.replace(text, "") == asked.wording.replace(text, "")
    if _still_asks(api, pane, asked) or is_echoed or is_extended:
        pane.send(spell_keys(api.world, pane, ["enter"]))


def _still_asks(api: Api, pane: Pane, asked: Question | None) -> bool:
    if asked is None:
        return status_of([pane]) == "blocked"
    now = question_of(api.world, pane)
    return now is not None and now.wording == asked.wording


async def _settle(api: Api, pane: Pane, asked: Question | None, timeout_ms: int) -> None:
    def has_moved_on() -> bool | None:
        now = question_of(api.world, pane)
        is_another = now is not None and (asked is None or now.wording != asked.wording)
        return pane.closed or is_another or not is_blocked(api.world, pane) or None

    with suppress(TimedOut, HungUp):
        await api.until(pane, has_moved_on, timeout_ms, "the answer", output=True)
