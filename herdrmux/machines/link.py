"""A client's standing connection to another machine's server, which mends itself."""

import asyncio
import threading
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from herdrmux.machines.saved import Machine
from herdrmux.machines.ssh import Relay, Unreachable
from herdrmux.system.loop.channel import Channel
from herdrmux.wire import tmux_protocol
from herdrmux.wire.frames import FrameReader, frame

PING_SECONDS = 2.0
SILENT_PINGS = 3  # after so many it shows as stale, and after thrice as many it is dropped
FIRST_RETRY_SECONDS, LAST_RETRY_SECONDS = 0.25, 120.0


def retry_seconds(failures: int) -> float:
    return min(FIRST_RETRY_SECONDS * (1 << min(failures, 20)), LAST_RETRY_SECONDS)


class MachineLink:
    """`on_state` gets why the machine is stale, or nothing once it is not."""

    def __init__(
        self,
        machine: Machine,
        on_open: Callable[[], None],
        on_message: Callable[[str, list[Any]], None],
        on_state: Callable[[str], None],
        first: Relay | None = None,
    ) -> None:
        self.machine, self._loop = machine, asyncio.get_running_loop()
        self.greeting: dict[str, Any] = {}
        self.starts_server = first is not None
        self._on_open, self._on_message, self._on_state = on_open, on_message, on_state
        self._channel: Channel | None = None
        self._timer: asyncio.Handle | None = None
        self._failures = self._silence = 0
        self._is_closed = self._is_dialling = False
        self._timer = (
            self._loop.call_soon(self._opened, first) if first else self._loop.call_soon(self._dial)
        )

    @property
    def is_open(self) -> bool:
        return self._channel is not None

    def send(self, *message: object) -> None:
        if self._channel is not None:
            self._channel.writer.write(frame(message))

    def hurry(self) -> None:
        """Somebody wants it now."""
        if self._channel is None and not self._is_dialling and not self._is_closed:
            self._later(0, self._dial)

    def close(self) -> None:
        self._is_closed = True
        if self._timer is not None:
            self._timer.cancel()
        if self._channel is not None:
            self._channel.close()

    def _later(self, seconds: float, work: Callable[[], None]) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = self._loop.call_later(seconds, work)

    def _dial(self) -> None:
        def dial() -> None:
            outcome: Relay | Unreachable
            try:
                outcome = Relay(self.machine, service="screen", start=self.starts_server)
            except Unreachable as error:
                outcome = error
            with suppress(RuntimeError):  # the client has ended meanwhile
                self._loop.call_soon_threadsafe(self._opened, outcome)

        self._is_dialling = True
        threading.Thread(target=dial, daemon=True).start()

    def _opened(self, relay: Relay | Unreachable) -> None:
        self._is_dialling = False
        if isinstance(relay, Unreachable):
            self._failed(str(relay))
        elif self._is_closed:
            relay.close()
        else:
            self.greeting, self._frames, self._silence = relay.greeting, FrameReader(), 0
            self._channel = Channel(relay.socket, self._receive, lambda: self._lost(relay))
            self._channel.writer.write(tmux_protocol.message(tmux_protocol.SWITCH_TO_SCREEN))
            self._on_state("")
            self._on_open()
            self._ping()

    def _receive(self, data: bytes) -> None:
        if self._silence > SILENT_PINGS:
            self._on_state("")
        self._failures = self._silence = 0
        try:
            for name, *fields in self._frames.feed(data):
                self._on_message(name, fields)
        except (tmux_protocol.ProtocolError, TypeError, ValueError, LookupError):
            if self._channel is not None:
                self._channel.close()

    def _ping(self) -> None:
        self._later(PING_SECONDS, self._ping)
        self._silence += 1
        self.send("ping")
        if self._silence == SILENT_PINGS + 1:
            self._on_state("it does not answer")
        elif self._silence > 3 * SILENT_PINGS and self._channel is not None:
            self._channel.close()

    def _lost(self, relay: Relay) -> None:
        self._channel, reason = None, relay.reason()
        relay.close()
        self._failed(reason)

    def _failed(self, reason: str) -> None:
        if not self._is_closed:
            self._later(retry_seconds(self._failures), self._dial)
            self._failures += 1
            self._on_state(reason)
