"""What the API, the inbox and everything else use to type at an agent.

Each method raises CodedError. What may be typed where is decided in agents/typing.
"""

import asyncio
import os
import signal
from collections.abc import Callable
from contextlib import AbstractContextManager, suppress

from herdrmux.agents.answers import Question
from herdrmux.agents.state import AgentState
from herdrmux.agents.typing import answering, prompting
from herdrmux.agents.typing.answering import Answer
from herdrmux.api import readiness
from herdrmux.api.pane_io.keys import check_paste, check_takes_input
from herdrmux.api.pane_io.watches import Watches
from herdrmux.api.typist import keyboard
from herdrmux.api.typist.launches import Launches, command_for
from herdrmux.api.typist.obstacles import obstacle_to
from herdrmux.api.typist.prompts import Prompts
from herdrmux.api.typist.turns import MOST_PATIENCE, STALL_SECONDS
from herdrmux.errors import CodedError
from herdrmux.model.operations.agents import check_agent_name, manifest_of
from herdrmux.model.operations.panes import show_text
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import AgentPrompt, unsent_after
from herdrmux.model.world import World
from herdrmux.system import processes
from herdrmux.system.tty import set_line_mode

# Claude Code ignores a key that comes with a new dialog.
_DEAF_SECONDS = 0.5
# An agent may say that it asks this long before it has drawn the dialog.
DRAWING_SECONDS = 2.0
# How long an agent has to take its dialog down. Until then a second answer would be a stray key.
_CLOSING_SECONDS = 3.0
_DECLINING_SECONDS = 10.0
# Codex ignores an interrupt that comes as its turn begins.
_NEW_TURN_SECONDS = 1.0
_EXIT_SECONDS = 10.0
# Plain keys on both screens; no mouse, focus or paste reports; the main screen, with a cursor.
_PLAIN_MODES = b"\x1b[=0u\x1b[>4m\x1b[?1000;1002;1003;1004;1006;2004;1049l\x1b[=0u\x1b[?25h"


