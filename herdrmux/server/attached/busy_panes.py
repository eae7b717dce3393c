"""While someone types, the other panes that print in bulk are drawn less often."""

import asyncio
from collections.abc import Callable

from herdrmux.model.pane import Pane

_BULK_BYTES = 1024
_TYPING_SECONDS = 0.3
# The least and the most time between two frames that show them.
_LEAST_SECONDS, _MOST_SECONDS = 0.05, 0.12
# Just after an echo has reached the terminal, the next key is furthest off.
_AFTER_ECHO_SECONDS = 0.003


class BusyPanes:
    def __init__(self, request_frame: Callable[[], None]) -> None:
        self._request_frame, self._loop = request_frame, asyncio.get_running_loop()
        self._panes: set[Pane] = set()
        self._timer: asyncio.TimerHandle | None = None
        self._typing_until = self._drawn_at = 0.0
        self._are_due = False

    def note_key(self) -> None:
        self._typing_until = self._loop.time() + _TYPING_SECONDS

    def defers(self, pane: Pane, size: int) -> bool:
        """Take note of an inactive pane's output. True if a frame will be asked for later."""
        if size >= _BULK_BYTES:
            self._panes.add(pane)
        if pane not in self._panes or self._loop.time() > self._typing_until:
            return False
        self._draw_within(_MOST_SECONDS)
        return True

    def left_out(self, active: Pane) -> set[Pane]:
        """The panes that the frame being made shows as they were."""
        now = self._loop.time()
        self._panes.discard(active)
        if self._are_due or now > self._typing_until:
            self._panes.clear()
            self._are_due, self._drawn_at = False, now
        elif self._panes:
            is_time = now - self._drawn_at >= _LEAST_SECONDS
            self._draw_within(_AFTER_ECHO_SECONDS if is_time else _MOST_SECONDS)
        return self._panes

    def _draw_within(self, seconds: float) -> None:
        due = self._loop.time() + seconds
        if self._timer is None or self._timer.when() > due:
            if self._timer is not None:
                self._timer.cancel()
            self._timer = self._loop.call_at(due, self._fall_due)

    def _fall_due(self) -> None:
        self._timer, self._are_due = None, True
        self._request_frame()
