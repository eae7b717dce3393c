"""A pane's screen in a handoff. From version 2, its history follows as packed blocks."""

from typing import Any

from herdrmux.system.connections.handoff_link import HandoffLink
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.state import load_state, save_screen, save_state
from herdrmux.terminal.storage.blocks import Block


def send_screen(link: HandoffLink, version: int, pane_id: int, emulator: Emulator) -> None:
    if version == 1:
        link.send("screen", pane=pane_id, screen=save_state(emulator))
        return
    data, blocks = save_screen(emulator)
    link.send("screen", pane=pane_id, screen=data, blocks=[len(block.data) for block in blocks])
    for block in blocks:
        link.socket.sendall(block.data)


def receive_screen(link: HandoffLink, message: dict[str, Any]) -> Emulator:
    blocks = [Block.load(link.receive_bytes(size)) for size in message.get("blocks", ())]
    return load_state(message["screen"], {block.id: block for block in blocks})
