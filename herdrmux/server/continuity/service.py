"""Joins checkpoints, snapshots and the handoff to a running server."""

import logging
import os
import sys
from collections.abc import Callable

from herdrmux.commands.running.ports import Build
from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.pane import Pane
from herdrmux.model.saving.import_plan import ImportPlan
from herdrmux.server.continuity.arrival import Arrival
from herdrmux.server.continuity.crash.checkpoints import Checkpoints
from herdrmux.server.continuity.handoff.connections import ConnectionHolders
from herdrmux.server.continuity.handoff.sending import Departure
from herdrmux.server.continuity.notices import Notices
from herdrmux.server.continuity.restore.importing import Importing
from herdrmux.server.continuity.restore.snapshots import Snapshots
from herdrmux.server.continuity.state import State, details_of, state_of
from herdrmux.server.lifecycle.keeper_link import KeptChild
from herdrmux.server.lifecycle.lifetime import StopKind
from herdrmux.system.first_start import finds_tmux_at_first_start

CRASH_NOTICE = "herdrmux crashed and has restarted; your programs kept running"
IMPORT_NOTICE = "tmux is running: `herdrmux import` brings its sessions here"

log = logging.getLogger(__name__)


class ContinuityService:
    def __init__(
        self,
        arrival: Arrival,
        adopted: dict[Pane, KeptChild],
        holders: ConnectionHolders,
        snapshots: Snapshots,
        notices: Notices,
    ) -> None:
        """Takes up the programs and connections that came with the state. Nothing is sent yet."""
        self._arrival, self._holders = arrival, holders
        self._snapshots, self._notices = snapshots, notices
        self._world = world = arrival.world
        self._keeper, self._details = arrival.keeper, details_of(world)
        self._is_upgrading = self._is_ending = False
        unsent = arrival.connections.unsent_input if arrival.connections else {}
        self._adopted = adopted
        self._checkpoints = Checkpoints(world, self._keeper, self._state)
        for pane, child in self._adopted.items():
            holders.panes.adopt(pane, child, unsent.get(pane.id, b""))
        channels = arrival.connections.displays if arrival.connections else {}
        for token, saved in arrival.state.clients.items() if arrival.state else ():
            holders.context.displays.resume(token, saved, self._details, channels.get(token))
        if arrival.connections is not None:
            holders.resume(arrival.connections, self._details)

    def begin(self) -> None:
        """This is now the server."""
        world, arrival = self._world, self._arrival
        if arrival.follows_crash:
            log.error("the last server died; %d programs were taken up", len(self._adopted))
            self._notices.tell(CRASH_NOTICE)
        if arrival.follows_crash or arrival.state is not None:
            self._checkpoints.take_up()
        elif finds_tmux_at_first_start():
            self._notices.tell(IMPORT_NOTICE)
        for pane in self._adopted:
            world.publish(EventName.PANE_RESIZED, pane=pane)
            if arrival.follows_crash:
                self._holders.panes.ask_to_redraw(pane)
        for client in world.attached():
            world.publish(EventName.CLIENT_FLOW_CHANGED, client=client)
        self._adopted, arrival.state, arrival.connections = {}, None, None

    def end(self, ending: StopKind) -> None:
        self._is_ending = True
        try:
            self._snapshots.finish(ending)
        finally:  # only now may a new server start, and read the snapshot
            self._keeper.announce_stop()

    def _state(self) -> State:
        clients = self._holders.context.displays.export(self._details)
        return state_of(self._world, self._details, clients)

    async def upgrade(
        self,
        build: Build | None,
        asker: Client | None,
        on_success: Callable[[], None] = lambda: None,
    ) -> None:
        if self._is_upgrading:
            raise UserError("an upgrade is already under way")
        build = build or Build(sys.executable, self._keeper.holdings.settings["launcher"])
        self._is_upgrading = True
        try:
            await Departure(self._world, self._holders, build, asker).run(self._before_handoff)
        finally:
            self._is_upgrading = False
        try:
            on_success()
            self._holders.take_leave(asker)
            logging.shutdown()
        finally:
            os._exit(0)

    def _before_handoff(self) -> None:
        if self._is_ending:
            raise UserError("the server is exiting")
        self._checkpoints.store_state()
        self._snapshots.wait_for_disk()

    async def import_sessions(self, plan: ImportPlan) -> list[str]:
        holders = self._holders
        return await Importing(self._world, holders.context.runner, holders.panes, plan).run()
