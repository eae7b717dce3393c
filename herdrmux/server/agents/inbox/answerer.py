"""Types a person's answer into an agent, provided that it still asks what the person saw."""

import asyncio
from collections.abc import Callable, Sequence

from herdrmux.agents.answers import Question, read_draft
from herdrmux.agents.state import AgentState
from herdrmux.errors import UserError
from herdrmux.language.key_names import parse_key
from herdrmux.model.operations.agents import manifest_of
from herdrmux.model.operations.inbox import what_is_asked
from herdrmux.model.operations.input import spell_key
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal import modes
from herdrmux.terminal.input.keys import ENTER

MAX_REPLY_LENGTH = 100_000
CHANGED = "The question has changed, so nothing was sent."

# Agents take keys that come together for a paste, and Enter after fast text for a line break.
_KEY_SECONDS = 0.15
_ENTER_SECONDS = 0.3
# How long an agent has to take its dialog down. Until then a second answer would be a stray key.
_CLOSING_SECONDS = 3.0


class Answerer:
    def __init__(self, world: World) -> None:
        self._world = world
        self._busy: set[Pane] = set()

    async def answer(
        self, pane: Pane, ticket: str, how: str, value: object, on_sent: Callable[[], None]
    ) -> None:
        """`how` is approve, deny, choose (an index) or reply (a text).

        Raises UserError, before `on_sent` is called.
        """
        asked = what_is_asked(self._world, pane)
        if pane.agent is None or pane.closed:
            raise UserError("The agent has gone, so nothing was sent.")
        if asked.ticket != ticket:
            raise UserError(CHANGED)
        if pane in self._busy:
            raise UserError("It has an answer already, so nothing more was sent.")
        if pane.input_off:
            raise UserError("Input to its pane is switched off.")
        self._busy.add(pane)
        try:
            if how == "reply":
                await self._reply(pane, ticket, asked.question, str(value))
            else:
                await self._press(pane, ticket, self._keys(pane, asked.question, how, value))
            on_sent()
            if asked.question is not None:
                await self._until(lambda: what_is_asked(self._world, pane).ticket != ticket)
        finally:
            self._busy.discard(pane)

    def _keys(
        self, pane: Pane, question: Question | None, how: str, value: object
    ) -> Sequence[str]:
        if question is None:
            raise UserError("It shows no question that herdrmux knows how to answer.")
        choices = {index: option.keys for index, option in enumerate(question.options)}
        if how == "choose" and isinstance(value, int):
            keys = choices.get(value)
        else:
            keys = {"approve": question.approve, "deny": question.deny}.get(how)
        if not keys:
            raise UserError("This question does not take that answer.")
        return keys

    async def _press(self, pane: Pane, ticket: str, names: Sequence[str]) -> None:
        for count, name in enumerate(names):
            if count:
                await asyncio.sleep(_KEY_SECONDS)
                if what_is_asked(self._world, pane).ticket != ticket:
                    raise UserError("The question changed midway; the rest was not sent.")
            key = parse_key(name)
            pane.write(
                name if key is None else key.text or spell_key(self._world, pane.screen, key)
            )

    async def _reply(self, pane: Pane, ticket: str, question: Question | None, text: str) -> None:
        if len(text) > MAX_REPLY_LENGTH:
            raise UserError(f"A reply may have {MAX_REPLY_LENGTH} characters at most.")
        if question is not None:
            # Typed at a dialog, a reply's letters would choose options and its Enter would approve.
            arrived = pane.tracking.arrived
            await self._press(pane, ticket, self._keys(pane, question, "deny", None))
            if not await self._until(lambda: self._takes_prompts(pane, arrived)):
                raise UserError("It was declined, but shows no prompt, so the reply was not sent.")
            await asyncio.sleep(_ENTER_SECONDS)
            if not self._takes_prompts(pane, arrived):
                raise UserError("It was declined, and asks again, so the reply was not sent.")
        manifest, ticket = manifest_of(self._world, pane), what_is_asked(self._world, pane).ticket
        if manifest is not None and read_draft(manifest, pane.screen):
            raise UserError("Its prompt box holds unsent text, so the reply was not sent.")
        is_asking = pane.agent is not None and pane.agent.state is AgentState.BLOCKED
        text = "".join(char for char in text if char.isprintable() or char in "\n\t")
        if manifest is not None and manifest.prompt.needs_focus:
            pane.write("\x1b[I")
        if modes.BRACKETED_PASTE in pane.screen.mode:
            pane.write(f"\x1b[200~{text}\x1b[201~")
        else:
            pane.write(" ".join(text.splitlines()))
        await asyncio.sleep(_ENTER_SECONDS)
        now = what_is_asked(self._world, pane)
        if not now.ticket or now.question or (now.ticket != ticket and not is_asking):
            raise UserError("It asked a question meanwhile, so the reply is typed but not sent.")
        pane.write(spell_key(self._world, pane.screen, ENTER))

    def _takes_prompts(self, pane: Pane, arrived: float) -> bool:
        agent = pane.agent
        if agent is None or agent.state is AgentState.BLOCKED or pane.tracking.arrived != arrived:
            return False
        return what_is_asked(self._world, pane).question is None

    async def _until(self, condition: Callable[[], bool]) -> bool:
        for _ in range(round(_CLOSING_SECONDS / 0.05)):
            if condition():
                return True
            await asyncio.sleep(0.05)
        return False
