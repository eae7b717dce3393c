"""Filling, pasting, naming and dropping paste buffers."""

from herdrmux.errors import UserError
from herdrmux.model.buffers import PasteBuffer
from herdrmux.model.event_names import EventName
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal import modes


def set_buffer(world: World, data: bytes, name: str | None = None, prefix: str = "buffer") -> None:
    """Empty data makes no buffer."""
    if not data:
        return
    if name == "":
        raise UserError("empty buffer name")
    automatic = name is None
    if automatic:
        kept = world.server_options.number("buffer-limit") - 1
        for old in [each for each in world.buffers.newest_first if each.automatic][kept:]:
            delete_buffer(world, old.name)
    while name is None or (automatic and name in world.buffers):
        name = f"{prefix}{world.next_number('buffer')}"
    if name in world.buffers:
        delete_buffer(world, name)
    world.buffers[name] = PasteBuffer(name, data, world.clock(), automatic)
    world.publish(EventName.PASTE_BUFFER_CHANGED, detail=name)


def delete_buffer(world: World, name: str) -> None:
    del world.buffers[name]
    world.publish(EventName.PASTE_BUFFER_DELETED, detail=name)


def rename_buffer(world: World, name: str, new_name: str) -> None:
    if not new_name:
        raise UserError("new name is empty")
    if name == new_name:
        return
    if new_name in world.buffers:
        delete_buffer(world, new_name)
    in_order = list(world.buffers.values())
    world.buffers.clear()
    for buffer in in_order:
        if buffer.name == name:
            buffer = buffer._replace(name=new_name, automatic=False)
        world.buffers[buffer.name] = buffer
    world.publish(EventName.PASTE_BUFFER_DELETED, detail=name)
    world.publish(EventName.PASTE_BUFFER_CHANGED, detail=new_name)


def paste_buffer(pane: Pane, buffer: PasteBuffer, separator: str, bracket: bool) -> None:
    """`separator` replaces line feeds. Brackets go only to a program that asked for them."""
    text = buffer.text.replace("\n", separator)
    if bracket and modes.BRACKETED_PASTE in pane.screen.mode:
        text = f"\x1b[200~{text}\x1b[201~"
    if not pane.input_off:
        pane.write(text)
