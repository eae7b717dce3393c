"""The server's end of its connection to the keeper. If the keeper dies, it starts another."""

import asyncio
import logging
import os
import socket
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

from herdrmux.errors import UserError
from herdrmux.stored import stored
from herdrmux.system.loop.channel import Channel, Descriptor, OpenChannel
from herdrmux.system.loop.exit_watch import watch_exit
from herdrmux.system.own_process.environment import ISOLATION, original_environment
from herdrmux.system.own_process.limits import spare_descriptors
from herdrmux.wire import keeper_protocol
from herdrmux.wire.frames import FrameReader, frame

_RETRY_SECONDS = 1.0
_LAST_WORDS_SECONDS = 2.0
# Panes leave this many descriptors for clients, commands and snapshots.
_RESERVE = 16

log = logging.getLogger(__name__)


@stored("pid tty master pane is_orphan")
class KeptChild(NamedTuple):
    pid: int
    tty: str
    master: Descriptor  # open until the child is released
    pane: int | None = None
    is_orphan: bool = False  # its keeper has died, so its status will not be known


@stored("settings listeners children parts")
@dataclass
class Holdings:
    """What the server and the keeper both hold, so that either can replace the other."""

    settings: Any = field(default_factory=dict)
    listeners: dict[str, Descriptor] = field(default_factory=dict)
    children: dict[int, KeptChild] = field(default_factory=dict)
    parts: set[str] = field(default_factory=set)  # the names in the keeper's checkpoint


class NoKeeper(Exception):
    """It has ended before it greeted the server."""


Started = Callable[[KeptChild | UserError], None]
Exited = Callable[[int | None], None]


