"""Deciding when the server ends."""

import asyncio
import signal
from collections.abc import Callable, Collection
from enum import Enum, auto

from herdrmux.errors import CodedError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.clients import release_client
from herdrmux.model.operations.closing import kill_session, kill_unattached_sessions
from herdrmux.model.world import World
from herdrmux.server.sockets.acceptor import Acceptor

# How long clients get to hear that the server is ending.
_FAREWELL_SECONDS = 2.0


class StopKind(Enum):
    KILL = auto()  # kill-server
    SPENT = auto()  # it has no sessions, or no clients, and is told to exit then
    SIGNAL = auto()
    STOP = auto()  # `server stop`


class Lifetime:
    """`save` raises OSError. `on_ending` is called while the sessions are still there."""

    def __init__(
        self,
        world: World,
        acceptors: Collection[Acceptor],
        save: Callable[[], None],
        on_ending: Callable[[StopKind], None],
    ) -> None:
        self._world, self._acceptors, self._on_ending = world, acceptors, on_ending
        self._save, self._loop = save, asyncio.get_running_loop()
        self.is_ending = False
        self.finished = asyncio.Event()
        world.events.subscribe(
            self._check_soon,
            EventName.SESSION_CLOSED,
            EventName.CLIENT_CLOSED,
            EventName.CLIENT_SESSION_CHANGED,
        )
        for number in (signal.SIGTERM, signal.SIGINT):
            self._loop.add_signal_handler(number, self._end, StopKind.SIGNAL)

    def stop(self, keep_sessions: bool = False, force: bool = False) -> None:
        try:
            if keep_sessions and not force and not self.is_ending:
                self._save()
        except OSError as error:
            raise CodedError(
                "server_stop_failed",
                f"not stopped, since the sessions cannot be saved: {error}. "
                "`herdrmux server stop --force` stops it all the same",
            ) from None
        self._end(StopKind.STOP if keep_sessions else StopKind.KILL)

    def _end(self, ending: StopKind) -> None:
        if self.is_ending:
            return
        self.is_ending = True
        try:
            self._on_ending(ending)
        finally:
            for acceptor in self._acceptors:
                acceptor.refuse()
            self._loop.call_later(_FAREWELL_SECONDS, self.finished.set)
            self._loop.call_soon(self._dismiss_everyone)

    def _dismiss_everyone(self) -> None:
        for client in list(self._world.clients):
            release_client(self._world, client)
            client.connection.leave("server exited")
        for session in list(self._world.sessions.values()):
            kill_session(self._world, session)
        self._check()

    def _check_soon(self, event: Event) -> None:
        self._loop.call_soon(self._check)

    def _check(self) -> None:
        world, options = self._world, self._world.server_options
        kill_unattached_sessions(world)
        is_spent = options.flag("exit-unattached") or (
            options.flag("exit-empty") and not world.sessions
        )
        if world.clients:
            return
        if self.is_ending:
            self.finished.set()
        elif is_spent:
            for acceptor in self._acceptors:
                acceptor.accept()  # somebody may be waiting to be let in
            if not world.clients:
                self._end(StopKind.SPENT)
