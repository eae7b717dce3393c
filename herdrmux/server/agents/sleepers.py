"""Waking the agents that somebody looks at, and `@agent-sleep-after`."""

import re
from contextlib import suppress

from herdrmux.api.revival.service import Revivals
from herdrmux.errors import CodedError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.operations.agents import is_watched
from herdrmux.model.operations.message_log import log_message
from herdrmux.model.operations.notifying import setting
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system.loop.background import in_background
from herdrmux.system.loop.throttle import Throttle

OPTION = "@agent-sleep-after"
_UNITS = {"s": 1, "": 60, "m": 60, "h": 3600, "d": 86400}
_MOST_RETRY_SECONDS = 60.0
_ATTENTION = (
    *(EventName.SESSION_WINDOW_CHANGED, EventName.CLIENT_SESSION_CHANGED),
    *(EventName.CLIENT_FOCUS_IN, EventName.CLIENT_FOCUS_OUT, EventName.CLIENT_DETACHED),
    *(EventName.WINDOW_PANE_CHANGED, EventName.WINDOW_LAYOUT_CHANGED),
)


class Sleepers:
    def __init__(self, world: World, revivals: Revivals) -> None:
        self._world, self._revivals = world, revivals
        self._attention: dict[Pane, int] = {}
        self._seen: dict[Pane, float] = {}  # when each was last on somebody's screen
        self._bad_values: set[str] = set()
        self._is_sleeping = False
        self._looks = Throttle(self._look, LoadLimit(0.05))
        self._sweeps = Throttle(self._sweep, LoadLimit(0.01))
        world.events.subscribe(lambda _: self._looks.request(0), *_ATTENTION)
        world.events.subscribe(self._changed, EventName.AGENT_CHANGED, EventName.OPTION_CHANGED)
        self._started = world.clock()
        self._sweeps.request(1)

    def _changed(self, event: Event) -> None:
        if event.pane is not None and not event.pane.closed:
            self._attention.setdefault(event.pane, self._attention_on(event.pane))
        if event.name is EventName.AGENT_CHANGED or event.detail == OPTION:
            self._sweeps.request(1)

    def _attention_on(self, pane: Pane) -> int:
        is_shown = pane.visible and is_watched(self._world, pane)
        return is_shown + (is_shown and pane is pane.window.active)

    def _look(self) -> None:
        """One that is put to sleep before its user's eyes sleeps until they come back to it."""
        agents = [pane for pane in self._world.panes.values() if pane.agent]
        before, self._attention = self._attention, {p: self._attention_on(p) for p in agents}
        self._seen = {
            pane: self._world.clock() if before.get(pane) else self._seen.get(pane, 0)
            for pane in agents
        }
        for pane, attention in self._attention.items():
            if attention > before.get(pane, 0):
                self._revivals.wake(pane)

    def _sweep(self) -> None:
        """One at a time."""
        world = self._world
        for pane in list(world.panes.values()):
            agent, known = pane.agent, pane.tracking
            if agent is None or known.process is None or agent.state.is_busy:
                continue
            if (seconds := self._patience(pane)) is None:
                continue
            used = max(agent.since, pane.last_input, self._seen.get(pane, 0), self._started)
            left = used + seconds - world.clock()
            is_shown = pane.visible and world.viewers(pane.window)
            is_due = left <= 0 and not (is_shown or pane.modes or self._is_sleeping)
            if is_due and self._revivals.may_sleep_unasked(pane):
                self._is_sleeping = True
                in_background(self._sleep(pane))
            self._sweeps.request(left if left > 0 else min(seconds, _MOST_RETRY_SECONDS))

    async def _sleep(self, pane: Pane) -> None:
        try:
            with suppress(CodedError):
                await self._revivals.sleep(pane)
        finally:
            self._is_sleeping, self._seen[pane] = False, self._world.clock()
            self._sweeps.request(0)

    def _patience(self, pane: Pane) -> float | None:
        value = setting(self._world, OPTION, pane).lower()
        if found := re.fullmatch(r"([0-9]{1,6}(?:\.[0-9]+)?) *([smhd]?)", value):
            return float(found[1]) * _UNITS[found[2]] or None
        if value not in ("", "off", *self._bad_values):
            self._bad_values.add(value)
            log_message(self._world, None, f"{OPTION} is off or a time such as 30m, not {value}")
        return None
