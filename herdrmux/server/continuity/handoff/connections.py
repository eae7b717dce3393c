"""The parts of a server that hold connections, and those connections as a handoff carries them."""

import socket
from collections.abc import Callable
from dataclasses import dataclass, field

from herdrmux.model.client import Client
from herdrmux.model.saving.details import Details
from herdrmux.server.lifecycle.keeper_link import Holdings, KeeperLink
from herdrmux.server.panes.pipes import Pipes, SavedPipe
from herdrmux.server.panes.programs import Panes
from herdrmux.server.sockets.acceptor import Acceptor
from herdrmux.server.sockets.caller import Caller, CallerContext, SavedCaller
from herdrmux.stored import stored
from herdrmux.system.loop.channel import OpenChannel

RETRY = "the server was upgraded meanwhile; run the command again"


@stored("keeper holdings unsent_input displays callers pipes")
@dataclass
class Connections:
    keeper: OpenChannel
    holdings: Holdings
    unsent_input: dict[int, bytes] = field(default_factory=dict)  # by pane
    displays: dict[str, OpenChannel] = field(default_factory=dict)  # by token
    callers: list[SavedCaller] = field(default_factory=list)
    pipes: list[SavedPipe] = field(default_factory=list)


@dataclass
class ConnectionHolders:
    keeper: KeeperLink
    panes: Panes
    pipes: Pipes
    context: CallerContext
    acceptors: dict[str, Acceptor]  # by the keeper's names for the sockets
    # For connections that a handoff does not carry: whether they are busy, and their last words.
    busy_checks: list[Callable[[], bool]] = field(default_factory=list)
    farewells: list[Callable[[], None]] = field(default_factory=list)

    def pause(self, is_paused: bool) -> None:
        for acceptor in self.acceptors.values():
            acceptor.pause(is_paused)

    def is_at_rest(self, asker: Client | None) -> bool:
        return not (
            self._restless(asker)
            or any(client is not asker for client in self.context.displays.busy_clients)
            or any(is_busy() for is_busy in self.busy_checks)
        )

    def _restless(self, asker: Client | None) -> list[Caller]:
        callers = (each for each in self.context.callers if each.client is not asker)
        return [each for each in callers if each.is_served and not each.is_at_rest]

    def export(self, details: Details, asker: Client | None) -> Connections:
        left = self._restless(asker)
        callers = (each for each in self.context.callers if each.is_served and each not in left)
        return Connections(
            self.keeper.export(),
            self.keeper.holdings,
            self.panes.unsent_input(),
            self.context.displays.export_channels(),
            [caller.export(details) for caller in callers],
            self.pipes.export(),
        )

    def take_leave(self, asker: Client | None) -> None:
        """Of all that `export` has left behind."""
        for caller in self._restless(asker):
            caller.turn_away(RETRY)
        for farewell in self.farewells:
            farewell()

    def resume(self, connections: Connections, details: Details) -> None:
        for pipe in connections.pipes:
            self.pipes.adopt(pipe)
        for saved in connections.callers:
            connection = socket.socket(fileno=saved.channel.descriptor)
            Caller(connection, self.context).resume(saved, details)
