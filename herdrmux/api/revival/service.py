"""Restarting, sleeping, waking and forking agents, for the API, the inbox and the server itself.

Each method raises CodedError.
"""

import asyncio
import os
import signal
from collections.abc import Callable, Mapping
from contextlib import suppress
from contextvars import Context
from dataclasses import replace
from functools import partial
from typing import TypedDict

from herdrmux.agents.reports import Conversation
from herdrmux.agents.resuming.saved import BY_ARGUMENTS, SavedAgent, environment_for, for_snapshot
from herdrmux.agents.state import AgentState
from herdrmux.agents.typing.echo import has_fold
from herdrmux.api import launching, readiness
from herdrmux.api.revival import hindrances, pane_notices
from herdrmux.api.revival.journey import Helpers, Journey
from herdrmux.api.revival.recording import LaunchRecorder
from herdrmux.api.typist import keyboard
from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.commands.launch_plan import plan_launch
from herdrmux.errors import CodedError, UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.herdr.workspaces import home_of_window
from herdrmux.model.operations import revivals
from herdrmux.model.operations.agents import check_agent_name
from herdrmux.model.operations.closing import kill_pane
from herdrmux.model.operations.windows import create_window
from herdrmux.model.pane import Pane
from herdrmux.model.panes.revival import Revival, RevivalStage
from herdrmux.model.session import Session
from herdrmux.model.world import World
from herdrmux.system import processes
from herdrmux.system.launches.first_command import launcher_command


class LaunchOrders(TypedDict):
    argv: list[str]  # none, if the launcher is to end
    cwd: str
    env: dict[str, str]
    unset: list[str]


def new_revival(world: World, agent: SavedAgent, stage: RevivalStage) -> Revival:
    return Revival(agent, os.urandom(4).hex(), stage, world.clock())


