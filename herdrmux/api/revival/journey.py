"""Bringing one agent back: ending it, running the launcher, and waiting until it is ready.

The stage is stored in the model, so after an upgrade the new server goes on from there.
"""

import asyncio
import logging
import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from herdrmux.agents.detection.reading import printable
from herdrmux.agents.resuming.saved import SavedAgent, takes_latest, words_for
from herdrmux.agents.resuming.typed import all_lines, first_line
from herdrmux.api import readiness
from herdrmux.api.pane_io import shells
from herdrmux.api.pane_io.watches import Watches
from herdrmux.api.revival import pane_notices
from herdrmux.api.typist import keyboard
from herdrmux.api.typist.service import Typist
from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.commands.launch_plan import plan_launch
from herdrmux.commands.running.ports import PaneLauncher
from herdrmux.errors import CodedError, UserError
from herdrmux.model.herdr.workspaces import home_of_window
from herdrmux.model.operations import revivals
from herdrmux.model.operations.agents import pane_of_agent, rename_agent
from herdrmux.model.operations.notifying import notify
from herdrmux.model.operations.panes import is_running, reset_pane
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import AgentPrompt
from herdrmux.model.panes.revival import Revival, RevivalStage
from herdrmux.model.world import World
from herdrmux.system import processes
from herdrmux.system.launches.first_command import launcher_command

MOST_AT_ONCE = 3
# One that takes longer to start holds up the others no more.
_TURN_SECONDS = 15.0
_READY_SECONDS = 120.0
_SHELL_SECONDS = 30.0
# A start-up file may ask for a passphrase.
_PROFILE_SECONDS = 600.0
# A shell that has shown its prompt for this long is not going to run the launcher.
_PROMPT_SECONDS = 10.0
# A shell's prompt may be empty.
_DRAWING_SECONDS = 2.0
_LOOK_SECONDS = 0.2
_CUT_OFF = {"working": ", cut off in mid-turn", "blocked": ", cut off at a question"}
_PARTLY_SAVED = "only some of its flags were saved, so check its rights"

log = logging.getLogger(__name__)


class Helpers(NamedTuple):
    world: World
    watches: Watches
    typist: Typist
    launcher: PaneLauncher


class _Dropped(Exception):
    """The pane has closed, or is wanted for something else."""


class _Failed(Exception):
    def __init__(self, reason: str, is_offered: bool = False) -> None:
        super().__init__(reason)
        self.is_offered = is_offered


