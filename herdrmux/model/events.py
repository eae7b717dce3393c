"""What happened. Hooks, redraws and notifications are all derived from these."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.window import Window

# The `detail` of a pane-changed for which only what its mode shows has changed.
WITHIN_MODE = "within-mode"


class Event(NamedTuple):
    name: EventName
    session: Session | None = None
    window: Window | None = None
    pane: Pane | None = None
    client: Client | None = None
    detail: str = ""
    data: bytes = b""  # of pane-output


Listener = Callable[[Event], None]


class EventStream:
    """Listeners run in the middle of an operation: they take note, and change the model later."""

    def __init__(self) -> None:
        self._listeners: defaultdict[EventName | None, list[Listener]] = defaultdict(list)

    def subscribe(self, listener: Listener, *names: EventName) -> None:
        """With no names, to everything but pane-output, which comes with every read."""
        for name in names or (None,):
            self._listeners[name].append(listener)

    def subscribe_first(self, listener: Listener, name: EventName) -> None:
        self._listeners[name].insert(0, listener)

    def unsubscribe(self, listener: Listener) -> None:
        for name, listeners in self._listeners.items():
            self._listeners[name] = [each for each in listeners if each != listener]

    def publish(self, event: Event) -> None:
        for listener in self._listeners[event.name]:
            listener(event)
        if event.name != EventName.PANE_OUTPUT:
            for listener in self._listeners[None]:
                listener(event)
