"""An attached client, from taking the terminal to giving it back."""

import asyncio
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NamedTuple

from herdrmux.client.application import ClientApplication
from herdrmux.client.description import read_terminfo
from herdrmux.client.keyboard import Keyboard
from herdrmux.client.machine_links import MachineLinks
from herdrmux.client.painter import Painter
from herdrmux.client.panels.manager import PanelManager
from herdrmux.client.remote_server import RemoteServer
from herdrmux.client.servers import LocalServer, Server, Viewer
from herdrmux.client.terminal import UserTerminal
from herdrmux.system.environment import original_environment
from herdrmux.terminal.input.keys import CTRL, InputEvent, Key
from herdrmux.wire.screen_protocol import InputSettings, TerminalState, Widget

if TYPE_CHECKING:
    from herdrmux.machines.saved import Machine
    from herdrmux.machines.ssh import Relay

# Other machines are dialled once this one is on show.
_MACHINES_SECONDS = 0.2
_GIVE_UP = Key("q", CTRL)


class ExitReason(NamedTuple):
    reason: str
    status: int = 1
    hang_up_parent: bool = False
    become: list[str] | None = None  # a command line to run in the client's place


def main(socket_path: str, token: str) -> int:
    return _attach(lambda client: LocalServer(client, socket_path, token))


def attach_remotely(machine: "Machine", relay: "Relay", words: list[str]) -> int:
    return _attach(lambda client: RemoteServer(client, machine, relay, words))


def _attach(connect: Callable[[Viewer], Server]) -> int:
    try:
        terminal = UserTerminal()
        with terminal.taken():
            ending = asyncio.run(ClientApp(terminal).run(connect))
    except Exception as error:  # a person is at this terminal: one line, never a traceback
        ending = ExitReason(f"client failed: {error}")
    if ending.become:
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.execve(ending.become[0], ending.become, original_environment())
    with suppress(OSError):
        os.write(sys.stdout.fileno(), os.fsencode(f"[{ending.reason}]\n"))
    if ending.hang_up_parent and os.getppid() > 1:
        os.kill(os.getppid(), signal.SIGHUP)
    return ending.status


def _run_locker(command: str) -> None:
    """Blocks on purpose: the terminal is the locker's alone, and so are Ctrl+C and Ctrl+\\."""
    keys = (signal.SIGINT, signal.SIGQUIT)
    ignored = {number: signal.signal(number, signal.SIG_IGN) for number in keys}
    try:
        pid = os.posix_spawn(
            "/bin/sh",
            ["sh", "-c", command],
            original_environment(),
            setsigdef=(*keys, signal.SIGPIPE, signal.SIGXFSZ),
        )
        os.waitpid(pid, 0)
    finally:
        for number, handler in ignored.items():
            signal.signal(number, handler)


