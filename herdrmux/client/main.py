"""An attached client, from taking the terminal to giving it back."""

import asyncio
import os
import signal
import socket
import sys
from contextlib import suppress
from typing import Any, NamedTuple

from herdrmux.client.application import ClientApplication
from herdrmux.client.description import read_terminfo
from herdrmux.client.keyboard import Keyboard
from herdrmux.client.painter import Painter
from herdrmux.client.panels.desk import Desk
from herdrmux.client.panels.feed import Feed
from herdrmux.client.terminal import UserTerminal
from herdrmux.system.channel import Channel
from herdrmux.system.environment import original_environment
from herdrmux.wire import screen_protocol, tmux_protocol
from herdrmux.wire.frames import FrameReader, frame
from herdrmux.wire.screen_protocol import InputSettings, TerminalState, Widget

_MOST_UNANSWERED = 10


class Ending(NamedTuple):
    reason: str
    status: int = 1
    hang_up_parent: bool = False
    become: list[str] | None = None  # a command line to run in the client's place


def main(socket_path: str, token: str) -> int:
    try:
        terminal = UserTerminal()
        with terminal.taken():
            ending = asyncio.run(Client(socket_path, token, terminal).run())
    except Exception as error:  # a person is at this terminal: one line, never a traceback
        ending = Ending(f"client failed: {error}")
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


class Client:
    def __init__(self, socket_path: str, token: str, terminal: UserTerminal) -> None:
        self._socket_path, self._token, self._terminal = socket_path, token, terminal
        self._unanswered = 0
        self._painter = Painter(terminal.output)
        self._size = terminal.size()

    async def run(self) -> Ending:
        loop = asyncio.get_running_loop()
        self._ending: asyncio.Future[Ending] = loop.create_future()
        loop.set_exception_handler(
            lambda _, context: self._end(
                Ending(f"client failed: {context.get('exception', context['message'])}")
            )
        )
        for number, reason in (
            (signal.SIGTERM, "terminated"),
            (signal.SIGINT, "terminated"),
            (signal.SIGHUP, "lost tty"),
        ):
            loop.add_signal_handler(number, self._end, Ending(reason))
        self._connect()
        self._send("terminfo", read_terminfo(self._terminal.descriptor))
        self._desk = Desk(Feed(self._send), self._terminal, self._panels_changed)
        self._keyboard = Keyboard(
            self._terminal, self._desk.route, lambda: self._end(Ending("lost tty"))
        )
        self._application = ClientApplication(self._painter, self._desk, self._check_size)
        return await self._application.run_until(self._ending)

    def _connect(self) -> None:
        """After a crash the keeper still holds the socket, and its next server knows the token."""
        connection = socket.socket(socket.AF_UNIX)
        self._frames, self._unanswered = FrameReader(), self._unanswered + 1
        if connection.connect_ex(self._socket_path) or self._unanswered > _MOST_UNANSWERED:
            self._end(Ending("server exited unexpectedly"))
        self._channel = Channel(connection, self._receive, self._lost_server)
        self._channel.writer.write(tmux_protocol.message(tmux_protocol.SWITCH_TO_SCREEN))
        self._send("hello", screen_protocol.VERSION, self._token, self._size)

    def _lost_server(self) -> None:
        if not self._ending.done():
            self._connect()

    def _end(self, ending: Ending) -> None:
        if not self._ending.done():
            self._ending.set_result(ending)

    def _send(self, *message: object) -> None:
        self._channel.writer.write(frame(message))

    def _panels_changed(self) -> None:
        self._check_size()
        self._application.show_rows()

    def _check_size(self) -> None:
        if (size := self._desk.pane_size()) != self._size:
            self._size = size
            self._send("resize", size)
            self._desk.changed()

    def _receive(self, data: bytes) -> None:
        self._unanswered = 0
        for name, *fields in self._frames.feed(data):
            if not self._ending.done():
                self._handle(name, fields)

    def _handle(self, name: str, fields: list[Any]) -> None:
        if name == "frame":
            changed_rows, state, fresh_size = fields
            self._painter.update(changed_rows, TerminalState(*state), fresh_size)
            self._application.show_rows()
        elif name == "widgets":
            self._application.set_widgets([Widget(*each) for each in fields[0]])
        elif name == "settings":
            settings = InputSettings(*fields)
            self._keyboard.configure(settings)
            self._terminal.apply(settings)
            if self._painter.set_capabilities(dict(settings.capabilities), settings.utf8):
                self._application.show_rows()
        elif name == "write":
            self._terminal.write(fields[0])
        elif name in ("suspend", "lock"):
            with self._terminal.given_back():
                if name == "lock":
                    _run_locker(fields[0])
                else:
                    os.kill(os.getpid(), signal.SIGTSTP)
            self._painter.forget_terminal()
            self._size = self._desk.pane_size()
            self._send("resize", self._size)
        elif name == "resumed":
            self._desk.connected(self._desk.home)
        elif name == "exit":
            self._end(Ending(*fields))
        else:
            self._desk.handle(self._desk.home, name, fields)
