"""Following each prompt from its Enter to the end of its turn."""

import asyncio
from collections.abc import Callable
from contextlib import suppress

from herdrmux.agents.detection.reading import read_state
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.detection.replies import shows_reply
from herdrmux.agents.state import AgentState, Observation
from herdrmux.agents.typing.echo import is_ours
from herdrmux.api import readiness
from herdrmux.errors import CodedError, UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.agents import manifest_of, observe_agent
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import AgentPrompt
from herdrmux.model.world import World

STALL_SECONDS = 5.0
# However patient its caller is, a prompt that starts no turn holds up the next no longer.
MOST_PATIENCE = 30.0
_REPLY_SECONDS = STALL_SECONDS - 1
_STUCK_SECONDS = 15.0

FailPrompt = Callable[[Pane, AgentPrompt, CodedError], None]


def advance(world: World, pane: Pane, prompt: AgentPrompt, stage: str) -> None:
    prompt.stage = stage
    world.publish(EventName.PROMPT_CHANGED, pane=pane)


def stalled(pane: Pane) -> CodedError:
    return CodedError(
        "agent_prompt_stalled",
        f"the prompt was sent, but agent {readiness.name_of(pane)} showed no sign of a turn; "
        "read its screen, and do not send the prompt again",
    )


class Turns:
    def __init__(self, world: World, fail: FailPrompt) -> None:
        self._world, self._fail = world, fail
        self._expectant: dict[Pane, float] = {}  # until when each is watched for a turn's start
        world.events.subscribe(self._agent_changed, EventName.AGENT_CHANGED, EventName.PANE_CLOSED)
        world.events.subscribe(self._printed, EventName.PANE_OUTPUT)

    def begin(self, pane: Pane, prompt: AgentPrompt, before: list[str]) -> None:
        """Enter has been pressed. `before` is the screen as it was without the prompt."""
        for earlier in pane.input.prompts:
            if earlier.stage == "sent" and prompt.own_turn:
                self._fail(pane, earlier, stalled(pane))
        text, prompt.text = prompt.text, ""
        pane.tracking.keys.correct(text)
        # Not the time now: on a busy machine the agent may have ended its turn already.
        pane.input.unsent, prompt.sent = "", pane.last_input
        self._expectant[pane] = prompt.sent + min(prompt.patience, MOST_PATIENCE)
        advance(self._world, pane, prompt, "sent")
        self._follow(pane)
        later = asyncio.get_running_loop().call_later
        later(_REPLY_SECONDS, self._look_for_reply, pane, prompt, text, before)
        later(_STUCK_SECONDS, self._look_in_box, pane, prompt, text)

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
        if (account := pane.tracking.account) and not account.problem:
            return  # its transcript will tell, where the screen could only suggest
        if prompt.stage == "sent" and readiness.look(self._world, pane).draft == "":
            above_box = pane.screen.text()[: pane.screen.cursor.y]
            if shows_reply(before, above_box, text):
                observe_agent(self._world, pane, Observation(AgentState.WORKING))
                # Those rows may as well be an error. If it keeps transcripts, one has to say.
                pane.tracking.turn.needs_record |= account is not None

    def _look_in_box(self, pane: Pane, prompt: AgentPrompt, text: str) -> None:
        if prompt.stage == "sent" and not pane.input.unsent:
            sight = readiness.look(self._world, pane)
            if sight.has_read and sight.draft and is_ours(sight.draft, text):
                prompt.text, message = text, "Enter was pressed, but the text stays in the box"
                self._fail(pane, prompt, CodedError("agent_prompt_failed", message))

    def _agent_changed(self, event: Event) -> None:
        pane = event.pane
        if pane is None:
            return
        if event.detail in ("", AgentState.BLOCKED):
            pane.input.unsent = ""  # those keys were for the shell, or for a dialog
        if pane.closed or pane.agent is None:
            self._expectant.pop(pane, None)
            gone = CodedError("agent_not_running", "the agent ended before the prompt's turn did")
            early = CodedError("agent_not_running", "the agent ended before the prompt was sent")
            for prompt in pane.input.prompts:
                if prompt.stage not in ("ended", "failed"):
                    self._fail(pane, prompt, early if prompt.is_unsent else gone)
        else:
            self._follow(pane)

    def _follow(self, pane: Pane) -> None:
        state = pane.agent.state if pane.agent else AgentState.UNKNOWN
        if state.is_busy:
            self._expectant.pop(pane, None)
        for prompt in pane.input.prompts:
            if prompt.stage == "running" or (prompt.stage == "sent" and state.is_busy):
                earlier = (each for each in prompt.statuses if each != state)
                prompt.statuses = [*earlier, state.value]
                is_over = state in (AgentState.IDLE, AgentState.DONE)
                prompt.ending = pane.agent.ending if pane.agent else None
                advance(self._world, pane, prompt, "ended" if is_over else "running")
