"""When an open picker catches up with what it lists and previews."""

from collections.abc import Callable

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.pane import Pane
from herdrmux.model.world import World

_IGNORED_EVENTS = (
    EventName.PANE_CHANGED,
    EventName.PANE_BELL,
    EventName.PANE_RESIZED,
    EventName.CLIENT_CHANGED,
    EventName.MESSAGE_SHOWN,
)
# These can come many times a second, and change only what a line says.
_WORDING_EVENTS = (EventName.PANE_TITLE_CHANGED, EventName.AGENT_CHANGED)
_SOON_SECONDS = 0.04
# Commands, times and jobs in a line change with no event.
_TICK_SECONDS = 2.0
_MOST_LOAD = LoadLimit(0.1, shortest_rest=_SOON_SECONDS, longest_rest=_TICK_SECONDS)


class Follower:
    """`stale` says that the items have to be listed again."""

    def __init__(
        self,
        world: World,
        later: Callable[[float, Callable[[], None]], None],
        refresh: Callable[[], None],
        reword: Callable[[], None],
        shows: Callable[[Pane], bool],
    ) -> None:
        self._world, self._later = world, later
        self._refresh, self._reword, self._shows = refresh, reword, shows
        self.stale = self._due = self._running = False
        self._wait = _SOON_SECONDS

    def start(self) -> None:
        self._running = True
        self._world.events.subscribe(self._notice)
        self._world.events.subscribe(self._notice_output, EventName.PANE_OUTPUT)
        self._later(_TICK_SECONDS, self._tick)

    def stop(self) -> None:
        self._running = False
        self._world.events.unsubscribe(self._notice)
        self._world.events.unsubscribe(self._notice_output)

    def _notice(self, event: Event) -> None:
        if event.name not in _IGNORED_EVENTS:
            self.stale |= event.name not in _WORDING_EVENTS
            self._catch_up_soon()

    def _notice_output(self, event: Event) -> None:
        if not self._due and event.pane is not None and self._shows(event.pane):
            self._catch_up_soon()

    def _tick(self) -> None:
        if self._running:
            self._catch_up_soon()
            self._later(_TICK_SECONDS, self._tick)

    def _catch_up_soon(self) -> None:
        if not self._due:
            self._due = True
            self._later(self._wait, self._catch_up)

    def _catch_up(self) -> None:
        self._due, started = False, self._world.clock()
        if self._running:
            self._refresh()
            self._reword()
        self._wait = _MOST_LOAD.rest_after(self._world.clock() - started)
