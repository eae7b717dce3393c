"""Where a starting server gets its state: from nowhere, from a checkpoint, or by a handoff."""

import logging
import os
import socket
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from herdrmux.model.buffers import PasteBuffer
from herdrmux.model.world import World
from herdrmux.server.continuity.crash.checkpoints import read_checkpoint
from herdrmux.server.continuity.handoff.connections import Connections
from herdrmux.server.continuity.handoff.screens import receive_screen
from herdrmux.server.continuity.state import State, details_of, rebuild
from herdrmux.server.lifecycle import setup
from herdrmux.server.lifecycle.keeper_link import Holdings, KeeperLink
from herdrmux.system.connections.handoff_link import VERSIONS, HandoffLink
from herdrmux.system.loop.channel import Descriptor, OpenChannel
from herdrmux.wire.records import Codec, Converter

log = logging.getLogger(__name__)


@dataclass
class Arrival:
    keeper: KeeperLink
    world: World
    folder: Path | None
    follows_crash: bool = False
    state: State | None = None
    connections: Connections | None = None
    predecessor: HandoffLink | None = None

    def commit(self) -> None:
        """Until now the old server could go on, so no pane or client has been read or written."""
        if self.predecessor is not None:
            with self.predecessor.socket, suppress(OSError):  # if it has died, we are all there is
                self.predecessor.send("owned")


async def arrive_from_keeper(connection: socket.socket) -> Arrival:
    keeper = KeeperLink(OpenChannel(Descriptor(os.dup(connection.fileno()))), Holdings())
    follows_crash = await keeper.greeting()
    settings, checkpoint = keeper.holdings.settings, keeper.checkpoint
    folder = setup.prepare_folder(settings["socket_path"])
    arrival = Arrival(keeper, _new_world(settings), folder, follows_crash)
    try:
        if "state" in checkpoint:
            arrival.state, screens, buffers = read_checkpoint(checkpoint)
            rebuild(arrival.world, arrival.state, screens, buffers)
    except Exception:
        log.exception("the checkpoint is of no use: each pane gets a window of its own")
        arrival.world, arrival.state = _new_world(settings), None
    checkpoint.clear()
    return arrival


def arrive_by_handoff(connection: socket.socket) -> Arrival:
    link = HandoffLink(connection)
    link.socket.settimeout(None)  # the old server decides when to give up
    link.send("hello", versions=VERSIONS)
    header, codec = link.receive(), Codec()
    settings, screens, buffers = header["settings"], {}, []
    folder = setup.prepare_folder(settings["socket_path"])
    while (message := link.receive())["kind"] != "connections":
        if message["kind"] == "screen":
            screens[message["pane"]] = receive_screen(link, message)
        elif message["kind"] == "buffer":
            buffers.append(codec.load(PasteBuffer, message["buffer"]))
    world, state = _new_world(settings), codec.load(State, header["state"])
    rebuild(world, state, screens, buffers)
    by_position = Converter(int, link.descriptors.__getitem__)
    codec = details_of(world).codec.including(Descriptor, by_position)
    connections: Connections = codec.load(Connections, message["connections"])
    connections.holdings.settings = settings
    keeper = KeeperLink(connections.keeper, connections.holdings)
    return Arrival(keeper, world, folder, False, state, connections, link)


def _new_world(settings: dict[str, Any]) -> World:
    world = setup.new_world(settings["socket_path"], settings["environment"])
    if settings.get("foreground"):
        world.server_options.own["exit-empty"] = False
    return world
