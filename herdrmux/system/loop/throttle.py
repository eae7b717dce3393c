"""Work that is done soon after it is asked for, but takes only a share of the server's time."""

import asyncio
import time
from collections.abc import Callable
from contextvars import Context

from herdrmux.model.load_limit import LoadLimit


class Throttle:
    def __init__(self, work: Callable[[], None], limit: LoadLimit) -> None:
        self._work, self._limit, self._loop = work, limit, asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._rests_until = 0.0

    @property
    def is_requested(self) -> bool:
        return self._timer is not None

    def request(self, seconds: float) -> None:
        due = max(self._loop.time() + seconds, self._rests_until)
        if self._timer is None or self._timer.when() > due:
            self.cancel()
            # A context of its own, or work that a hook had caused would count as part of that hook.
            self._timer = self._loop.call_at(due, self._run, context=Context())

    def hurry(self) -> None:
        """At once, rested or not."""
        self._rests_until = 0
        self.request(0)

    def cancel(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None

    def _run(self) -> None:
        self._timer, started = None, time.thread_time()
        if self._loop.time() < self._rests_until:  # the work asked for itself again
            self.request(0)
            return
        try:
            self._work()
        finally:
            spent = time.thread_time() - started
            self._rests_until = self._loop.time() + self._limit.rest_after(spent)
