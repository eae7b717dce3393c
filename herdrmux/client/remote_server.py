"""Another machine's server. It is attached, and sends frames, only while it is on show."""

import os
import socket
from functools import partial

from herdrmux.client.panels.feed import RosterFeed
from herdrmux.client.servers import Server, Viewer
from herdrmux.machines.link import MachineLink
from herdrmux.machines.saved import Machine
from herdrmux.machines.ssh import Relay
from herdrmux.wire.records import Codec
from herdrmux.wire.screen_protocol import MERGES, REMOTE, VERSION, RemoteAttach

_OF_TERMINAL = ("TERM", "COLORTERM", "TERM_PROGRAM", "TERM_PROGRAM_VERSION")


class RemoteServer(Server):
    """With a relay that is open already, it is the client's home."""

    def __init__(
        self,
        client: Viewer,
        machine: Machine,
        relay: Relay | None = None,
        words: list[str] | None = None,
    ) -> None:
        self._client, self._is_home = client, relay is not None
        self._words = words  # None while it is not on show
        self.link = MachineLink(
            machine, self._opened, partial(client.handle, self), self._set_stale, relay
        )
        self.feed = RosterFeed(self.link.send, machine.label, stale="" if relay else "connecting")

    def enter(self, words: list[str]) -> None:
        self._words = words
        self._attach()

    def leave(self) -> None:
        self._words = None
        self.link.send("leave", None)

    def _opened(self) -> None:
        self._attach()
        self._client.panels.connected(self.feed)

    def _attach(self) -> None:
        if self._words is None:
            return
        greeting, own = (
            self.link.greeting,
            {k: os.environ[k] for k in _OF_TERMINAL if k in os.environ},
        )
        locale = next(filter(None, map(os.environ.get, ("LC_ALL", "LC_CTYPE", "LANG"))), "")
        flags = ("UTF-8",) * ("UTF8" in locale.upper().replace("-", ""))
        request = RemoteAttach(
            VERSION,
            f"{socket.gethostname()}:{os.ttyname(self._client.terminal.descriptor)}",
            own.get("TERM", ""),
            tuple(self._client.size),
            greeting["environment"] | own,
            greeting["directory"],
            flags if self._is_home else (*flags, MERGES, REMOTE),
            tuple(self._words),
        )
        self._words = []  # after a drop it goes back to where it was, and runs nothing twice
        self.link.send("attach", Codec().save(request))
        self.link.send("terminfo", self._client.terminal.terminfo)

    def _set_stale(self, reason: str) -> None:
        self.feed.stale = reason
        self._client.panels.changed()
