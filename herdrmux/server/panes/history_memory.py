"""Keeps histories small: compresses them between floods, and gives back what they have freed."""

import gc
import time
from weakref import WeakSet

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.world import World
from herdrmux.system.loop.throttle import Throttle
from herdrmux.system.own_process.memory import release_free_memory
from herdrmux.terminal.storage.history import History

# A pane that has printed this much at once is left alone for a while: it may drop those rows soon.
_FLOOD_BYTES, _QUIET_SECONDS = 2048, 0.2
_TURN_SECONDS = 0.001
_COMPRESSING_LOAD, _RELEASING_LOAD = LoadLimit(1), LoadLimit(0.05)
_WORTH_RELEASING = 1 << 20


class HistoryMemory:
    def __init__(self, world: World) -> None:
        self._compressing = Throttle(self._compress, _COMPRESSING_LOAD)
        self._releasing = Throttle(self._release, _RELEASING_LOAD)
        self._due = dict.fromkeys(world.panes.values(), 0.0)
        self._freed = 0
        self._closed_histories: WeakSet[History] = WeakSet()
        world.events.subscribe(self._printed, EventName.PANE_OUTPUT)
        world.events.subscribe(self._closed, EventName.PANE_CLOSED)
        if self._due:
            self._compressing.request(_QUIET_SECONDS)

    def _printed(self, event: Event) -> None:
        if (pane := event.pane) is not None and pane.screen.history.has_new_blocks:
            if len(event.data) >= _FLOOD_BYTES or pane not in self._due:
                self._due[pane] = time.monotonic() + _QUIET_SECONDS
            self._compressing.request(_QUIET_SECONDS)

    def _closed(self, event: Event) -> None:
        if event.pane is not None:
            self._due.pop(event.pane, None)
            self._closed_histories.add(event.pane.screen.history)
            self._note_freed(event.pane.screen.stored_size)

    def _compress(self) -> None:
        now = time.monotonic()
        pane = next((pane for pane, due in self._due.items() if due <= now), None)
        while pane is not None and time.monotonic() < now + _TURN_SECONDS:
            self._note_freed(pane.screen.history.compress_a_block())
            if not pane.screen.history.has_new_blocks:
                del self._due[pane]
                break
        if self._due:
            self._compressing.request(max(min(self._due.values()) - now, 0))

    def _note_freed(self, size: int) -> None:
        self._freed += size
        if self._freed >= _WORTH_RELEASING:
            self._releasing.request(_QUIET_SECONDS)

    def _release(self) -> None:
        if self._closed_histories:
            gc.collect()  # a pane is part of cycles, and a quiet server may not collect for days
        while self._closed_histories:  # a timer, or a note of the last key, still has its pane
            self._closed_histories.pop().clear()
        self._freed = 0
        release_free_memory()
