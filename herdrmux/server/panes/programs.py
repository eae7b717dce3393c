"""The programs in panes: starting them, and what happens when they end."""

import asyncio
import os
import re
from collections.abc import Mapping, Sequence
from functools import partial

from herdrmux.errors import UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.closing import kill_pane
from herdrmux.model.operations.input import keyboard_mode
from herdrmux.model.operations.panes import show_last_line
from herdrmux.model.pane import Bridge, Exit, Pane
from herdrmux.model.panes.revival import RevivalStage
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target, target_of_window
from herdrmux.model.variables.context import FormatContext
from herdrmux.server.jobs.process_environment import ProcessEnvironment, pane_variables
from herdrmux.server.lifecycle.keeper_link import KeeperLink, KeptChild
from herdrmux.server.panes.pane_output import PaneOutput
from herdrmux.server.panes.pty_process import BridgedProcess, PtyProcess
from herdrmux.system.launches.first_command import running_first
from herdrmux.system.own_process.environment import BRIDGE_VARIABLE
from herdrmux.system.paths import home_of
from herdrmux.system.tty import TtySize
from herdrmux.wire.keeper_protocol import Spawn

_NUDGE_SECONDS = 0.2


class Panes:
    def __init__(
        self, formats: FormatContext, keeper: KeeperLink, environment: ProcessEnvironment
    ) -> None:
        self._world, self._formats = formats.world, formats
        self._keeper, self._environment = keeper, environment
        self._output = PaneOutput(formats.world)
        self._processes: dict[Pane, PtyProcess] = {}
        self._by_pid: dict[int, Pane] = {}
        keeper.on_exit = self._exited
        self._world.events.subscribe(self._resized, EventName.PANE_RESIZED)
        self._world.events.subscribe(self._closed, EventName.PANE_CLOSED)

    def _new_process(self, pane: Pane) -> PtyProcess:
        self._hang_up(pane)
        take = partial(self._output.take, pane)
        process = BridgedProcess(take, pane.bridge) if pane.bridge else PtyProcess(take)
        self._processes[pane] = pane.process = process
        pane.exit = None
        self._output.configure(pane)
        return process

    def _connect(
        self, pane: Pane, process: PtyProcess, child: KeptChild, unsent: bytes = b""
    ) -> None:
        process.connect(child, unsent)
        if self._processes.get(pane) is process:
            self._by_pid[child.pid] = pane
            process.resize(_tty_size(pane))
        else:  # the pane was closed, or restarted, meanwhile
            process.close()
            self._keeper.release(child.pid)

    def adopt(self, pane: Pane, child: KeptChild, unsent: bytes = b"") -> None:
        """Make a child of the keeper that already runs the pane's program."""
        self._connect(pane, self._new_process(pane), child, unsent)
        self._output.watch_unfinished(pane)

    def unsent_input(self) -> dict[int, bytes]:
        """By pane, what its program has not been ready for."""
        return {pane.id: each.unsent for pane, each in self._processes.items() if each.backlog}

    def ask_to_redraw(self, pane: Pane) -> None:
        """Many programs ignore SIGWINCH unless the size has really changed."""
        size = _tty_size(pane)
        self._processes[pane].resize(size._replace(rows=size.rows - 1 or 2))
        asyncio.get_running_loop().call_later(_NUDGE_SECONDS, self._fit, pane)

    async def start(
        self,
        pane: Pane,
        session: Session,
        environment: Mapping[str, str],
        first: Sequence[str] = (),
    ) -> None:
        if pane.bridge and pane.process:  # respawned: its program goes back to tmux
            is_again = "herdrmux.importer.bridge" in pane.launch.argv
            pane.bridge, pane.launch = (
                None,
                pane.launch._replace(argv=()) if is_again else pane.launch,
            )
        if found := re.fullmatch(r"(%\d+) (\d+) (/\S+)", environment.get(BRIDGE_VARIABLE, "")):
            pane.bridge = Bridge(found[1], int(found[2]), found[3])
        process = self._new_process(pane)
        outcome: asyncio.Future[UserError | None] = asyncio.get_running_loop().create_future()

        def started(child: KeptChild | UserError) -> None:
            if isinstance(child, UserError):
                outcome.set_result(child)
            else:
                self._connect(pane, process, child)
                outcome.set_result(None)

        self._keeper.spawn(self._request(pane, session, environment, first), started)
        self._world.publish(EventName.PANE_STARTING, pane=pane)
        try:
            if error := await outcome:
                raise error
        finally:
            self._world.publish(EventName.PANE_STARTED, pane=pane)

    def _request(
        self, pane: Pane, session: Session, extra: Mapping[str, str], first: Sequence[str]
    ) -> Spawn:
        words, directory, shell = pane.launch
        name = os.path.basename(shell)
        argv = list(words) if len(words) > 1 else [name, "-c", *words] if words else [f"-{name}"]
        pane.agent_slot.token = os.urandom(16).hex()
        own = {"SHELL": shell, **pane_variables(pane)}
        environment = self._environment.build(session, {**extra, **own})
        program = words[0] if len(words) > 1 else shell
        if first:
            argv, more = running_first(pane.launch, first, environment)
            program, environment = argv[0], environment | more
        backspace = keyboard_mode(self._world, pane).backspace
        return Spawn(
            program=program,
            argv=argv,
            directories=[directory, environment.get("HOME") or home_of("") or "/", "/"],
            environment=environment,
            size=(pane.width, pane.height),
            erase=ord(backspace) if len(backspace) == 1 and backspace.isascii() else 0x7F,
            pane=pane.id,
        )

    def _resized(self, event: Event) -> None:
        if event.pane is not None:
            self._fit(event.pane)

    def _fit(self, pane: Pane) -> None:
        if pane in self._processes:
            self._processes[pane].resize(_tty_size(pane))

    def _closed(self, event: Event) -> None:
        if event.pane is not None:
            self._hang_up(event.pane)

    def _hang_up(self, pane: Pane) -> None:
        if process := self._processes.pop(pane, None):
            process.close()
            if self._by_pid.pop(process.child_pid, None):
                self._keeper.release(process.child_pid)

    def _exited(self, pid: int, code: int | None) -> None:
        # Later than the command that started it, which may still be waiting to hear of the start.
        asyncio.get_running_loop().call_soon(self._finish, pid, code)

    def _finish(self, pid: int, code: int | None) -> None:
        world, pane = self._world, self._by_pid.get(pid)
        if pane is None:
            return
        self._processes[pane].drain()
        self._hang_up(pane)
        killed = code is not None and code < 0
        pane.exit = Exit(
            world.clock(), None if killed else code, -code if killed and code else None, pid
        )
        policy = pane.options.text("remain-on-exit")
        if (
            pane.agent_slot.revival is not None
            and pane.agent_slot.revival.stage is RevivalStage.LEAVING
        ):
            world.publish(EventName.AGENT_DESCRIBED, pane=pane)  # a shell takes the agent's place
        elif policy == "on" or (policy == "failed" and code != 0):
            context = self._formats.at(
                target_of_window(world, pane.window, pane) or Target(pane=pane)
            )
            show_last_line(world, pane, context.expand(pane.options.text("remain-on-exit-format")))
            world.publish(EventName.PANE_DIED, pane=pane)
        else:
            world.publish(EventName.PANE_EXITED, pane=pane)
            kill_pane(world, pane)


def _tty_size(pane: Pane) -> TtySize:
    settings = pane.screen.settings
    return TtySize(pane.width, pane.height, settings.cell_width, settings.cell_height)
