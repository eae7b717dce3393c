"""The server's end of its connection to the keeper."""

import asyncio
import logging
import socket
from collections import deque
from collections.abc import Callable
from typing import Any, NamedTuple

from herdrmux.errors import UserError
from herdrmux.system.channel import Channel
from herdrmux.wire import keeper_protocol
from herdrmux.wire.frames import FrameReader, frame

log = logging.getLogger(__name__)


class Child(NamedTuple):
    pid: int
    tty: str
    master: int


Started = Callable[[Child | UserError], None]


class KeeperLink:
    """The keeper answers requests in order, and reports a child's start before its exit."""

    def __init__(self) -> None:
        connection = socket.socket(fileno=keeper_protocol.SERVER_DESCRIPTOR)
        connection.set_inheritable(False)
        self._channel = Channel(connection, self._receive, self._lost)
        self._frames = FrameReader()
        self._hello: asyncio.Future[dict[str, Any]] = asyncio.get_running_loop().create_future()
        self._starting: deque[Started] = deque()
        self.on_exit: Callable[[int, int], None] = lambda pid, code: None
        self.watchers: dict[int, Callable[[int], None]] = {}  # by pid, of children that are not panes

    async def greeting(self) -> tuple[dict[str, Any], socket.socket]:
        """The launcher's settings, and the listening socket."""
        return await self._hello, socket.socket(fileno=self._channel.descriptors.pop(0))

    def spawn(self, request: keeper_protocol.Spawn, started: Started) -> None:
        self._starting.append(started)
        self._channel.writer.write(frame({"kind": "spawn", "spawn": request}))
        if self._channel.closed:
            self._lost()

    def release(self, pid: int) -> None:
        self._channel.writer.write(frame({"kind": "release", "pid": pid}))

    def _receive(self, data: bytes) -> None:
        for message in self._frames.feed(data):
            kind = message["kind"]
            if kind == "hello":
                self._hello.set_result(message)
            elif kind == "spawned" and self._channel.descriptors:
                self._starting.popleft()(
                    Child(message["pid"], message["tty"], self._channel.descriptors.pop(0))
                )
            elif kind == "spawned":  # the kernel drops a descriptor that we have no room for
                self.release(message["pid"])
                self._starting.popleft()(UserError("fork failed: Too many open files"))
            elif kind == "failed":
                self._starting.popleft()(UserError(f"fork failed: {message['reason']}"))
            elif kind == "exited" and message["pid"] in self.watchers:
                self.watchers.pop(message["pid"])(message["code"])
            elif kind == "exited":
                self.on_exit(message["pid"], message["code"])

    @property
    def is_lost(self) -> bool:
        return self._channel.closed

    def _lost(self) -> None:
        log.error("the keeper is gone: panes go on, but no new one can start")
        if not self._hello.done():
            self._hello.set_exception(ConnectionError("the keeper is gone"))
        while self._starting:
            self._starting.popleft()(UserError("the keeper process is gone"))
