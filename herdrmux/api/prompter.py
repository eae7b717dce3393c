"""Submits each pane's prompts one at a time, whole and once, and follows their turns."""

import asyncio
import logging
from contextlib import suppress
from contextvars import Context
from typing import NamedTuple

from herdrmux.agents.detection.reading import read_state
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.detection.replies import shows_reply
from herdrmux.agents.state import AgentState, Observation
from herdrmux.api import readiness
from herdrmux.api.pane_io.keys import as_paste, check_takes_input, spell_keys, takes_pastes
from herdrmux.api.pane_io.watches import Watches
from herdrmux.errors import CodedError, UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.agents import manifest_of, observe_agent
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import AgentPrompt
from herdrmux.model.world import World
from herdrmux.system.tty import unread_input

MAX_HELD_PROMPTS = 64
KEPT_PROMPTS = 64
# Agents take an Enter that comes sooner than this for part of the paste.
ENTER_SECONDS = 0.3
STALL_SECONDS = 5.0
# However patient its caller is, a prompt that starts no turn holds up the next no longer.
MOST_PATIENCE = 30.0
_REPLY_SECONDS = STALL_SECONDS - 1
_READ_SECONDS = 30.0
_ECHO_SECONDS = 1.0
_STEP_SECONDS = 0.05
_FOCUS_IN = "\x1b[I"

log = logging.getLogger(__name__)


class _Obstacle(NamedTuple):
    """With no refusal, any prompt waits for it to go. A brief one goes with time alone."""

    refusal: CodedError | None = None
    is_brief: bool = False


_BRIEF = _Obstacle(is_brief=True)


