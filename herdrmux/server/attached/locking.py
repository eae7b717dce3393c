"""Applies `lock-after-time`."""

import asyncio
import math

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.clients import lock_client
from herdrmux.model.session import Session
from herdrmux.model.world import World


class IdleLock:
    def __init__(self, world: World) -> None:
        self._world, self._loop = world, asyncio.get_running_loop()
        self._timer: asyncio.TimerHandle | None = None
        self._locked_at: dict[Session, float] = {}  # its activity then: it locks once a lull
        world.events.subscribe(
            self._notice,
            EventName.OPTION_CHANGED,
            EventName.CLIENT_SESSION_CHANGED,
            EventName.CLIENT_RESUMED,
        )

    def _notice(self, event: Event) -> None:
        if event.name != EventName.OPTION_CHANGED or event.detail == "lock-after-time":
            self._check_in(0)

    def _check_in(self, seconds: float) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer = self._loop.call_later(seconds, self._check)

    def _check(self) -> None:
        world, wait = self._world, math.inf
        before, self._locked_at = self._locked_at, {}
        for session in dict.fromkeys(client.session for client in world.clients if client.session):
            if not (limit := session.options.number("lock-after-time")):
                continue
            left = session.activity + limit - world.clock()
            wait = min(wait, left if left > 0 else limit)
            if left <= 0:
                self._locked_at[session] = session.activity
                if before.get(session) != session.activity:
                    for client in world.attached(session):
                        lock_client(client)
        if wait < math.inf:
            self._check_in(wait)