class KeeperLink:
    """The keeper answers requests in order, and reports a child's start before its exit."""

    def __init__(self, connection: OpenChannel, holdings: Holdings) -> None:
        self.holdings, self._loop = holdings, asyncio.get_running_loop()
        self.checkpoint: dict[str, str] = {}  # as a server that crashed left it
        self.on_exit: Callable[[int, int | None], None] = lambda pid, code: None
        self.on_replaced: Callable[[], None] = lambda: None
        self.on_listener: Callable[[str, Descriptor], None] = lambda name, listener: None
        self.watchers: dict[int, Exited] = {}  # by pid, of children that are not panes
        self._hello: asyncio.Future[bool] = self._loop.create_future()
        self._starting: deque[Started] = deque()
        self._replacement: subprocess.Popen[bytes] | None = None
        self._log_path: str | None = None  # known once this server has claimed the keeper
        self._presence: str | None = None
        self._has_answered = self._is_stopping = False
        self._connect(connection)

    def _connect(self, connection: OpenChannel) -> None:
        self._frames = FrameReader(connection.unread)
        self._channel = Channel.reopened(connection, self._receive, self._lost)

    async def greeting(self) -> bool:
        """Fills the holdings and the checkpoint. Says whether an earlier server crashed."""
        return await self._hello

    @property
    def is_settled(self) -> bool:
        return not self._starting and not self._channel.closed

    @property
    def backlog(self) -> int:
        return len(self._channel.writer.backlog)

    def export(self) -> OpenChannel:
        return self._channel.export(self._frames.unread)

    def claim(self, log_path: str) -> None:
        """From here on this is the server, and the version to start again after a crash."""
        self._log_path = log_path
        self._introduce()
        for child in self.holdings.children.values():
            if child.is_orphan:
                watch_exit(child.pid, partial(self._exited, child.pid, None))

    def _introduce(self) -> None:
        identity = {"pid": os.getpid(), "python": sys.executable, "log": self._log_path}
        self._send("claim", settings=self.holdings.settings, **identity)
        if self._presence is not None:
            self.share_presence(self._presence)

    def share_presence(self, path: str) -> None:
        self._presence = path
        self._send("presence", path=path)

    def spawn(self, request: keeper_protocol.Spawn, started: Started) -> None:
        if self._channel.closed:
            started(UserError("the keeper process is gone, and cannot be started again"))
        elif spare_descriptors() - len(self._starting) <= _RESERVE:
            started(UserError("fork failed: Too many open files"))
        else:
            self._starting.append(started)
            self._send("spawn", spawn=request)

    def release(self, pid: int) -> None:
        """Hangs up the child. Whatever reads its pty must have stopped."""
        if child := self.holdings.children.pop(pid, None):
            os.close(child.master)
        self._send("release", pid=pid)

    def store(self, name: str, data: str | None) -> None:
        """Replace one part of the checkpoint, or with None remove it."""
        (self.holdings.parts.discard if data is None else self.holdings.parts.add)(name)
        self._send("checkpoint", name=name, data=data)

    def listen_again(self) -> None:
        self._send("listen")

    def announce_stop(self) -> None:
        """The keeper then ends with this server, and starts no other."""
        self._is_stopping = True
        self._send("stop")
        while self.holdings.listeners:
            os.close(self.holdings.listeners.popitem()[1])

    def flush(self) -> None:
        """A keeper that had not heard of the stop would start another server."""
        self._channel.flush(_LAST_WORDS_SECONDS)

    def _send(self, kind: str, **fields: object) -> None:
        self._channel.writer.write(frame({"kind": kind, **fields}))

    def _receive(self, data: bytes) -> None:
        descriptors = self._channel.descriptors
        for message in self._frames.feed(data):
            kind = message["kind"]
            if kind == "spawned" and descriptors:
                self._starting.popleft()(self._hold(message))
            elif kind == "spawned":  # the kernel drops a descriptor that we have no room for
                self.release(message["pid"])
                self._starting.popleft()(UserError("fork failed: Too many open files"))
            elif kind == "failed":
                self._starting.popleft()(UserError(f"fork failed: {message['reason']}"))
            elif kind == "exited":
                self._exited(message["pid"], message["code"])
            elif kind == "listener":
                self._take_listener(message["name"], Descriptor(descriptors.pop(0)))
            elif kind == "child":
                self._hold(message)
            elif kind == "checkpoint":
                self.checkpoint[message["name"]] = message["data"]
                self.holdings.parts.add(message["name"])
            elif kind == "hello":
                self.holdings.settings = message["settings"]
                self._hello.set_result(message["has_crashed"])
            elif kind == "claimed":
                self._has_answered = True
                log.info("the keeper is process %d", message["pid"])

    def _take_listener(self, name: str, listener: Descriptor) -> None:
        old = self.holdings.listeners.get(name)
        self.holdings.listeners[name] = listener
        self.on_listener(name, listener)
        if old is not None:
            os.close(old)

    def _hold(self, message: dict[str, Any]) -> KeptChild:
        pid, master = message["pid"], Descriptor(self._channel.descriptors.pop(0))
        child = KeptChild(pid, message["tty"], master, message["pane"], message["is_orphan"])
        self.holdings.children[pid] = child
        return child

    def _exited(self, pid: int, code: int | None) -> None:
        if watcher := self.watchers.pop(pid, None):
            watcher(code)
        else:
            self.on_exit(pid, code)

    def _lost(self) -> None:
        if not self._hello.done() and self._log_path is None:
            self._hello.set_exception(NoKeeper())
            return
        log.error("the keeper is gone: the statuses of running panes will not be known")
        for pid, child in self.holdings.children.items():
            if not child.is_orphan:
                self.holdings.children[pid] = child._replace(is_orphan=True)
                watch_exit(pid, partial(self._exited, pid, None))
        if self._replacement is not None:
            self._loop.run_in_executor(None, self._replacement.wait)
        unanswered, self._starting = self._starting, deque()
        if self._has_answered:
            self._replace_keeper()
        else:
            self._loop.call_later(_RETRY_SECONDS, self._replace_keeper)
        for started in unanswered:
            started(UserError("the keeper process died; try again"))

    def _replace_keeper(self) -> None:
        if self._is_stopping:
            return
        held, self._has_answered = self.holdings, False
        held.parts.clear()
        ours, theirs = socket.socketpair()
        masters = [child.master for child in held.children.values()]
        try:
            self._replacement = subprocess.Popen(
                [
                    sys.executable,
                    ISOLATION,
                    "-m",
                    "herdrmux.keeper",
                    "--replace",
                    str(theirs.fileno()),
                ],
                pass_fds=[theirs.fileno(), *held.listeners.values(), *masters],
                env=original_environment(),
            )
        except OSError as error:
            log.error("cannot start a keeper: %s", error)
        theirs.close()
        self._connect(OpenChannel(Descriptor(ours.detach())))
        children = [child[:4] for child in held.children.values()]
        self._send("inherit", listeners=held.listeners, children=children, settings=held.settings)
        self._introduce()
        self.on_replaced()
