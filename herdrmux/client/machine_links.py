"""Keeps a client linked to the enabled machines, as they are added and removed."""

import asyncio
from contextlib import suppress

from herdrmux.client.panels.feed import Spot
from herdrmux.client.remote_server import RemoteServer
from herdrmux.client.servers import Viewer
from herdrmux.errors import UserError
from herdrmux.machines.saved import Machine, machines_path, read_machines

_LOOK_SECONDS = 3.0


class MachineLinks:
    def __init__(self, client: Viewer) -> None:
        self._client, self._path, self._changed = client, machines_path(), 0
        self._servers: dict[Machine, RemoteServer] = {}
        client.panels.show_spot = self._show_spot
        self._look()

    def _look(self) -> None:
        asyncio.get_running_loop().call_later(_LOOK_SECONDS, self._look)
        changed = 0
        with suppress(OSError):
            changed = self._path.stat().st_mtime_ns
        if changed != self._changed:
            self._changed = changed
            try:
                self._follow([machine for machine in read_machines() if machine.enabled])
            except UserError as error:
                self._client.view.feed.send("message", str(error))

    def _follow(self, machines: list[Machine]) -> None:
        client, before = self._client, self._servers
        self._servers = {
            each: before.pop(each) if each in before else RemoteServer(client, each)
            for each in machines
        }
        for gone in before.values():
            if client.view is gone:
                client.show(client.home, [])
            gone.link.close()
        for server in self._servers.values():
            server.link.hurry()
        client.panels.feeds[1:] = [server.feed for server in self._servers.values()]
        client.panels.changed()

    def _show_spot(self, spot: Spot) -> None:
        client = self._client
        if spot.feed is client.home.feed:
            client.show(client.home, [])
            spot.feed.send("go", spot.session, spot.pane)
            return
        target = f"${spot.session}" if spot.pane is None else f"%{spot.pane}"
        words = ["attach-session", "-t", target] if spot.session >= 0 else []
        client.show(next(each for each in self._servers.values() if each.feed is spot.feed), words)