class Typist:
    def __init__(self, world: World, watches: Watches) -> None:
        self._world, self._watches = world, watches
        self._prompts, self._launches = Prompts(world, watches), Launches(world, watches)
        self._answering: set[Pane] = set()

    def take_up_work(self, follows_crash: bool) -> None:
        self._prompts.take_up_work(follows_crash)
        for pane in self._world.panes.values():
            self._launches.follow(pane)

    def start(
        self,
        pane: Pane,
        name: str,
        argv: list[str],
        kind: str | None = None,
        args: list[str] | None = None,
        timeout_ms: int | None = None,
    ) -> list[str]:
        """Type `argv`, or else the command of `kind`, at the pane's shell. Returns the words."""
        expected, command = command_for(self._world, kind, argv, args or [])
        check_agent_name(self._world, name)
        self._launches.start(pane, name, expected, command, kind is None, timeout_ms)
        return command

    async def ready(self, pane: Pane) -> None:
        """Until a started agent takes prompts, however long its first dialogs wait for answers."""
        await self._launches.ready(pane)

    def new_prompt(self, text: str, prompt_id: str | None = None) -> AgentPrompt:
        if not text.strip():
            raise CodedError("empty_agent_prompt", "the prompt is empty")
        check_paste(text, "invalid_agent_prompt")
        prompt_id = prompt_id or os.urandom(8).hex()
        return AgentPrompt(prompt_id, text, patience=STALL_SECONDS, created=self._world.clock())

    def submit(self, pane: Pane, prompt: AgentPrompt) -> None:
        """Unless it is queued, a prompt that cannot be sent soon is refused."""
        known = pane.tracking
        if prompt.queued and not (known.process or known.launch or known.awaited):
            raise readiness.not_ready(readiness.name_of(pane))
        obstacle = self._prompts.obstacle(pane, prompt)
        if obstacle and obstacle.refusal and not prompt.queued:
            raise obstacle.refusal
        self._prompts.add(pane, prompt)

    def queue(self, pane: Pane, text: str) -> AgentPrompt:
        """For when the agent has started, asks nothing, has ended its turn and is not limited."""
        prompt = self.new_prompt(text)
        prompt.queued = prompt.own_turn = True
        self.submit(pane, prompt)
        return prompt

    async def draft(self, pane: Pane, text: str) -> None:
        """Put a text in the prompt box, and leave it there."""
        async with keyboard.holding(pane):
            await keyboard.run(self._world, pane, lambda machine: prompting.draft(machine, text))
            pane.input.unsent = unsent_after(pane.input.unsent, text.replace("\n", " "))

    async def delivered(self, pane: Pane, prompt: AgentPrompt, or_held: bool = False) -> None:
        """Until the agent has taken it; with `or_held`, or until something holds it up."""

        def has_left_box() -> bool:
            is_watched = prompt.stage == "sent" and not pane.input.unsent
            return not (is_watched and readiness.look(self._world, pane).draft)

        changed = asyncio.Event()
        with self.awaited(prompt), self._watches.following(pane, changed.set, output=False):
            while prompt.is_unsent and not (or_held and self.why_held(pane, prompt)):
                await changed.wait()
                changed.clear()
            await keyboard.soon(has_left_box, MOST_PATIENCE)  # if it stays, it is failed meanwhile
        if prompt.stage == "failed":
            raise CodedError(prompt.error_code, prompt.error)

    def awaited(self, prompt: AgentPrompt) -> AbstractContextManager[None]:
        """Around a wait of the sender's own. Outside one, a failure is told to the user."""
        return self._prompts.awaited(prompt)

    def why_held(self, pane: Pane, prompt: AgentPrompt) -> str:
        """In words that follow "the agent"; none if it is on its way."""
        obstacle = self._prompts.obstacle(pane, prompt) if prompt.stage == "held" else None
        return obstacle.reason if obstacle else ""

    def cancel(self, pane: Pane, prompt: AgentPrompt) -> None:
        if prompt.stage != "held" and not prompt.is_undelivered:
            raise CodedError("agent_prompt_sent", f"prompt {prompt.id} is no longer held")
        self._prompts.cancel(pane, prompt)

    def fail_held(self, pane: Pane, error: CodedError) -> None:
        self._prompts.fail_unsent(pane, error)

    async def answer(
        self,
        pane: Pane,
        asked: Question | None,
        answer: Answer,
        on_sent: Callable[[], None] = lambda: None,
    ) -> None:
        """Only while the agent asks what the user saw. It returns once that has gone."""
        if pane in self._answering:
            raise CodedError("agent_not_ready", "it has an answer already, so no more was sent")
        if not readiness.has_keyboard(pane):
            raise readiness.not_ready(readiness.name_of(pane))
        check_takes_input(pane)
        check_paste(answer.text, "invalid_params")
        self._answering.add(pane)
        try:
            async with keyboard.holding(pane):
                await self._give(pane, asked, answer)
            on_sent()
            await keyboard.soon(lambda: self._has_moved_on(pane, asked), _CLOSING_SECONDS)
        finally:
            self._answering.discard(pane)

    async def _give(self, pane: Pane, asked: Question | None, answer: Answer) -> None:
        world, agent = self._world, pane.agent
        age = abs(world.clock() - agent.since) if agent and agent.state is AgentState.BLOCKED else 0
        deaf = _DEAF_SECONDS if asked and age < DRAWING_SECONDS + _DEAF_SECONDS else 0
        await keyboard.run(world, pane, lambda m: answering.give(m, asked, answer, deaf))
        if answering.declines(answer, asked):
            try:
                await self._reply(pane, asked, self.new_prompt(answer.text))
            except CodedError as error:
                raise CodedError(error.code, f"it was declined, but {error}") from None

    async def _reply(self, pane: Pane, declined: Question | None, prompt: AgentPrompt) -> None:
        """The pane is held from the refusal on, so that nothing comes between the two."""
        world = self._world

        def is_settled() -> bool:
            obstacle = obstacle_to(world, pane, prompt, readiness.look(world, pane))
            return self._has_moved_on(pane, declined) and not (obstacle and obstacle.is_brief)

        prompt.trusts_reports = True
        self._prompts.add(pane, prompt, is_first=True)
        with self.awaited(prompt):
            await keyboard.soon(is_settled, _DECLINING_SECONDS)
            # If the refusal ends the turn, a prompt that comes before the end may be lost with it.
            await keyboard.soon(lambda: not _is_working(pane), _DECLINING_SECONDS)
            await asyncio.sleep(prompting.ENTER_SECONDS)  # another dialog may follow
            obstacle = obstacle_to(world, pane, prompt, readiness.look(world, pane))
            if prompt.is_unsent and obstacle:
                message = f"the agent {obstacle.reason}, so the text was not sent"
                code = obstacle.refusal.code if obstacle.refusal else "agent_not_ready"
                self._prompts.fail(pane, prompt, CodedError(code, message))
            elif prompt.is_unsent:
                await self._prompts.send(pane, prompt)
        await self.delivered(pane, prompt)

    def _has_moved_on(self, pane: Pane, asked: Question | None) -> bool:
        now = readiness.question_of(self._world, pane)
        is_another = now is not None and (asked is None or now.wording != asked.wording)
        return pane.closed or is_another or not readiness.is_blocked(self._world, pane)

    async def interrupt(self, pane: Pane) -> None:
        """End its turn, refusing what it asks. An agent at its prompt is sent nothing."""
        world, manifest = self._world, manifest_of(self._world, pane)
        if manifest is None or not readiness.is_in_front(pane):
            raise readiness.not_ready(readiness.name_of(pane))
        if readiness.is_blocked(world, pane) and pane.tracking.launch:
            raise CodedError("agent_blocked", "it has no turn to end; answer its question")
        async with keyboard.holding(pane):
            if readiness.is_blocked(world, pane):
                await self._give(pane, asked := readiness.question_of(world, pane), Answer("deny"))
                await keyboard.soon(lambda: self._has_moved_on(pane, asked), _DECLINING_SECONDS)
                if readiness.is_blocked(world, pane):
                    raise CodedError("agent_blocked", "it was denied, but asks again")
            sent = [each.sent for each in pane.input.prompts if each.stage == "sent"]
            if sent and abs(world.clock() - max(sent)) < STALL_SECONDS:  # its turn is yet to show
                await keyboard.soon(lambda: pane.agent and pane.agent.state.is_busy, STALL_SECONDS)
            if _is_working(pane) and pane.agent:
                await asyncio.sleep(_NEW_TURN_SECONDS - abs(world.clock() - pane.agent.since))
            if _is_working(pane) and readiness.look(world, pane).state is None:
                message = "a pager or a picker covers the agent, so nothing was sent"
                raise CodedError("agent_interrupt_failed", message)
            given = manifest.answering.interrupt, bool(pane.input.unsent)
            await keyboard.run(world, pane, lambda machine: prompting.interrupt(machine, *given))
            await keyboard.soon(lambda: not _is_working(pane), STALL_SECONDS)

    async def stop(self, pane: Pane, keeps_prompts: bool = False) -> None:
        """End the agent and leave its pane: by its own command if it takes one, else by signals."""
        process, manifest = pane.tracking.process, manifest_of(self._world, pane)
        if process is None:
            raise readiness.not_ready(readiness.name_of(pane))

        def has_left() -> bool:
            return pane.closed or pane.tracking.process != process

        pane.tracking.is_dismissed = True
        for prompt in pane.input.prompts:
            if prompt.is_unsent and not keeps_prompts:
                self._prompts.cancel(pane, prompt)
        command = manifest.prompt.quit if manifest else ""
        if command and not pane.tracking.launch and not readiness.is_blocked(self._world, pane):
            with suppress(CodedError):
                await self.interrupt(pane)
                async with keyboard.holding(pane):
                    await keyboard.run(self._world, pane, lambda m: prompting.submit(m, command))
                await keyboard.soon(has_left, _EXIT_SECONDS)
        for number in (signal.SIGTERM, signal.SIGKILL):
            if not has_left():
                _restore_terminal(self._world, pane)
                processes.signal_with_children(process.pid, number)
                await keyboard.soon(has_left, _EXIT_SECONDS / 2)
        if not has_left():
            raise CodedError("agent_stop_failed", f"process {process.pid} has not ended")


def _is_working(pane: Pane) -> bool:
    return pane.agent is not None and pane.agent.state is AgentState.WORKING


def _restore_terminal(world: World, pane: Pane) -> None:
    """As the agent would on leaving, which a signal may not let it do."""
    if pane.process is not None and readiness.is_in_front(pane):
        set_line_mode(pane.process.tty)
        show_text(world, pane, _PLAIN_MODES)
