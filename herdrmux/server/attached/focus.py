"""Tells programs, and hooks, when their pane gains or loses the user's attention."""

import asyncio

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal import modes

_MOVES = (EventName.WINDOW_PANE_CHANGED, EventName.SESSION_WINDOW_CHANGED)
_CLIENT_CHANGES = (
    EventName.CLIENT_SESSION_CHANGED,
    EventName.CLIENT_DETACHED,
    EventName.CLIENT_FOCUS_OUT,
    EventName.CLIENT_CHANGED,
)


class FocusTracker:
    """Made before the hooks, because tmux runs a focus hook before that of its cause."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._focused: list[Pane] = []
        world.events.subscribe(self._update, *_MOVES, *_CLIENT_CHANGES)
        world.events.subscribe(self._update_soon, EventName.CLIENT_FOCUS_IN)

    def _update_soon(self, event: Event) -> None:
        asyncio.get_running_loop().call_soon(self._update, event)

    def _update(self, event: Event) -> None:
        world, before, is_move = self._world, self._focused, event.name in _MOVES
        if is_move and not world.server_options.flag("focus-events"):
            return
        self._focused = now = [
            client.session.current.window.active
            for client in world.clients
            if client.session is not None and "focused" in client.flags and client.overlay is None
        ]
        for pane in dict.fromkeys(before):
            if pane not in now and not pane.closed and (is_move or pane is pane.window.active):
                self._tell(pane, "out", "\x1b[O")
        for pane in dict.fromkeys(now):
            if pane not in before and not pane.closed:
                self._tell(pane, "in", "\x1b[I")

    def _tell(self, pane: Pane, change: str, report: str) -> None:
        if modes.FOCUS in pane.screen.mode:
            pane.reply(report)
        self._world.publish(EventName(f"pane-focus-{change}"), pane=pane)
