"""Which panes are not being read, because every client that could show them asks for that."""

from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.control import wants_output
from herdrmux.model.pane import Pane
from herdrmux.model.world import World

_TRIGGERS = (
    EventName.CLIENT_FLOW_CHANGED,
    EventName.CLIENT_SESSION_CHANGED,
    EventName.CLIENT_DETACHED,
    EventName.WINDOW_LINKED,
    EventName.WINDOW_UNLINKED,
    EventName.PANE_MOVED,
)


class PanePacer:
    def __init__(self, world: World) -> None:
        self._world = world
        self._held: set[Pane] = set()
        world.events.subscribe(self._update, *_TRIGGERS)

    def _update(self, event: Event) -> None:
        clients, before = self._world.attached(), self._held
        self._held = set()
        if any(c.control and (c.control.is_busy or c.control.turned_off) for c in clients):
            self._held = {pane for pane in self._world.panes.values() if _waits(pane, clients)}
        for pane in before | self._held:
            if pane.process is not None:
                pane.process.hold(pane in self._held)


def _waits(pane: Pane, clients: list[Client]) -> bool:
    sessions = {link.session for link in pane.window.links}
    audience = [client for client in clients if client.session in sessions]
    return bool(audience) and all(
        (state := client.control)
        and wants_output(client, pane)
        and (state.is_busy or pane in state.turned_off)
        for client in audience
    )