class Journey:
    def __init__(self, helpers: Helpers, pane: Pane, revival: Revival) -> None:
        self._world, self._watches, self._typist, self._launcher = helpers
        self._pane, self.revival = pane, revival
        self._changed = asyncio.Event()
        self.failure: CodedError | None = None

    async def run(self) -> None:
        revival = self.revival
        try:
            with self._watches.following(self._pane, self._changed.set, output=True):
                await reload_manifests(self._world)
                if revival.stage is RevivalStage.LEAVING:
                    await self._leave()
                if revival.stage is RevivalStage.CALLED:
                    await self._await_launcher()
                if revival.stage is RevivalStage.WAITING:
                    await self._await_turn()
                    await self._start()
                await self._await_agent()
                await self._hand_over_keys()
        except _Failed as failure:
            await self._fail(printable(str(failure)), failure.is_offered)
        except _Dropped:
            self.failure = CodedError("agent_not_running", "the pane was put to another use")
        except CodedError as error:
            self.failure = error
        except Exception:
            log.exception("fault in bringing back the agent of %s", self._pane.herdr_id)
            self.failure = CodedError("agent_start_failed", "see the server's log")
        finally:
            self._finish()

    async def _until(
        self, holds: Callable[[], object], pause: float | None = _LOOK_SECONDS
    ) -> None:
        while not (self._pane.closed or self._pane.agent_slot.revival is not self.revival):
            self._changed.clear()
            if holds():
                return
            with suppress(TimeoutError):
                await asyncio.wait_for(self._changed.wait(), pause)
        raise _Dropped

    @property
    def _age(self) -> float:
        return self._world.clock() - self.revival.since

    async def _leave(self) -> None:
        """The shell that ran the agent is kept, with its jobs. If there is none, one is started."""
        world, pane, revival = self._world, self._pane, self.revival
        if pane.tracking.process is not None:
            await self._typist.stop(pane, keeps_prompts=True)
        revival.since = world.clock()

        def is_free() -> bool:
            self._check_pane()
            if self._age > _SHELL_SECONDS:
                raise _Failed("its shell went on to another command")
            has_prompt = pane.screen.cursor.x or self._age > _DRAWING_SECONDS
            return not is_running(pane) or bool(has_prompt and shells.waiting_shell(pane))

        await self._until(is_free)
        command = launcher_command(world.facts.socket_path, revival.ticket)
        if shell := shells.waiting_shell(pane):
            revival.keeps_keys = False
            shells.type_command(pane, " " + " ".join(shells.quote(shell, word) for word in command))
            revival.keeps_keys = True
            revivals.advance(world, pane, revival, RevivalStage.CALLED)
            return
        revival.keeps_keys = False  # the shell's start-up files may ask for a password
        revivals.advance(world, pane, revival, RevivalStage.CALLED)
        session, original = home_of_window(pane.window), pane.launch
        reset_pane(world, pane)
        pane.launch = plan_launch(session, revival.agent.directory)
        try:
            await self._launcher.start(pane, session, {}, command)
        except UserError as error:
            raise _Failed(str(error)) from None
        finally:
            pane.launch = original  # for respawn-pane

    def _check_pane(self) -> None:
        if self._pane.tracking.process is not None:
            raise _Dropped
        if self.revival.pid and processes.has_ended(self.revival.pid):
            raise _Failed("the process that kept its place was ended")

    async def _await_launcher(self) -> None:
        pane, revival, prompted = self._pane, self.revival, self._world.clock()

        def has_called() -> bool:
            nonlocal prompted
            if revival.stage is not RevivalStage.CALLED:
                return True
            self._check_pane()
            if not (shells.shows_prompt(pane) and shells.waiting_shell(pane)):
                prompted = self._world.clock()
            is_late = self._age > (_SHELL_SECONDS if revival.keeps_keys else _PROFILE_SECONDS)
            if is_late or pane.exit or self._world.clock() - prompted > _PROMPT_SECONDS:
                raise _Failed("its shell did not start it", is_offered=not is_late)
            return False

        await self._until(has_called, 1)

    async def _await_turn(self) -> None:
        pane = self._pane

        def is_awake() -> bool:
            self._check_pane()
            return not pane.tracking.asleep

        await self._until(is_awake, None)
        agent, lacks = self.revival.agent, self.revival.lacks
        if not await asyncio.to_thread(os.path.isdir, agent.directory):
            raise _Failed(f"{agent.directory} is gone")
        if agent.doubt:
            raise _Failed(agent.doubt, is_offered=True)
        if lacks:
            raise _Failed(f"it had {lacks[0]}, which is secret, and not set now", is_offered=True)
        await self._until(lambda: is_awake() and (self.revival.is_urgent or self._has_room()))

    def _has_room(self) -> bool:
        now, starting = self._world.clock(), 0
        for pane in self._world.panes.values():
            other, launch = pane.agent_slot.revival, pane.tracking.launch
            if other and launch and launch.deadline and now - other.since < _TURN_SECONDS:
                starting += 1
        return starting < MOST_AT_ONCE

    async def _start(self) -> None:
        world, pane, revival = self._world, self._pane, self.revival
        agent, manifest = revival.agent, world.manifests.find(revival.agent.kind)
        if not (words := words_for(agent, manifest)):
            raise _Failed(f"{agent.kind} has no way to resume a conversation")
        revival.agent, revival.argv = replace(agent, name=pane.tracking.name), words
        pane_notices.hide_sleeper(world, pane, revival)
        if not revival.is_restore:  # or else it is what the shell's start-up files have said
            pane_notices.scroll_away(world, pane)
        if manifest is not None:
            revivals.await_arrival(world, pane, manifest.id, _READY_SECONDS)
        revivals.advance(world, pane, revival, RevivalStage.STARTING)

    async def _await_agent(self) -> None:
        world, pane, revival = self._world, self._pane, self.revival
        known, agent = pane.tracking, revival.agent

        def is_over() -> bool:
            if known.process is None and processes.has_ended(revival.pid):
                return True
            # A dialog is for the user to answer, but not with what they typed before it showed.
            is_up = known.process and world.clock() - known.arrived > _TURN_SECONDS
            is_asking = known.process and readiness.look(world, pane).may_be_asking
            revival.keeps_keys = not (is_up or is_asking)
            return known.launch is None and not known.departed

        if world.manifests.find(agent.kind) is None:  # it will report for itself
            return
        await self._until(lambda: is_over() or (self._age > _READY_SECONDS and not known.launch), 1)
        if known.process is None:
            await keyboard.soon(lambda: shells.shows_prompt(pane), _DRAWING_SECONDS)
            raise _Failed(pane_notices.last_words(pane) or "it ended as it started")
        if revival.is_restore:
            self._tell_of_restore(agent)
        if not known.is_ready:
            if agent.name and not pane_of_agent(world, agent.name):
                rename_agent(world, pane, agent.name)
            raise CodedError("timeout", f"agent {readiness.name_of(pane)} did not become ready")

    def _tell_of_restore(self, agent: SavedAgent) -> None:
        world, slot = self._world, self._pane.agent_slot
        slot.note = "Restored" + _CUT_OFF.get(agent.cut_off, "")
        if takes_latest(agent, world.manifests.find(agent.kind)):
            slot.note += ", with its directory's latest conversation"
        if not agent.program:  # as in a snapshot of the first release
            slot.note = f"{slot.note}; {_PARTLY_SAVED}"
            notify(world, f"{agent.name or agent.kind} was restored", _PARTLY_SAVED, self._pane)

    async def _hand_over_keys(self) -> None:
        """Each line becomes a prompt, and the rest a draft."""
        pane, revival = self._pane, self.revival
        while pane.tracking.process is not None:
            text, rest = first_line(revival.typed)
            if rest is None:
                if text:
                    revival.keeps_keys = False
                    await self._typist.draft(pane, text)
                revival.typed = ""
                return
            revival.typed = rest
            if text.strip():
                prompt = self._typist.new_prompt(text)
                prompt.queued = True
                self._typist.submit(pane, prompt)
                await self._until(partial(self._is_past, prompt))

    def _is_past(self, prompt: AgentPrompt) -> bool:
        """One that is held up must not keep the user's keys from the agent."""
        is_late = self._world.clock() - prompt.created > _TURN_SECONDS
        return not prompt.is_unsent or is_late or readiness.is_blocked(self._world, self._pane)

    async def _fail(self, reason: str, is_offered: bool) -> None:
        world, pane, revival = self._world, self._pane, self.revival
        agent = replace(revival.agent, name=pane.tracking.name or revival.agent.name)
        words = words_for(agent, world.manifests.find(agent.kind))
        message = f"{agent.name or agent.kind} did not come back: {reason}"
        self.failure = CodedError("agent_start_failed", message)
        self._typist.fail_held(pane, self.failure)
        pane_notices.hide_sleeper(world, pane, revival)
        pane_notices.tell_failure(world, pane, revival, reason, () if is_offered else words)
        typed_at, revival.typed = pane.last_input, ""
        revivals.give_up_place(world, pane)
        revivals.list_as_lost(world, pane, agent, reason)
        notify(world, f"{agent.name or agent.kind} did not come back", reason, pane)
        if is_offered and words:
            await keyboard.soon(
                lambda: shells.waiting_shell(pane) and pane.screen.cursor.x, _PROMPT_SECONDS
            )
            if (shell := shells.waiting_shell(pane)) and pane.last_input == typed_at:
                pane_notices.offer(pane, shell, revival, words)
            elif not pane.closed:
                pane_notices.tell_failure(world, pane, revival, reason, words)

    def _finish(self) -> None:
        world, pane, revival = self._world, self._pane, self.revival
        if pane.closed:
            return
        if lines := all_lines(revival.typed):
            title = f"What was typed at {readiness.name_of(pane)} was not sent"
            notify(world, title, " ".join(lines), pane, is_private=True)
        if pane.agent_slot.revival is revival:
            revivals.give_up_place(world, pane)
