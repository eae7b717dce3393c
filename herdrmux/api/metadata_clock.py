"""Keeps what is reported about panes and workspaces current: its revision, and its expiry."""

import asyncio
from contextvars import Context

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations import metadata
from herdrmux.model.world import World


class MetadataClock:
    def __init__(self, world: World) -> None:
        self._world, self._loop = world, asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        world.events.subscribe(self._reported, EventName.METADATA_CHANGED)
        world.events.subscribe(
            self._pane_changed, EventName.PANE_TITLE_CHANGED, EventName.AGENT_CHANGED
        )

    def wind(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        if (due := metadata.next_expiry(self._world)) is not None:
            delay = due - self._world.clock()
            self._timer = self._loop.call_later(delay, self._expire, context=Context())

    def _expire(self) -> None:
        metadata.expire(self._world)
        self.wind()

    def _reported(self, event: Event) -> None:
        self.wind()

    def _pane_changed(self, event: Event) -> None:
        if event.pane is not None and event.name == EventName.PANE_TITLE_CHANGED:
            metadata.note_title(self._world, event.pane)
        elif event.pane is not None and event.pane.agent is None:
            event.pane.metadata.forget_agent()
