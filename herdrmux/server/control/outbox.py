"""Writing to a control client, however slowly it reads."""

import asyncio
from collections.abc import Callable

from herdrmux.model.client import Client
from herdrmux.model.clients.control import ControlState
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.control import pause_pane
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system.loop.channel import Writer
from herdrmux.wire.control_protocol import Backlog

# Beyond either, the client is too far behind: its panes are paused, or else it is dropped.
MOST_BYTES, MOST_SECONDS = 32 << 20, 300
# With this much unsent, panes slow down for a client that is still reading.
_BUSY_BYTES = 1 << 18
_STALLED_SECONDS = 1.0
_BYTES_PER_WRITE = 1 << 15
_CHECK_SECONDS = 0.1


class Outbox:
    """`on_overflow` is called when the client is so far behind that it must go."""

    def __init__(
        self,
        world: World,
        client: Client,
        state: ControlState,
        descriptor: int,
        on_overflow: Callable[[], None],
    ) -> None:
        self._world, self._client, self._state = world, client, state
        self._on_overflow = on_overflow
        self._loop = asyncio.get_running_loop()
        self._writer, self._backlog = Writer(descriptor, self._send), Backlog()
        self._last_read = self._loop.time()
        self._timer: asyncio.TimerHandle | None = None
        self._on_empty: Callable[[], None] | None = None

    def add_text(self, text: str) -> None:
        self._backlog.add_text(text, self._loop.time())
        self._send()

    def add_output(self, pane: Pane, data: bytes) -> None:
        self._backlog.add_output(pane.id, data, self._loop.time())
        self._send()

    def discard(self, pane: Pane | None = None) -> None:
        self._backlog.discard(pane and pane.id)

    def when_empty(self, action: Callable[[], None]) -> None:
        self._on_empty = action
        self._send()

    @property
    def unsent(self) -> bytes:
        waiting = self._backlog.peek(self._loop.time(), self._state.pause_after is not None)
        return bytes(self._writer.backlog) + waiting

    def continue_with(self, unsent: bytes) -> None:
        self._writer.write_later(unsent)

    def close(self) -> None:
        self._writer.stop()
        self._backlog, self._on_empty = Backlog(), None
        if self._timer is not None:
            self._timer.cancel()

    def _send(self) -> None:
        now, backlog, state = self._loop.time(), self._backlog, self._state
        while backlog.size and not self._writer.backlog:
            self._last_read = now
            self._writer.write(backlog.take(_BYTES_PER_WRITE, now, state.pause_after is not None))
        if backlog.size and self._timer is None:
            self._timer = self._loop.call_later(_CHECK_SECONDS, self._check)
        is_busy = backlog.size > _BUSY_BYTES and now - self._last_read < _STALLED_SECONDS
        if is_busy != state.is_busy:
            state.is_busy = is_busy
            self._world.publish(EventName.CLIENT_FLOW_CHANGED, client=self._client)
        if not self._writer.backlog and self._on_empty is not None:
            self._on_empty()

    def _check(self) -> None:
        self._timer, now, backlog = None, self._loop.time(), self._backlog
        if (seconds := self._state.pause_after) is not None:
            self._pause_panes_since(now if backlog.size > MOST_BYTES else now - seconds)
        # Replies are what it asked for, so their size counts against it only if it stops reading.
        is_stalled = now - self._last_read > _STALLED_SECONDS
        size = backlog.size if is_stalled else backlog.output_size
        if size > MOST_BYTES or (seconds is None and backlog.age(now) > MOST_SECONDS):
            self._on_overflow()
        else:
            self._send()

    def _pause_panes_since(self, time: float) -> None:
        for pane_id in sorted(self._backlog.panes_since(time)):
            self._backlog.discard(pane_id)
            if pane := self._world.panes.get(pane_id):
                pause_pane(self._world, self._client, pane)
