"""What follows from a pane's history growing, or from its scrollbar coming and going."""

import asyncio

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.layouts import fit_panes
from herdrmux.model.pane import Pane
from herdrmux.model.world import World


class ScrollWatch:
    def __init__(self, world: World) -> None:
        self._world = world
        self._on_alternate_screen: set[Pane] = set()
        world.events.subscribe(self._printed, EventName.PANE_OUTPUT)
        world.events.subscribe(self._closed, EventName.PANE_CLOSED)

    def _printed(self, event: Event) -> None:
        if (pane := event.pane) is None:
            return
        pane.scroll_times.note(pane.screen.history, pane.window.activity)
        # A full-screen program gets the scrollbar's columns.
        if (pane.screen.main_screen is not None) != (pane in self._on_alternate_screen):
            self._on_alternate_screen ^= {pane}
            if pane.options.text("pane-scrollbars") != "off":
                asyncio.get_running_loop().call_soon(self._refit, pane)

    def _refit(self, pane: Pane) -> None:
        if not pane.closed:
            fit_panes(self._world, pane.window)

    def _closed(self, event: Event) -> None:
        self._on_alternate_screen -= {event.pane}
