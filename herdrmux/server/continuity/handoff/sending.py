"""The old server's side of a handoff.

From the first byte of state to the outcome it does not return to its event loop. So nothing
changes meanwhile, and after a failure it has nothing to undo.
"""

import asyncio
import logging
import os
import signal
import socket
import time
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from herdrmux.commands.running.ports import Build
from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.world import World
from herdrmux.server.continuity.handoff.connections import ConnectionHolders
from herdrmux.server.continuity.handoff.screens import send_screen
from herdrmux.server.continuity.state import details_of, state_of
from herdrmux.system.connections.handoff_link import VERSIONS, HandoffLink
from herdrmux.system.loop.channel import Descriptor
from herdrmux.system.own_process.environment import original_environment
from herdrmux.system.server_process import TAKE_OVER, start_server_process
from herdrmux.wire.records import Converter

# Commands in progress get this long to end. They may need new callers, so those are let in between.
REST_SECONDS = 3.0
_CLOSED_SECONDS, _OPEN_SECONDS, _LOOK_SECONDS = 0.25, 0.05, 0.005

log = logging.getLogger(__name__)


class Departure:
    def __init__(
        self, world: World, holders: ConnectionHolders, build: Build, asker: Client | None
    ) -> None:
        self._world, self._holders, self._build, self._asker = world, holders, build, asker

    async def run(self, last_duty: Callable[[], None]) -> None:
        """Returns once the new server owns everything: this process must then end at once."""
        ours, theirs = socket.socketpair()
        link = HandoffLink(ours)
        try:
            with theirs:
                python = self._build.python
                pid = start_server_process(python, theirs, original_environment(), TAKE_OVER)
            await self._hand_over(link, pid, last_duty)
        except (OSError, UserError) as error:
            log.error("the handoff failed: %s", error)
            raise UserError(
                f"the upgrade failed, and the server goes on as before: {error}"
            ) from None
        finally:
            ours.close()
            self._holders.pause(False)

    async def _hand_over(self, link: HandoffLink, pid: int, last_duty: Callable[[], None]) -> None:
        try:
            offered = (await asyncio.to_thread(_expect, link, "hello"))["versions"]
            if not (common := set(offered) & set(VERSIONS)):
                raise UserError(f"the new server takes handoffs {offered}, not {list(VERSIONS)}")
            await self._come_to_rest()
            started = time.monotonic()
            last_duty()
            self._send(link, max(common))
            _expect(link, "owned")
            log.info("handed off to %d after a pause of %.3f s", pid, time.monotonic() - started)
        except BaseException as error:
            os.kill(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
            with suppress(OSError, UserError):
                _expect(link, "owned")
                return  # it may have read from the panes, so the keeper must start afresh
            if isinstance(error, OSError):
                raise UserError(f"no word from the new server: {error}") from None
            raise

    async def _come_to_rest(self) -> None:
        holders, started = self._holders, time.monotonic()
        while True:
            waited = time.monotonic() - started
            holders.pause(waited % (_CLOSED_SECONDS + _OPEN_SECONDS) < _CLOSED_SECONDS)
            await asyncio.sleep(_LOOK_SECONDS)
            is_ready = waited > REST_SECONDS or holders.is_at_rest(self._asker)
            if is_ready and holders.keeper.is_settled:
                return
            if waited > 2 * REST_SECONDS:
                raise UserError("the keeper does not answer")

    def _send(self, link: HandoffLink, version: int) -> None:
        world, details = self._world, details_of(self._world)
        positions: dict[Descriptor, int] = {}
        by_position = Converter(lambda each: positions.setdefault(each, len(positions)), Descriptor)
        connections = self._holders.export(details, self._asker)
        packed = details.codec.including(Descriptor, by_position).save(connections)
        state = state_of(world, details, self._holders.context.displays.export(details))
        settings = connections.holdings.settings | {"launcher": self._build.launcher}
        link.send("state", version=version, settings=settings, state=details.codec.save(state))
        link.send_descriptors(list(positions))
        for pane in world.panes.values():
            send_screen(link, version, pane.id, pane.emulator)
        for buffer in world.buffers.values():
            link.send("buffer", buffer=details.codec.save(buffer))
        link.send("connections", connections=packed)


def _expect(link: HandoffLink, kind: str) -> dict[str, Any]:
    while (message := link.receive())["kind"] != kind:
        if message["kind"] == "failed":
            raise UserError(f"the new server failed: {message['reason']}")
    return message
