"""A server as a client sees it, and the one on this machine."""

from __future__ import annotations

import asyncio
import socket
from abc import ABC, abstractmethod
from typing import Any, Protocol

from herdrmux.client.first_paint import Greeted, greeting
from herdrmux.client.panels.feed import RosterFeed
from herdrmux.client.panels.manager import PanelManager
from herdrmux.client.terminal import UserTerminal
from herdrmux.system.connections.presence import recall_server
from herdrmux.system.connections.sockets import dial
from herdrmux.system.loop.channel import Channel
from herdrmux.system.tty import TtySize
from herdrmux.wire.frames import FrameReader, frame
from herdrmux.wire.screen_protocol import InputSettings, KeyboardState

_MOST_UNANSWERED = 10


class Viewer(Protocol):
    """The client, as its servers see it."""

    terminal: UserTerminal
    size: TtySize
    panels: PanelManager
    home: Server
    view: Server

    @property
    def has_ended(self) -> bool: ...

    def lose_home(self) -> None: ...
    def lose_link(self) -> None: ...
    def show(self, server: Server, words: list[str]) -> None: ...
    def handle(self, server: Server, name: str, fields: list[Any]) -> None: ...


class Server(ABC):
    feed: RosterFeed
    is_local = False
    settings: InputSettings | None = None

    @abstractmethod
    def enter(self, words: list[str]) -> None:
        """Have it send frames, after running this command."""

    @abstractmethod
    def leave(self) -> None:
        """Have it send no frames."""


class LocalServer(Server):
    is_local = True

    def __init__(
        self, client: Viewer, socket_path: str, token: str, greeted: Greeted | None
    ) -> None:
        self._client, self._socket_path, self._token = client, socket_path, token
        self.feed, self._unanswered = RosterFeed(self._send), 0
        if greeted is None:
            self._connect()
            self._send("terminfo", client.terminal.terminfo)
        else:
            client.size, self._frames = greeted.size, greeted.frames
            connection = socket.socket(fileno=greeted.connection.detach())
            self._channel = Channel(connection, self._receive, self._reconnect)
            asyncio.get_running_loop().call_soon(self._handle, greeted.unhandled)

    def enter(self, words: list[str]) -> None:
        self._send("away", False)
        self._send("resize", self._client.size)

    def leave(self) -> None:
        self._send("away", True)

    def send_terminal(self, loan: int, keyboard: KeyboardState, descriptor: int) -> bool:
        return self._channel.send_with(frame(("lent", [loan, keyboard])), descriptor)

    def _reconnect(self) -> None:
        self._client.lose_link()
        self._connect()

    def _connect(self) -> None:
        """After a crash the keeper still holds the socket, and its next server knows the token."""
        if self._client.has_ended:
            return
        self._frames, self._unanswered = FrameReader(), self._unanswered + 1
        try:
            recall_server(self._socket_path)
            connection = socket.socket(fileno=dial(self._socket_path).detach())
        except OSError:
            connection = socket.socket(socket.AF_UNIX)  # takes what is sent until the client ends
            self._client.lose_home()
        if self._unanswered > _MOST_UNANSWERED:
            self._client.lose_home()
        self._channel = Channel(connection, self._receive, self._reconnect)
        self._channel.writer.write(greeting(self._token, self._client.size))

    def _send(self, *message: object) -> None:
        self._channel.writer.write(frame(message))

    def _receive(self, data: bytes) -> None:
        self._unanswered = 0
        self._handle(self._frames.feed(data))

    def _handle(self, messages: list[Any]) -> None:
        for name, *fields in messages:
            self._client.handle(self, name, fields)