class Prompter:
    def __init__(self, world: World, watches: Watches) -> None:
        self._world, self._watches = world, watches
        self._workers: dict[Pane, asyncio.Task[None]] = {}
        self._expectant: dict[Pane, float] = {}  # until when each is watched for a turn's start
        world.events.subscribe(self._agent_changed, EventName.AGENT_CHANGED, EventName.PANE_CLOSED)
        world.events.subscribe(self._printed, EventName.PANE_OUTPUT)

    def take_up_work(self, follows_crash: bool) -> None:
        for pane in self._world.panes.values():
            if follows_crash:  # the checkpoint may be older than the typing
                message = "the server crashed; read the agent before sending the prompt again"
                self._fail_unsent(pane, CodedError("agent_prompt_failed", message))
            if pane not in self._workers and all(p.stage != "pasted" for p in pane.input.prompts):
                pane.release_input()
            self._wake(pane)

    def submit(self, pane: Pane, prompt: AgentPrompt) -> None:
        """Raises CodedError if it is refused at once."""
        obstacle = self._obstacle(pane, prompt)
        if obstacle and obstacle.refusal and not prompt.queued:
            raise obstacle.refusal
        if sum(each.is_unsent for each in pane.input.prompts) >= MAX_HELD_PROMPTS:
            raise CodedError("agent_queue_full", f"{MAX_HELD_PROMPTS} prompts are waiting already")
        recent = pane.input.prompts[-KEPT_PROMPTS:]
        pane.input.prompts = (
            [p for p in pane.input.prompts[:-KEPT_PROMPTS] if p.is_unsent] + recent + [prompt]
        )
        self._advance(pane, prompt, "held")
        self._wake(pane)

    def is_held_up(self, pane: Pane, prompt: AgentPrompt) -> bool:
        return self._obstacle(pane, prompt) is not None

    def _wake(self, pane: Pane) -> None:
        if pane not in self._workers and any(each.is_unsent for each in pane.input.prompts):
            self._workers[pane] = asyncio.create_task(self._work(pane), context=Context())

    async def _work(self, pane: Pane) -> None:
        changed = asyncio.Event()
        try:
            with self._watches.following(pane, changed.set, output=True):
                while unsent := [each for each in pane.input.prompts if each.is_unsent]:
                    changed.clear()
                    pause = await self._submit_one(pane, unsent)
                    with suppress(TimeoutError):
                        await asyncio.wait_for(changed.wait(), pause)
        except Exception:
            log.exception("fault in a prompt for %s", pane.herdr_id)
            self._fail_unsent(pane, CodedError("agent_prompt_failed", "see the server's log"))
        finally:
            del self._workers[pane]

    async def _submit_one(self, pane: Pane, unsent: list[AgentPrompt]) -> float | None:
        """How long to wait before trying again; None for until something changes."""
        pause = None
        for prompt in sorted(unsent, key=lambda each: each.stage != "pasted"):
            obstacle = None if prompt.stage == "pasted" else self._obstacle(pane, prompt)
            try:
                if obstacle is None:
                    await self._type(pane, prompt)
                    return 0
                if obstacle.refusal and not prompt.queued:
                    raise obstacle.refusal
            except CodedError as error:
                self._fail(pane, prompt, error)
                return 0
            pause = _STEP_SECONDS if obstacle.is_brief else pause
        return pause

    def _obstacle(self, pane: Pane, prompt: AgentPrompt) -> _Obstacle | None:
        world, agent, name = self._world, pane.agent, readiness.name_of(pane)
        if pane.input.held is not None:
            return _BRIEF
        if readiness.is_blocked(world, pane):
            message = f"agent {name} is waiting for an answer; nothing was sent"
            return _Obstacle(CodedError("agent_blocked", message))
        if agent is None or pane.tracking.launch or not readiness.is_in_front(pane):
            return _Obstacle(readiness.not_ready(name))
        if readiness.is_loading(world, pane):
            return _BRIEF
        last = max(pane.input.prompts, key=lambda each: each.sent, default=prompt)
        since = abs(world.clock() - last.sent)
        if prompt.own_turn and agent.state.is_busy:
            return _Obstacle()
        is_starting = last.stage == "sent" and since < min(last.patience, MOST_PATIENCE)
        if since < ENTER_SECONDS or (prompt.own_turn and is_starting):
            return _BRIEF
        shown = readiness.shown_draft(world, pane)
        if shown and not pane.input.unsent and since < STALL_SECONDS:
            return _BRIEF  # our last prompt, which the agent has yet to clear away
        return _Obstacle(_draft_pending(name)) if _has_draft(pane, shown) else None

    async def _type(self, pane: Pane, prompt: AgentPrompt) -> None:
        """Anybody else's input waits meanwhile, so that none of it can join the prompt."""
        pane.hold_input()
        text, before = prompt.text, pane.screen.text()
        try:
            if prompt.stage == "held" and not await self._paste(pane, prompt):
                return
            await self._let_agent_read(pane)
            if prompt.stage != "pasted":
                return
            if not readiness.is_in_front(pane) or readiness.is_blocked(self._world, pane):
                message = "the text was pasted but not submitted: the agent asked something or left"
                raise CodedError("agent_prompt_failed", message)
            pane.send(spell_keys(self._world, pane, ["enter"]))
            for earlier in pane.input.prompts:
                if earlier.stage == "sent" and prompt.own_turn:
                    self._fail(pane, earlier, stalled(pane))
            pane.input.unsent, prompt.sent = "", self._world.clock()
            self._expectant[pane] = prompt.sent + min(prompt.patience, MOST_PATIENCE)
            self._advance(pane, prompt, "sent")
            self._follow_turns(pane)
            asyncio.get_running_loop().call_later(
                _REPLY_SECONDS, self._look_for_reply, pane, prompt, text, before
            )
        finally:
            pane.release_input()

    async def _paste(self, pane: Pane, prompt: AgentPrompt) -> bool:
        if (
            pane.input.unsent
        ):  # the box looks empty, but the agent may not have shown these keys yet
            await self._let_agent_read(pane)
            pane.input.unsent = (
                pane.input.unsent if readiness.shown_draft(self._world, pane) else ""
            )
            return False
        check_takes_input(pane, "agent_prompt_failed")
        if not takes_pastes(pane) and any(char < " " or char == "\x7f" for char in prompt.text):
            message = "the agent takes no pastes, so line breaks and control codes would be keys"
            raise CodedError("invalid_agent_prompt", f"{message}; nothing was sent")
        manifest = manifest_of(self._world, pane)
        focus = _FOCUS_IN if manifest and manifest.prompt.needs_focus else ""
        pane.send(focus + as_paste(pane, prompt.text))
        prompt.text = ""
        self._advance(pane, prompt, "pasted")
        return True

    async def _let_agent_read(self, pane: Pane) -> None:
        """Counted from when it has the text, not from when we wrote it: it may be short of time."""
        process = pane.process
        for _ in range(int(_READ_SECONDS / _STEP_SECONDS)):
            await asyncio.sleep(_STEP_SECONDS)
            if not process or pane.closed or not (process.backlog or unread_input(process.tty)):
                break
        for _ in range(int(_ECHO_SECONDS / _STEP_SECONDS)):
            if readiness.shown_draft(self._world, pane) != "":
                break
            await asyncio.sleep(_STEP_SECONDS)
        await asyncio.sleep(ENTER_SECONDS - _STEP_SECONDS)

    def _printed(self, event: Event) -> None:
        """A turn may be over between two of detection's looks, so its start is looked for here."""
        world, pane = self._world, event.pane
        if pane is None or pane not in self._expectant:
            return
        if world.clock() > self._expectant[pane]:
            del self._expectant[pane]
            return
        with suppress(UserError):
            seen = read_state(manifest_of(world, pane), Evidence.of(pane.screen)).observation
            if seen.state is AgentState.WORKING:
                observe_agent(world, pane, seen)

    def _look_for_reply(
        self, pane: Pane, prompt: AgentPrompt, text: str, before: list[str]
    ) -> None:
        """An agent that has its reply before its next frame never shows that it works."""
        if prompt.stage == "sent" and readiness.shown_draft(self._world, pane) == "":
            above_box = pane.screen.text()[: pane.screen.cursor.y]
            if shows_reply(before, above_box, text):
                observe_agent(self._world, pane, Observation(AgentState.WORKING))

    def _agent_changed(self, event: Event) -> None:
        pane = event.pane
        if pane is None:
            return
        if event.detail in ("", AgentState.BLOCKED):
            pane.input.unsent = ""  # those keys were for the shell, or for a dialog
        if pane.closed or pane.agent is None:
            self._expectant.pop(pane, None)
            gone = CodedError("agent_not_running", "the agent ended before the prompt's turn did")
            for prompt in pane.input.prompts:
                if prompt.stage not in ("ended", "failed"):
                    self._fail(pane, prompt, gone)
        else:
            self._follow_turns(pane)

    def _follow_turns(self, pane: Pane) -> None:
        state = pane.agent.state if pane.agent else AgentState.UNKNOWN
        if state.is_busy:
            self._expectant.pop(pane, None)
        for prompt in pane.input.prompts:
            if prompt.stage == "running" or (prompt.stage == "sent" and state.is_busy):
                prompt.statuses = [
                    *(each for each in prompt.statuses if each != state),
                    state.value,
                ]
                is_over = state in (AgentState.IDLE, AgentState.DONE)
                self._advance(pane, prompt, "ended" if is_over else "running")

    def _advance(self, pane: Pane, prompt: AgentPrompt, stage: str) -> None:
        prompt.stage = stage
        self._world.publish(EventName.PROMPT_CHANGED, pane=pane)

    def _fail(self, pane: Pane, prompt: AgentPrompt, error: CodedError) -> None:
        if prompt.queued and prompt.is_unsent:  # whose caller may be long gone
            note = f"queued prompt {prompt.id} for {pane.herdr_id} was dropped: {error}"
            self._world.messages.append((self._world.clock(), note))
        prompt.text, prompt.error_code, prompt.error = "", error.code, str(error)
        self._advance(pane, prompt, "failed")

    def _fail_unsent(self, pane: Pane, error: CodedError) -> None:
        for prompt in pane.input.prompts:
            if prompt.is_unsent:
                self._fail(pane, prompt, error)


def stalled(pane: Pane) -> CodedError:
    return CodedError(
        "agent_prompt_stalled",
        f"the prompt was sent, but agent {readiness.name_of(pane)} showed no sign of a turn; "
        "read its screen, and do not send the prompt again",
    )


def _has_draft(pane: Pane, shown: str | None) -> bool:
    return bool(pane.input.unsent.strip() if shown is None else shown)


def _draft_pending(name: str) -> CodedError:
    message = f"agent {name} has unsent text in its prompt box; nothing was sent"
    return CodedError("agent_draft_pending", message)