class ClientApp:
    """It shows one server at a time: `home`, which it was started for, or another machine's."""

    def __init__(self, terminal: UserTerminal) -> None:
        self.terminal, self.size = terminal, terminal.size()
        self.terminfo = read_terminfo(terminal.descriptor)
        self._painter = Painter(terminal.output)
        self._awaits_whole_frame = False

    async def run(self, connect: Callable[[Viewer], Server]) -> ExitReason:
        loop = asyncio.get_running_loop()
        self._ending: asyncio.Future[ExitReason] = loop.create_future()
        loop.set_exception_handler(
            lambda _, context: self.end(
                ExitReason(f"client failed: {context.get('exception', context['message'])}")
            )
        )
        for number, reason in (
            (signal.SIGTERM, "terminated"),
            (signal.SIGINT, "terminated"),
            (signal.SIGHUP, "lost tty"),
        ):
            loop.add_signal_handler(number, self.end, ExitReason(reason))
        self.home = self.view = connect(self)
        self.panels = PanelManager(self.home.feed, self.terminal, self._panels_changed)
        self._keyboard = Keyboard(
            self.terminal, self._route, lambda: self.end(ExitReason("lost tty"))
        )
        self._application = ClientApplication(self._painter, self.panels, self._check_size)
        if self.home.is_local:
            loop.call_later(_MACHINES_SECONDS, MachineLinks, self)
        return await self._application.run_until(self._ending)

    @property
    def has_ended(self) -> bool:
        return self._ending.done()

    def end(self, ending: ExitReason) -> None:
        if not self._ending.done():
            self._ending.set_result(ending)

    def lose_home(self) -> None:
        self.end(ExitReason("server exited unexpectedly"))

    def show(self, server: Server, words: list[str]) -> None:
        """`words` is the command that takes it to the right place there."""
        self.view.leave()
        self.view, self.panels.view, self._awaits_whole_frame = server, server.feed, True
        self._application.set_widgets([])
        server.enter(words)
        if server.settings is not None:
            self._apply(server.settings)
        self.panels.changed()

    def _route(self, events: list[InputEvent]) -> None:
        """Keys meant for a machine that has gone must not land on another."""
        if self.view.feed.stale and _GIVE_UP in events:
            self._part_from(self.view, ExitReason(f"gave up: {self.view.feed.stale}"))
        else:
            self.panels.route(events)

    def _part_from(self, server: Server, ending: ExitReason) -> None:
        if server is self.home or ending.reason.startswith("detached"):
            self.end(ending)
        elif server is self.view:
            self.show(self.home, [])
            self.home.feed.send("message", f"{server.feed.label}: {ending.reason}")

    def _panels_changed(self) -> None:
        self._check_size()
        self._application.show_rows()

    def _check_size(self) -> None:
        if (size := self.panels.pane_size()) != self.size:
            self.size = size
            self.view.feed.send("resize", size)
            self.panels.changed()

    def _apply(self, settings: InputSettings) -> None:
        self._keyboard.configure(settings)
        self.terminal.apply(settings)
        if self._painter.set_capabilities(dict(settings.capabilities), settings.utf8):
            self._application.show_rows()

    def handle(self, server: Server, name: str, fields: list[Any]) -> None:
        """Only this machine's server may have a program run here."""
        if self._ending.done():
            return
        if name == "exit":
            self._part_from(server, ExitReason(*fields if server.is_local else fields[:2]))
        elif name == "settings":
            server.settings = InputSettings(*fields)
            if server is self.view:
                self._apply(server.settings)
        elif name == "resumed":
            if server is not self.view:
                server.leave()
            self.panels.connected(server.feed)
        elif name not in ("frame", "images", "widgets", "write", "suspend", "lock"):
            self.panels.handle(server.feed, name, fields)
        elif server is self.view:
            self._draw(name, fields)

    def _draw(self, name: str, fields: list[Any]) -> None:
        if name == "frame":
            changed_rows, state, fresh_size = fields
            self._awaits_whole_frame &= fresh_size is None
            if not self._awaits_whole_frame:
                self._painter.update(changed_rows, TerminalState(*state), fresh_size)
                self._application.show_rows()
        elif name == "images":
            had = bool(self._painter.images.kept)
            self._painter.images.take(fields[0], fields[1])
            if had != bool(fields[0]):  # the terminal's features have changed, and perhaps no row
                asyncio.get_running_loop().call_soon(self._application.show_rows)
        elif name == "widgets":
            self._application.set_widgets([Widget(*each) for each in fields[0]])
        elif name == "write":
            self.terminal.write(fields[0])
        elif name == "lock" and not self.view.is_local:
            self.end(ExitReason("detached, since another machine cannot lock this terminal", 0))
        else:
            with self.terminal.given_back():
                if name == "lock":
                    _run_locker(fields[0])
                else:
                    os.kill(os.getpid(), signal.SIGTSTP)
            self._painter.forget_terminal()
            self.size = self.panels.pane_size()
            self.view.feed.send("resize", self.size)
