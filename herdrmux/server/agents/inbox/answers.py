"""Passes a person's answer to the typist, provided that the agent still asks what they saw."""

from collections.abc import Callable

from herdrmux.agents.typing.answering import Answer
from herdrmux.api.pane_io.keys import takes_pastes
from herdrmux.api.readiness import is_blocked
from herdrmux.api.typist.service import Typist
from herdrmux.errors import UserError
from herdrmux.model.operations.inbox import what_is_asked
from herdrmux.model.pane import Pane
from herdrmux.model.world import World

MAX_REPLY_LENGTH = 100_000


def read_answer(how: str, value: object) -> Answer:
    """`how` is approve, deny, choose (an index) or reply (a text)."""
    if how == "reply":
        if len(text := str(value)) > MAX_REPLY_LENGTH:
            raise UserError(f"A reply may have {MAX_REPLY_LENGTH} characters at most.")
        return Answer("say", text="".join(c for c in text if c.isprintable() or c in "\n\t"))
    if how == "choose" and isinstance(value, int):
        return Answer("choose", value)
    if how in ("approve", "deny"):
        return Answer("approve" if how == "approve" else "deny")
    raise UserError("This question does not take that answer.")


async def give_answer(
    world: World,
    typist: Typist,
    pane: Pane,
    ticket: str,
    answer: Answer,
    on_sent: Callable[[], None],
) -> None:
    """Raises UserError, before `on_sent` is called."""
    asked = what_is_asked(world, pane)
    if pane.agent is None or pane.closed:
        raise UserError("The agent has gone, so nothing was sent.")
    if asked.ticket != ticket:
        raise UserError("The question has changed, so nothing was sent.")
    if not takes_pastes(pane):
        answer = answer._replace(text=" ".join(answer.text.split()))
    if is_blocked(world, pane) or answer.how != "say":
        await typist.answer(pane, asked.question, answer, on_sent)
    else:
        prompt = typist.new_prompt(answer.text)
        prompt.trusts_reports = True
        typist.submit(pane, prompt)
        await typist.delivered(pane, prompt)
        on_sent()
