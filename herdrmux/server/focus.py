"""Tells programs, and hooks, when their pane gains or loses the user's attention."""

import asyncio

from herdrmux.model.events import Event
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal import modes

_TRIGGERS = (
    *("window-pane-changed", "session-window-changed", "client-session-changed"),
    *("client-detached", "client-focus-in", "client-focus-out", "client-changed"),
)


class FocusTracker:
    def __init__(self, world: World) -> None:
        self._world = world
        self._focused: list[Pane] = []
        world.events.subscribe(self._update_soon, *_TRIGGERS)

    def _update_soon(self, event: Event) -> None:
        asyncio.get_running_loop().call_soon(self._update)

    def _update(self) -> None:
        world, before = self._world, self._focused
        self._focused = [
            client.session.current.window.active
            for client in world.clients
            if client.session is not None and "focused" in client.flags and client.overlay is None
        ]
        if not world.server_options.flag("focus-events"):
            return
        for panes, others, change in (
            (before, self._focused, "out"),
            (self._focused, before, "in"),
        ):
            for pane in dict.fromkeys(
                pane for pane in panes if pane not in others and not pane.closed
            ):
                if modes.FOCUS in pane.screen.mode:
                    pane.reply("\x1b[I" if change == "in" else "\x1b[O")
                world.publish(f"pane-focus-{change}", pane=pane)
