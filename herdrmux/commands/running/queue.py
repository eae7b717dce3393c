"""Work that runs in order, though any piece of it may wait."""

import asyncio
import logging
from collections import deque
from collections.abc import Awaitable, Callable

Step = Callable[[], Awaitable[None] | None]

log = logging.getLogger(__name__)


class CommandQueue:
    """A step added to an idle queue starts at once, so typing pays for no task."""

    def __init__(self) -> None:
        self._steps: deque[Step] = deque()
        self._task: asyncio.Task[None] | None = None
        self._busy = False

    def add(self, step: Step) -> None:
        self._steps.append(step)
        if not self._busy:
            self._advance()

    @property
    def is_idle(self) -> bool:
        return not self._busy

    def abandon(self) -> None:
        """Drop what has not started. What has may finish: it could be half-way through a change."""
        self._steps.clear()

    def _advance(self, finished: asyncio.Task[None] | None = None) -> None:
        if finished is not None and not finished.cancelled() and finished.exception():
            log.error("fault in a queued step", exc_info=finished.exception())
        self._busy = True
        while self._steps:
            try:
                waiting = self._steps.popleft()()
            except Exception:
                log.exception("fault in a queued step")
                continue
            if waiting is not None:
                self._task = asyncio.ensure_future(waiting)
                self._task.add_done_callback(self._advance)
                return
        self._busy, self._task = False, None
