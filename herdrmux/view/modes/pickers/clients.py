"""Client mode: the attached clients."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from herdrmux.model.client import Client
from herdrmux.model.operations.clients import detach_client
from herdrmux.model.pane import Pane
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.input.keys import Key
from herdrmux.view.modes.pickers.canvas import Canvas, glimpse
from herdrmux.view.modes.pickers.host import MenuEntry, PickerChoice
from herdrmux.view.modes.pickers.picker import CANCEL_ENTRY, TAG_ENTRIES, Picker, Wanted
from herdrmux.view.modes.pickers.tree import Node
from herdrmux.view.status import draw_status, status_is_on_top

_ORDERS: dict[str, Callable[[Client], Any]] = {
    "name": lambda client: client.name,
    "size": lambda client: (client.terminal.width, client.terminal.height, client.name),
    "creation": lambda client: (-client.created, client.name),
    "activity": lambda client: (-client.activity, client.name),
}


class ClientPicker(Picker[Client]):
    name = "client-mode"
    orders = tuple(_ORDERS)
    menu = (
        MenuEntry("Detach", Key("d")),
        MenuEntry("Detach Tagged", Key("D")),
        None,
        *TAG_ENTRIES,
        None,
        CANCEL_ENTRY,
    )

    def context(self, item: Client) -> FormatContext:
        return replace(self.formats, client=item).at(Target())

    def build(self, wanted: Wanted[Client]) -> list[Node[Client]]:
        return [
            Node(client, client, client.name, self.describer(client))
            for client in sorted(
                self.world.attached(), key=_ORDERS[self.order], reverse=self.reverse
            )
            if "suspended" not in client.flags and wanted(client)
        ]

    def previews(self, pane: Pane) -> bool:
        session = self.tree.current.item.session
        return session is not None and pane is session.current.window.active

    def draw_preview(self, item: Client, canvas: Canvas) -> None:
        session = item.session
        if session is None:
            return
        context = self.context(item).at(Target.of_session(session))
        status = [line.row for line in draw_status(context, item, session)]
        status = status if len(status) < canvas.height else []
        on_top, lines = bool(status) and status_is_on_top(session), len(status)
        shown = glimpse(session.current.window.active, canvas.width, canvas.height - 2 - lines)
        canvas.put(0, lines if on_top else 0, *shown)
        canvas.write(0, 2 if on_top else canvas.height - 1 - lines, "─" * canvas.width)
        canvas.put(0, 0 if on_top else canvas.height - lines, *status)

    def act(self, key: str, client: Client | None) -> None:
        if key == "Enter":
            self.leave()
            self.host.run(client, self.settings.template, [PickerChoice(self.tree.current.name)])
        elif key in ("d", "x", "z", "D", "X", "Z"):
            for node in self.tree.tagged if key.isupper() else [self.tree.current]:
                if node is self.tree.current:
                    self.tree.move(1)
                if key in "zZ":
                    node.item.connection.suspend()
                else:
                    detach_client(self.world, node.item, hang_up_parent=key in "xX")
            self.rebuild()
