"""Each pane's queue of prompts. A prompt is sent whole and once, or somebody is told."""

import asyncio
import logging
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import Context

from herdrmux.agents.detection.reading import printable
from herdrmux.agents.typing import prompting
from herdrmux.agents.typing.machine import ENTER, Move, PasteText, Steps, TypingMachine
from herdrmux.api import readiness
from herdrmux.api.pane_io.keys import check_takes_input
from herdrmux.api.pane_io.watches import Watches
from herdrmux.api.typist import keyboard
from herdrmux.api.typist.obstacles import Obstacle, obstacle_to
from herdrmux.api.typist.turns import Turns, advance
from herdrmux.errors import CodedError
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.agents import manifest_of
from herdrmux.model.operations.message_log import log_message
from herdrmux.model.operations.notifying import notify
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import AgentPrompt, unsent_after
from herdrmux.model.world import World

MAX_HELD_PROMPTS = 64
KEPT_PROMPTS = 64
_RETRY_SECONDS = 0.1
# How long keys that an agent has read may take to show in its box.
_ECHO_SECONDS = 1.0

log = logging.getLogger(__name__)


class Prompts:
    def __init__(self, world: World, watches: Watches) -> None:
        self._world, self._watches = world, watches
        self._workers: dict[Pane, asyncio.Task[None]] = {}
        self._senders: Counter[str] = Counter()  # that are waiting, by the prompt's id
        self._turns = Turns(world, self.fail)

    def take_up_work(self, follows_crash: bool) -> None:
        for pane in self._world.panes.values():
            if follows_crash:  # the checkpoint may be older than the typing
                message = "the server crashed; read the agent before sending the prompt again"
                self.fail_unsent(pane, CodedError("agent_prompt_failed", message))
            for prompt in pane.input.prompts:
                prompt.queued |= prompt.own_turn  # its sender may have been told that it is held
            if pane not in self._workers and all(p.stage != "pasted" for p in pane.input.prompts):
                pane.release_input()
            self.wake(pane)

    def add(self, pane: Pane, prompt: AgentPrompt, is_first: bool = False) -> None:
        prompts = pane.input.prompts
        if sum(each.is_unsent for each in prompts) >= MAX_HELD_PROMPTS:
            raise CodedError("agent_queue_full", f"{MAX_HELD_PROMPTS} prompts are waiting already")
        kept = [each for each in prompts[:-KEPT_PROMPTS] if each.is_unsent]
        kept += prompts[-KEPT_PROMPTS:]
        waiting = (at for at, each in enumerate(kept) if each.is_unsent and is_first)
        kept.insert(next(waiting, len(kept)), prompt)
        pane.input.prompts = kept
        advance(self._world, pane, prompt, "held")
        self.wake(pane)

    def obstacle(self, pane: Pane, prompt: AgentPrompt) -> Obstacle | None:
        if pane.input.held is not None:
            return Obstacle("is being typed at", is_brief=True)
        return obstacle_to(self._world, pane, prompt, readiness.look(self._world, pane))

    @contextmanager
    def awaited(self, prompt: AgentPrompt) -> Iterator[None]:
        """Meanwhile a failure is the sender's to hear of. A prompt that it leaves is queued."""
        self._senders[prompt.id] += 1
        try:
            yield
        finally:
            self._senders -= Counter([prompt.id])
            prompt.queued |= prompt.is_unsent

    def wake(self, pane: Pane) -> None:
        if pane not in self._workers and any(each.is_unsent for each in pane.input.prompts):
            self._workers[pane] = asyncio.create_task(self._work(pane), context=Context())

    async def _work(self, pane: Pane) -> None:
        changed = asyncio.Event()
        try:
            for prompt in pane.input.prompts:
                if prompt.stage == "pasted":
                    await self._send_and_release(pane, prompt)  # the last server began it
            with self._watches.following(pane, changed.set, output=True):
                while any(each.is_unsent for each in pane.input.prompts):
                    changed.clear()
                    pause = await self._send_next(pane)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(changed.wait(), pause)
        except Exception:
            log.exception("fault in a prompt for %s", pane.herdr_id)
            self.fail_unsent(pane, CodedError("agent_prompt_failed", "see the server's log"))
        finally:
            del self._workers[pane]

    async def _send_next(self, pane: Pane) -> float | None:
        """How long to wait before trying again; None for until something changes."""
        if pane.input.held is not None:
            return _RETRY_SECONDS
        pause, sight = None, readiness.look(self._world, pane)
        for prompt in [each for each in pane.input.prompts if each.is_unsent]:
            obstacle = obstacle_to(self._world, pane, prompt, sight)
            if obstacle is None:
                await self._send_and_release(pane, prompt)
                return 0
            if obstacle.refusal and not prompt.queued:
                self.fail(pane, prompt, obstacle.refusal)
            pause = _RETRY_SECONDS if obstacle.is_brief else pause
        return pause if any(each.is_unsent for each in pane.input.prompts) else 0

    async def _send_and_release(self, pane: Pane, prompt: AgentPrompt) -> None:
        pane.hold_input()
        try:
            await self.send(pane, prompt)
        finally:
            pane.release_input()

    async def send(self, pane: Pane, prompt: AgentPrompt) -> None:
        """For whoever holds the pane. It ends up sent, failed, or held again if it is queued."""
        before = pane.screen.text()

        def follow(move: Move) -> None:
            if isinstance(move, PasteText):
                prompt.was_pasted = True
                advance(self._world, pane, prompt, "pasted")
            elif move == ENTER:
                self._turns.begin(pane, prompt, before)

        try:
            check_takes_input(pane, "agent_prompt_failed")
            await keyboard.run(self._world, pane, lambda m: self._script(m, pane, prompt), follow)
        except CodedError as error:
            manifest, is_pasted = manifest_of(self._world, pane), prompt.stage == "pasted"
            # Only a known box tells later on whether the text is still there.
            may_repeat = not is_pasted or (manifest and manifest.prompt.region)
            is_overtaken = isinstance(error, prompting.Overtaken)
            if prompt.is_unsent and prompt.queued and is_overtaken and may_repeat:
                advance(self._world, pane, prompt, "held")
            elif prompt.is_unsent:
                if is_pasted:  # so that the next prompt is not joined to it
                    pane.input.unsent = unsent_after("", printable(prompt.text))
                self.fail(pane, prompt, error)

    def _script(self, machine: TypingMachine, pane: Pane, prompt: AgentPrompt) -> Steps[None]:
        """It ends early if the prompt is cancelled."""
        for move in self._steps(machine, pane, prompt):
            if not prompt.is_unsent:
                return
            yield move

    def _steps(self, machine: TypingMachine, pane: Pane, prompt: AgentPrompt) -> Steps[None]:
        if prompt.stage == "pasted" or (prompt.was_pasted and machine.sight.draft):
            yield from prompting.confirm(machine, prompt.text, [])
            return
        if pane.input.unsent and not (yield from machine.until(lambda s: s.draft, _ECHO_SECONDS)):
            pane.input.unsent = ""  # those keys have left nothing in the box
        agent, has_been_used = pane.agent, any(each.sent for each in pane.input.prompts)
        is_known = pane.tracking.is_ready or has_been_used or (agent and agent.state.is_busy)
        is_new = readiness.age_of_state(pane, machine.sight) < readiness.SLOWEST_LOADING_SECONDS
        steady = readiness.STEADY_SECONDS if is_new and not is_known else 0
        yield from prompting.submit(machine, prompt.text, steady)

    def fail(self, pane: Pane, prompt: AgentPrompt, error: CodedError) -> None:
        """An undelivered prompt whose sender has gone keeps its text, and the user is told."""
        if prompt.id in self._senders:
            prompt.text = ""
        prompt.error_code, prompt.error = error.code, str(error)
        advance(self._world, pane, prompt, "failed")
        if prompt.is_undelivered:
            name, opening = readiness.name_of(pane), printable(prompt.text, 60)
            note = f"queued prompt {prompt.id} for {pane.herdr_id} was dropped: {error}"
            log_message(self._world, None, note)
            title = f"A prompt for {name} was not sent"
            notify(self._world, title, f"{opening} · {error}", pane, is_private=True)
            self._world.publish(EventName.AGENT_DESCRIBED, pane=pane)

    def fail_unsent(self, pane: Pane, error: CodedError) -> None:
        for prompt in pane.input.prompts:
            if prompt.is_unsent:
                self.fail(pane, prompt, error)

    def cancel(self, pane: Pane, prompt: AgentPrompt) -> None:
        """A held one, or the record of one that was not delivered."""
        prompt.text = ""
        if prompt.is_unsent:
            self.fail(pane, prompt, CodedError("agent_prompt_cancelled", "it was cancelled"))
        self._world.publish(EventName.AGENT_DESCRIBED, pane=pane)
