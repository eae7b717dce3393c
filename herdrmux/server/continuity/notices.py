"""What the user must hear once, even if nobody is attached when it happens."""

import asyncio

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.clients import show_message
from herdrmux.model.world import World

NOTICE_MILLISECONDS = 8000


class Notices:
    def __init__(self, world: World) -> None:
        self._world = world
        self._waiting: list[str] = []
        world.events.subscribe(self._attached, EventName.CLIENT_ATTACHED)

    def tell(self, *notices: str) -> None:
        self._waiting += notices
        people = [each for each in self._world.attached() if each.control is None]
        if self._waiting and people:
            text, self._waiting = "; ".join(self._waiting).replace("\n", "; "), []
            for client in people:
                show_message(self._world, client, text, NOTICE_MILLISECONDS)

    def _attached(self, event: Event) -> None:
        if self._waiting:
            asyncio.get_running_loop().call_soon(self.tell)
