"""Following one pane. Nothing runs until something happens to it."""

import asyncio
import logging
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import Context
from dataclasses import dataclass

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.pane import Pane
from herdrmux.model.world import World

# A pane that keeps printing is looked at this often.
OUTPUT_SECONDS = 0.1

log = logging.getLogger(__name__)


@dataclass(eq=False)
class _Watch:
    look: Callable[[], None]
    follows_output: bool
    pause: float
    timer: asyncio.TimerHandle | None = None
    rests_until: float = 0


class Watches:
    def __init__(self, world: World) -> None:
        self._loop = asyncio.get_running_loop()
        self._watches: dict[Pane, list[_Watch]] = {}
        world.events.subscribe(self._changed)
        world.events.subscribe(self._printed, EventName.PANE_OUTPUT)

    @contextmanager
    def following(
        self, pane: Pane, look: Callable[[], None], output: bool, pause: float = OUTPUT_SECONDS
    ) -> Iterator[None]:
        """`look` runs in the middle of operations, so it must not change the model."""
        watch = _Watch(look, output, pause)
        self._watches.setdefault(pane, []).append(watch)
        try:
            yield
        finally:
            if watch.timer is not None:
                watch.timer.cancel()
            self._watches[pane].remove(watch)
            if not self._watches[pane]:
                del self._watches[pane]

    def _changed(self, event: Event) -> None:
        panes = event.window.panes if event.window and not event.pane else [event.pane]
        for pane in filter(None, panes):
            for watch in self._watches.get(pane, ()):
                try:
                    watch.look()
                except Exception:  # or it would break off the operation
                    log.exception("fault in a watch on %s", event.name)

    def _printed(self, event: Event) -> None:
        for watch in self._watches.get(event.pane, ()) if event.pane else ():
            if watch.follows_output and watch.timer is None:
                watch.timer = self._loop.call_at(
                    watch.rests_until, self._look, watch, context=Context()
                )

    def _look(self, watch: _Watch) -> None:
        watch.timer, watch.rests_until = None, self._loop.time() + watch.pause
        watch.look()