class Revivals:
    """Whoever keeps an agent's place in the model has it followed from here."""

    def __init__(self, helpers: Helpers) -> None:
        self._helpers, self._world = helpers, helpers.world
        self._recorder = LaunchRecorder(self._world)
        self._journeys: dict[Pane, tuple[Journey, asyncio.Task[None]]] = {}
        subscribe = self._world.events.subscribe
        subscribe(self._changed, EventName.AGENT_CHANGED, EventName.AGENT_DESCRIBED)
        subscribe(self._prompted, EventName.PROMPT_CHANGED)
        subscribe(self._respawned, EventName.PANE_STARTING)
        subscribe(self._closed, EventName.PANE_CLOSED)

    def take_up_work(self) -> None:
        for pane in self._world.panes.values():
            self._recorder.record(pane)
            self._follow(pane)

    async def restart(self, pane: Pane) -> None:
        """Its turn is interrupted, and its draft and held prompts stay. See `started`."""
        if not pane.tracking.awaited:
            await keyboard.is_free_soon(pane)
        if pane.tracking.awaited:
            self.wake(pane)
            return
        self._resumable(pane)
        if has_fold(readiness.look(self._world, pane).draft or ""):
            message = "holds an unsent paste that its prompt box does not show whole"
            raise CodedError("agent_draft_pending", f"agent {readiness.name_of(pane)} {message}")
        if pane.agent is not None and pane.agent.state.is_busy:
            with suppress(CodedError):
                await self._helpers.typist.interrupt(pane)
        revival = new_revival(self._world, self._resumable(pane), RevivalStage.LEAVING)
        if draft := readiness.look(self._world, pane).draft:
            revival.typed = f"\x1b[200~{draft}\x1b[201~"
        await self._leave(pane, revival)

    async def sleep(self, pane: Pane) -> None:
        """It returns once the agent's process has gone."""
        await keyboard.is_free_soon(pane)  # a turn may end before the typist has let go
        if pane.tracking.asleep:
            return
        agent = self._resumable(pane)
        if reason := hindrances.why_not_idle(self._world, pane):
            raise CodedError("agent_not_idle", f"agent {readiness.name_of(pane)} {reason}")
        revival = new_revival(self._world, replace(agent, asleep=True), RevivalStage.LEAVING)
        revival.screen = pane_notices.last_screen(pane)
        await self._leave(pane, revival)

    def may_sleep_unasked(self, pane: Pane) -> bool:
        with suppress(CodedError):
            agent, world = self._resumable(pane), self._world
            return not (
                hindrances.why_not_idle(world, pane) or hindrances.may_be_in_use(world, pane, agent)
            )
        return False

    def wake(self, pane: Pane) -> None:
        revivals.wake_agent(self._world, pane)

    def dismiss(self, pane: Pane) -> bool:
        """Leave the pane to its shell, if its agent has no process. False if it has one."""
        revival = pane.agent_slot.revival
        if revival is not None:
            pane_notices.hide_sleeper(self._world, pane, revival)
            revivals.give_up_place(self._world, pane)
            if revival.stage is RevivalStage.STARTING and pane.tracking.process is None:
                processes.signal_with_children(revival.pid, signal.SIGTERM)
        return revival is not None and pane.tracking.process is None

    async def fork(self, pane: Pane, name: str = "") -> Pane:
        """A copy of the conversation, in a new window. See `started`."""
        agent, who = revivals.saved_agent_of(self._world, pane), readiness.name_of(pane)
        manifest = self._world.manifests.find(agent.kind) if agent else None
        if agent is None or manifest is None or not manifest.resuming.fork:
            raise CodedError("agent_cannot_fork", f"agent {who} has no way to copy a conversation")
        conversation = agent.conversation
        if conversation and "{path}" in manifest.resuming.fork and not agent.forks:
            path = pane.tracking.transcript
            conversation = replace(conversation, value=path) if path else None
        if conversation is None:
            raise CodedError("agent_not_resumable", f"agent {who} has no known conversation")
        if reason := hindrances.why_not_repeatable(agent):
            raise CodedError("agent_not_resumable", f"agent {who} {reason}")
        copy = replace(agent, name=name, conversation=conversation, forks=True, asleep=False)
        return await self._open(home_of_window(pane.window), copy)

    async def open_conversation(
        self, session: Session, kind: str, conversation: str, directory: str, name: str = ""
    ) -> Pane:
        """A past one, in a new window, with the agent's usual settings. See `started`."""
        await reload_manifests(self._world)
        manifest = self._world.manifests.find(kind)
        if manifest is None or not manifest.resuming.conversation:
            raise CodedError("unsupported_agent_kind", f"no way to resume {kind[:200]} is known")
        if not conversation.isprintable() or conversation[:1] in ("", "-"):
            raise CodedError("invalid_params", "that is not a conversation's id")
        for other in self._world.panes.values():
            known = other.tracking.conversation
            if known and known.kind == manifest.id and conversation in _names(other, known):
                message = f"that conversation is open in {other.herdr_id}"
                raise CodedError("agent_conversation_open", message)
        if not await asyncio.to_thread(os.path.isdir, directory):
            raise CodedError("invalid_params", f"{directory[:500]} is not a directory")
        named = Conversation(BY_ARGUMENTS, manifest.id, conversation)
        return await self._open(
            session, SavedAgent(manifest.id, name, (), named, directory=directory)
        )

    async def started(self, pane: Pane) -> None:
        """Until the agent is ready, or asks something."""
        await self._until(pane, lambda: bool(pane.agent and pane.agent.state is AgentState.BLOCKED))

    def check_in(
        self, ticket: str, pid: int, present: Mapping[str, str], typed: str
    ) -> tuple[Pane, Revival]:
        """A launcher has called, perhaps again. `present` is its environment."""
        world = self._world
        for pane in world.panes.values():
            revival = pane.agent_slot.revival
            if revival and revival.ticket == ticket and revival.pid in (0, pid):
                break
        else:
            raise CodedError("agent_not_found", "no agent is waiting to be started here")
        if not revival.pid:
            manifest = world.manifests.find(revival.agent.kind)
            wanted = environment_for(for_snapshot(revival.agent, manifest), manifest, present)
            unset = (word for name in present if name not in wanted for word in ("-u", name))
            given = (
                f"{name}={value}" for name, value in wanted.items() if present.get(name) != value
            )
            revival.changes, revival.pid, revival.keeps_keys = (*unset, *given), pid, True
            revival.lacks = tuple(name for name in revival.agent.secrets if not present.get(name))
            revival.typed, pane.input.unsent = typed + revival.typed, ""
            if typed:
                self.wake(pane)
            if pane.tracking.asleep:
                pane_notices.show_sleeper(world, pane, revival)
            revivals.advance(world, pane, revival, RevivalStage.WAITING)
        return pane, revival

    def orders(
        self, pane: Pane, revival: Revival, present: Mapping[str, str]
    ) -> LaunchOrders | None:
        """None while the launcher is to wait."""
        if revival.stage is not RevivalStage.STARTING:
            is_wanted = pane.agent_slot.revival is revival and not pane.closed
            return None if is_wanted else {"argv": [], "cwd": "", "env": {}, "unset": []}
        agent = revival.agent
        wanted = environment_for(agent, self._world.manifests.find(agent.kind), present)
        given = {name: value for name, value in wanted.items() if present.get(name) != value}
        return {
            "argv": list(revival.argv),
            "cwd": agent.directory,
            "env": given | {"PWD": agent.directory},
            "unset": [name for name in present if name not in wanted],
        }

    def _resumable(self, pane: Pane) -> SavedAgent:
        agent, who = revivals.saved_agent_of(self._world, pane), readiness.name_of(pane)
        if pane.agent_slot.revival is not None:
            raise CodedError("agent_not_idle", f"agent {who} is starting")
        if agent is None or not readiness.is_in_front(pane):
            raise CodedError("agent_not_ready", f"agent {who} is not in its pane's foreground")
        if reason := hindrances.why_not_resumable(self._world, pane, agent):
            raise CodedError("agent_not_resumable", f"agent {who} {reason}")
        return agent

    async def _leave(self, pane: Pane, revival: Revival) -> None:
        revival.keeps_keys = True
        revivals.keep_place(self._world, pane, revival)
        await self._until(pane, lambda: bool(revival.pid))

    async def _open(self, session: Session, agent: SavedAgent) -> Pane:
        world = self._world
        if agent.name:
            check_agent_name(world, agent.name)
        size, launch = launching.window_size(world, session), plan_launch(session, agent.directory)
        index, title = max(session.links) + 1, agent.name or None
        pane = create_window(world, session, index, size, launch=launch, name=title).window.active
        revivals.keep_place(world, pane, revival := new_revival(world, agent, RevivalStage.CALLED))
        command = launcher_command(world.facts.socket_path, revival.ticket)
        try:
            await self._helpers.launcher.start(pane, session, {}, command)
        except UserError as error:
            if not pane.closed:
                kill_pane(world, pane)
            raise CodedError("agent_start_failed", str(error)) from None
        return pane

    async def _until(self, pane: Pane, holds: Callable[[], bool]) -> None:
        """Or until its journey is over."""
        if pane.closed:
            raise CodedError("agent_not_running", f"pane {pane.herdr_id} has closed")
        if pane not in self._journeys:
            return
        (journey, task), changed = self._journeys[pane], asyncio.Event()
        task.add_done_callback(lambda _: changed.set())
        with self._helpers.watches.following(pane, changed.set, output=False):
            while not (task.done() or holds()):
                await changed.wait()
                changed.clear()
        if journey.failure is not None:
            raise journey.failure

    def _changed(self, event: Event) -> None:
        if event.pane is not None:
            self._follow(event.pane)

    def _follow(self, pane: Pane) -> None:
        revival, last = pane.agent_slot.revival, self._journeys.get(pane)
        if revival is not None and not (pane.closed or (last and last[0].revival is revival)):
            journey = Journey(self._helpers, pane, revival)
            self._journeys[pane] = journey, asyncio.create_task(journey.run(), context=Context())
            pane.agent_slot.on_keys = partial(self.wake, pane)

    def _prompted(self, event: Event) -> None:
        pane = event.pane
        if pane and pane.tracking.awaited and any(each.is_unsent for each in pane.input.prompts):
            asyncio.get_running_loop().call_soon(self.wake, pane)

    def _respawned(self, event: Event) -> None:
        revival = event.pane.agent_slot.revival if event.pane else None
        if event.pane and revival and revival.stage is not RevivalStage.CALLED:
            self.dismiss(event.pane)

    def _closed(self, event: Event) -> None:
        if event.pane is not None:
            self._journeys.pop(event.pane, None)


def _names(pane: Pane, conversation: Conversation) -> tuple[str, ...]:
    """A path has the id at the end of its name."""
    stem = os.path.splitext(conversation.value)[0].rpartition("_")[2] * conversation.is_path
    return conversation.value, pane.tracking.transcript, stem
