"""Loads what the start left out, once the first caller has been served."""

import asyncio
import logging

from herdrmux.late import load_next
from herdrmux.model.event_names import EventName
from herdrmux.model.world import World
from herdrmux.system.own_process.start_cache import save_start_caches

# The first caller may stay, or not come at all.
_LATEST_START_SECONDS = 0.5
# Between two modules, panes and callers have their turn.
_REST_SECONDS = 0.002
# A config's scripts call hundreds of times, and each call would wait behind a module. So loading
# waits for a lull in the calls, though not for ever.
_LULL_SECONDS, _MOST_DELAY_SECONDS = 0.1, 2.0

log = logging.getLogger(__name__)


class LateLoading:
    def __init__(self, world: World) -> None:
        self._events, self._loop = world.events, asyncio.get_running_loop()
        self._timer = self._loop.call_later(_LATEST_START_SECONDS, self._begin)
        self._latest, self._not_before = self._loop.time() + _MOST_DELAY_SECONDS, 0.0
        self._events.subscribe(self._begin, EventName.CLIENT_CLOSED)
        self._events.subscribe(self._put_off, EventName.CLIENT_CLOSED)

    def _put_off(self, *_: object) -> None:
        self._not_before = min(self._loop.time() + _LULL_SECONDS, self._latest)

    def _begin(self, *_: object) -> None:
        self._timer.cancel()
        self._events.unsubscribe(self._begin)
        self._loop.call_soon(save_start_caches)
        self._loop.call_later(_REST_SECONDS, self._load)

    def _load(self) -> None:
        if (wait := self._not_before - self._loop.time()) > 0:
            self._loop.call_later(wait, self._load)
            return
        try:
            if not load_next():
                self._events.unsubscribe(self._put_off)
                log.info("every module is loaded")
                return
        except Exception:
            log.exception("a module cannot be loaded; if herdrmux was just installed, upgrade")
        self._loop.call_later(_REST_SECONDS, self._load)
