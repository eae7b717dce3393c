"""The state that the keeper holds in memory, for the server that follows a crash."""

import base64
import json
import zlib
from collections.abc import Callable
from typing import Any

from herdrmux.model.buffers import PasteBuffer
from herdrmux.model.event_names import EventName
from herdrmux.model.events import WITHIN_MODE, Event
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.server.continuity.state import State
from herdrmux.server.lifecycle.keeper_link import KeeperLink
from herdrmux.system.loop.throttle import Throttle
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.state import load_state, save_screen
from herdrmux.terminal.storage.blocks import Block
from herdrmux.wire.records import Codec

HISTORY_ROWS = 2000
MOST_BUFFER_BYTES = 16 << 20
# How soon a change is stored: one of structure, any other, and one of a screen.
_URGENT_SECONDS, _STATE_SECONDS, _SCREEN_SECONDS = 0.02, 0.5, 1.0
# Each kind of work rests in proportion to what it cost.
_STATE_LOAD, _SCREEN_LOAD = LoadLimit(0.05), LoadLimit(0.05)
_MOST_UNSENT = 4 << 20
_URGENT = (
    EventName.PANE_STARTED,
    EventName.PANE_CLOSED,
    EventName.PANE_DIED,
    EventName.WINDOW_LINKED,
)
_CODEC = Codec()


def _pack_bytes(data: bytes) -> str:
    return base64.b64encode(zlib.compress(data, 1)).decode()


def _unpack_bytes(text: str) -> bytes:
    return zlib.decompress(base64.b64decode(text))


def _pack(data: object) -> str:
    return _pack_bytes(json.dumps(data).encode())


def _unpack(text: str) -> Any:
    return json.loads(_unpack_bytes(text))


def read_checkpoint(parts: dict[str, str]) -> tuple[State, dict[int, Emulator], list[PasteBuffer]]:
    def of_kind(kind: str, unpack: Callable[[str], Any] = _unpack) -> dict[str, Any]:
        named = ((name.partition(":"), text) for name, text in parts.items())
        return {name[2]: unpack(text) for name, text in named if name[0] == kind}

    buffers = [_CODEC.load(PasteBuffer, data) for data in of_kind("buffer").values()]
    blocks = {each.id: each for each in map(Block.load, of_kind("block", _unpack_bytes).values())}
    screens = {
        int(pane_id): load_state(screen, blocks) for pane_id, screen in of_kind("screen").items()
    }
    for emulator in screens.values():
        emulator.abandon_sequence()  # the rest of it went with the server
    state = _CODEC.load(State, _unpack(parts["state"]))
    return state, screens, sorted(buffers, key=lambda buffer: buffer.created)


class Checkpoints:
    def __init__(self, world: World, keeper: KeeperLink, current: Callable[[], State]) -> None:
        self._world, self._keeper, self._current = world, keeper, current
        self._state_throttle = Throttle(self.store_state, _STATE_LOAD)
        self._screen_throttle = Throttle(self._store_next_screen, _SCREEN_LOAD)
        self._stale: dict[Pane, None] = {}  # in the order of their first unsaved change
        self._stored_state = ""
        self._stored_blocks: dict[int, set[str]] = {}  # the names of their parts, by pane
        self._stored_buffers = dict(world.buffers)
        keeper.on_replaced = self._start_over
        world.events.subscribe(self._changed)
        world.events.subscribe(
            self._printed, EventName.PANE_OUTPUT, EventName.PANE_CHANGED, EventName.PANE_CREATED
        )

    def take_up(self) -> None:
        """The keeper's copy is an earlier server's."""
        wanted = {f"screen:{pane_id}" for pane_id in self._world.panes}
        wanted |= {"state", *(f"buffer:{name}" for name in self._world.buffers)}
        for name in self._keeper.holdings.parts - wanted:
            kind, pane_id, *_ = *name.split(":"), ""
            if kind == "block" and int(pane_id) in self._world.panes:
                self._stored_blocks.setdefault(int(pane_id), set()).add(name)
            else:
                self._keeper.store(name, None)
        self._state_throttle.request(_URGENT_SECONDS)
        self._stale = dict.fromkeys(self._world.panes.values())
        self._screen_throttle.request(_SCREEN_SECONDS)

    def _start_over(self) -> None:
        self._stored_state, self._stored_buffers, self._stored_blocks = "", {}, {}
        self._stale = dict.fromkeys(self._world.panes.values())
        self.store_state()
        self._screen_throttle.request(0)

    def _changed(self, event: Event) -> None:
        if event.name == EventName.PANE_CHANGED and event.detail == WITHIN_MODE:
            return
        self._state_throttle.request(_URGENT_SECONDS if event.name in _URGENT else _STATE_SECONDS)
        if event.name == EventName.CLIENT_ATTACHED:
            self._state_throttle.hurry()  # before it has painted: a crash must not turn it away
        if event.name == EventName.PANE_CLOSED and event.pane is not None:
            self._stale.pop(event.pane, None)  # panes can close faster than their turns come
            for name in (f"screen:{event.pane.id}", *self._stored_blocks.pop(event.pane.id, ())):
                self._keeper.store(name, None)

    def _printed(self, event: Event) -> None:
        if event.pane is not None and event.pane not in self._stale:
            self._stale[event.pane] = None
            self._screen_throttle.request(_SCREEN_SECONDS)

    def store_state(self) -> None:
        if (packed := _pack(_CODEC.save(self._current()))) != self._stored_state:
            self._keeper.store("state", packed)
            self._stored_state = packed
        stored, self._stored_buffers = self._stored_buffers, dict(self._world.buffers)
        for name in stored.keys() | self._stored_buffers.keys():
            if (buffer := self._stored_buffers.get(name)) is not stored.get(name):
                fits = buffer is not None and len(buffer.data) <= MOST_BUFFER_BYTES
                self._keeper.store(f"buffer:{name}", _pack(_CODEC.save(buffer)) if fits else None)

    def _store_next_screen(self) -> None:
        if self._stale and self._keeper.backlog < _MOST_UNSENT:
            pane = next(iter(self._stale))
            del self._stale[pane]
            if pane.id in self._world.panes and not pane.closed:
                self._store_screen(pane)
        if self._stale:
            self._screen_throttle.request(_SCREEN_SECONDS / max(len(self._world.panes), 1))

    def _store_screen(self, pane: Pane) -> None:
        """In this order, the keeper never has a screen without the blocks that it names."""
        screen, blocks = save_screen(pane.emulator, HISTORY_ROWS)
        wanted = {f"block:{pane.id}:{block.id}": block for block in blocks}
        stored, self._stored_blocks[pane.id] = self._stored_blocks.get(pane.id, set()), set(wanted)
        for name in wanted.keys() - stored:
            self._keeper.store(name, _pack_bytes(wanted[name].data))
        self._keeper.store(f"screen:{pane.id}", _pack(screen))
        for name in stored - wanted.keys():
            self._keeper.store(name, None)
