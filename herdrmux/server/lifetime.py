"""Accepting callers, and deciding when the server ends."""

import asyncio
import logging
import os
import signal
import socket
from collections.abc import Callable
from contextlib import suppress

from herdrmux.model.events import Event
from herdrmux.model.operations.clients import release_client
from herdrmux.model.operations.closing import kill_session, kill_unattached_sessions
from herdrmux.model.world import World
from herdrmux.system.channel import peer_user

# How long clients get to hear that the server is ending.
_FAREWELL_SECONDS = 2.0
_RETRY_ACCEPT_SECONDS = 0.2

log = logging.getLogger(__name__)


class Lifetime:
    def __init__(
        self, world: World, listener: socket.socket, serve: Callable[[socket.socket], None]
    ) -> None:
        self._world, self._listener, self._serve = world, listener, serve
        self._loop = asyncio.get_running_loop()
        self._stopping = False
        self._finished = asyncio.Event()
        world.events.subscribe(
            self._check_soon, "session-closed", "client-closed", "client-session-changed"
        )

    async def run(self) -> None:
        self._listener.setblocking(False)
        self._listen()
        self._loop.add_signal_handler(signal.SIGTERM, self.stop)
        await self._finished.wait()

    def stop(self) -> None:
        if self._stopping:
            return
        self._stopping = True
        self._loop.remove_reader(self._listener)
        with suppress(OSError):  # refuses new callers, though the keeper holds the socket too
            self._listener.shutdown(socket.SHUT_RDWR)
        self._loop.call_later(_FAREWELL_SECONDS, self._finished.set)
        self._loop.call_soon(self._dismiss_everyone)

    def _dismiss_everyone(self) -> None:
        for client in list(self._world.clients):
            release_client(self._world, client)
            client.connection.leave("server exited")
        for session in list(self._world.sessions.values()):
            kill_session(self._world, session)
        self._check()

    def _listen(self) -> None:
        if not self._stopping:
            self._loop.add_reader(self._listener, self._accept)

    def _accept(self) -> None:
        try:
            connection, _ = self._listener.accept()
        except (BlockingIOError, ConnectionAbortedError):
            return
        except OSError as error:  # out of descriptors, which may pass
            log.error("cannot accept a caller: %s", error)
            self._loop.remove_reader(self._listener)
            self._loop.call_later(_RETRY_ACCEPT_SECONDS, self._listen)
            return
        if peer_user(connection) in (0, os.getuid()):
            self._serve(connection)
        else:
            connection.close()

    def _check_soon(self, event: Event) -> None:
        self._loop.call_soon(self._check)

    def _check(self) -> None:
        world, options = self._world, self._world.server_options
        kill_unattached_sessions(world)
        if world.clients:
            return
        if not self._stopping:
            self._accept()  # somebody may be waiting to be let in
        is_spent = options.flag("exit-unattached") or (
            options.flag("exit-empty") and not world.sessions
        )
        if self._stopping:
            self._finished.set()
        elif is_spent and not world.clients:
            self.stop()
