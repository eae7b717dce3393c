"""Buffer mode: the paste buffers."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.buffers import PasteBuffer
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.buffers import delete_buffer
from herdrmux.model.variables.buffer import buffer_variables
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.input.keys import Key
from herdrmux.view.modes.pickers.canvas import Canvas
from herdrmux.view.modes.pickers.host import MenuEntry, PickerChoice
from herdrmux.view.modes.pickers.picker import CANCEL_ENTRY, TAG_ENTRIES, Picker, Wanted
from herdrmux.view.modes.pickers.tree import Node

_ORDERS: dict[str, Callable[[PasteBuffer], Any]] = {
    "time": lambda buffer: 0,  # they come newest first
    "name": lambda buffer: buffer.name,
    "size": lambda buffer: (-len(buffer.data), buffer.name),
}
_MOST_BYTES_A_CELL = 4


class BufferPicker(Picker[PasteBuffer]):
    name = "buffer-mode"
    orders = tuple(_ORDERS)
    menu = (
        MenuEntry("Paste", Key("p")),
        MenuEntry("Paste Tagged", Key("P")),
        None,
        *TAG_ENTRIES,
        None,
        MenuEntry("Delete", Key("d")),
        MenuEntry("Delete Tagged", Key("D")),
        None,
        CANCEL_ENTRY,
    )

    def context(self, item: PasteBuffer) -> FormatContext:
        return self.formats.at(self.home, **buffer_variables(item))

    def build(self, wanted: Wanted[PasteBuffer]) -> list[Node[PasteBuffer]]:
        buffers = sorted(self.world.buffers.newest_first, key=_ORDERS[self.order])
        return [
            Node((buffer.name, buffer.created), buffer, buffer.name, self.describer(buffer))
            for buffer in (reversed(buffers) if self.reverse else buffers)
            if wanted(buffer)
        ]

    def searched_texts(self, node: Node[PasteBuffer]) -> Sequence[str]:
        return node.name, node.item.text

    def draw_preview(self, item: PasteBuffer, canvas: Canvas) -> None:
        for y, line in enumerate(item.data.split(b"\n", canvas.height)[: canvas.height]):
            text = line[: (canvas.width + 1) * _MOST_BYTES_A_CELL].decode(errors="surrogateescape")
            canvas.write(0, y, escape_unprintable(text))

    def act(self, key: str, client: Client | None) -> None:
        nodes = self.tree.tagged if key in ("P", "D") else [self.tree.current]
        match key:
            case "Enter" | "p" | "P":
                self.leave()
                self.host.run(client, self.settings.template, [PickerChoice(n.name) for n in nodes])
            case "d" | "D":
                for node in nodes:
                    if node is self.tree.current:
                        self.tree.move(-1 if node.is_last else 1)
                    delete_buffer(self.world, node.name)
            case "e" if client is not None:
                self.host.edit(client, nodes[0].item.data, partial(self._replace, nodes[0].item))

    def _replace(self, old: PasteBuffer, data: bytes) -> None:
        """Editors end a file with a line break, which a buffer that had none does not want."""
        data = data if old.data.endswith(b"\n") else data.removesuffix(b"\n")
        if data and self.world.buffers.get(old.name) is old:
            self.world.buffers[old.name] = old._replace(data=data)
            self.world.publish(EventName.PASTE_BUFFER_CHANGED, detail=old.name)
