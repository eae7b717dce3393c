"""Telling a shutdown, in which programs die before the server does, from ordinary exits."""

import signal

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.pane import Exit, Pane
from herdrmux.model.world import World

# A program that ends this soon after input was told to.
ASKED_SECONDS = 5.0
# After one that was not, the snapshot stays as it was for this long, up to a limit for a series.
HOLD_SECONDS = 10.0
MOST_HOLD_SECONDS = 30.0

_SHUTDOWN_SIGNALS = (signal.SIGHUP, signal.SIGTERM, signal.SIGKILL)


class ShutdownDetector:
    def __init__(self, world: World) -> None:
        self._world = world
        self._first = self._last = 0.0
        self._exits: list[Exit] = []
        world.events.subscribe(self._life_goes_on, EventName.PANE_CREATED)

    @property
    def hold_seconds(self) -> float:
        ends = min(self._last + HOLD_SECONDS, self._first + MOST_HOLD_SECONDS)
        return min(ends - self._world.clock(), HOLD_SECONDS)

    def note(self, pane: Pane) -> bool:
        """A pane's program or agent is ending. False if somebody asked it to."""
        now = self._world.clock()
        if now - pane.last_input < ASKED_SECONDS and not (pane.exit and _was_shut_down(pane.exit)):
            return False
        if self.hold_seconds <= 0:
            self._first, self._exits = now, []
        self._last = now
        self._exits += [pane.exit] if pane.exit else []
        return True

    @property
    def look_like_shutdown(self) -> bool:
        failures = [each for each in self._exits if each.status != 0]
        return len(failures) > 1 or any(map(_was_shut_down, failures))

    def _life_goes_on(self, event: Event) -> None:
        self._first = self._last = 0


def _was_shut_down(ending: Exit) -> bool:
    return ending.signal in _SHUTDOWN_SIGNALS
