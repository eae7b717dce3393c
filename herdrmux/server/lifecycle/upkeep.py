"""Making the server's own files again, when a cleaner or a person has removed them."""

import asyncio
import logging
import os
import signal
from collections.abc import Callable
from contextlib import suppress

from herdrmux import __version__
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.world import World
from herdrmux.server.lifecycle import setup
from herdrmux.server.lifecycle.keeper_link import KeeperLink
from herdrmux.system.connections.listener import write_marker
from herdrmux.system.connections.presence import forget_the_dead, hold_presence, presence_path
from herdrmux.system.connections.sockets import is_marked, is_ours
from herdrmux.system.files.snapshot_files import snapshot_folder
from herdrmux.system.loop.background import in_background
from herdrmux.system.loop.throttle import Throttle
from herdrmux.system.paths import server_folder_path

_LOOK_SECONDS = 30.0
_LOAD = LoadLimit(0.01, shortest_rest=1.0)

log = logging.getLogger(__name__)


class Upkeep:
    """A removed socket is made again only when somebody asks, as in tmux."""

    def __init__(self, world: World, keeper: KeeperLink, life: str) -> None:
        self._world, self._keeper, self._loop = world, keeper, asyncio.get_running_loop()
        self._socket_path = world.facts.socket_path
        self._folder = server_folder_path(self._socket_path)
        self._presence_path = presence_path(self._folder, life)
        self._presence: int | None = None
        self._socket_inode: int | None = None
        self._throttle = Throttle(lambda: in_background(self._look()), _LOAD)
        self._is_over = False
        self.on_snapshots_lost: Callable[[], None] = lambda: None

    def begin(self) -> None:
        """This is now the server."""
        self._furnish()
        forget_the_dead(self._folder)
        self._loop.add_signal_handler(signal.SIGUSR1, self._listen_again)
        self._throttle.request(_LOOK_SECONDS)

    def note_socket(self) -> None:
        """The keeper has passed the listener of the tmux socket."""
        with suppress(OSError):
            if is_ours(self._socket_path):
                self._socket_inode = os.stat(self._socket_path).st_ino
                write_marker(self._socket_path, __version__)

    def look_soon(self) -> None:
        self._throttle.request(0)

    def end(self) -> None:
        """From here on, a new server may take this one's place."""
        self._is_over = True
        with suppress(OSError):
            os.unlink(self._presence_path)

    async def _look(self) -> None:
        self._throttle.request(_LOOK_SECONDS)
        has_folder, has_snapshots = await asyncio.to_thread(self._inspect)
        if not has_folder and not self._is_over:
            self._furnish()
        if not has_snapshots:
            self.on_snapshots_lost()

    def _inspect(self) -> tuple[bool, bool]:
        with suppress(OSError):  # installed hooks, and older launchers, look for the marker
            # While we listen, no other socket can have this inode's number.
            is_there = os.stat(self._socket_path).st_ino == self._socket_inode
            if is_there and not is_marked(self._socket_path) and not self._is_over:
                write_marker(self._socket_path, __version__)
        has_folder = all(map(os.path.lexists, (self._presence_path, f"{self._folder}/bin/tmux")))
        return has_folder, os.path.isdir(snapshot_folder(self._socket_path))

    def _furnish(self) -> None:
        if setup.prepare_folder(self._socket_path) is None:
            return
        setup.link_names(self._folder, self._keeper.holdings.settings["launcher"])
        try:
            old, self._presence = self._presence, hold_presence(self._presence_path)
        except OSError as error:
            log.warning("without its socket, this server will not be found: %s", error)
            return
        if old is not None:
            self._loop.remove_reader(old)
            os.close(old)
        self._loop.add_reader(self._presence, self._called, self._presence)
        self._keeper.share_presence(self._presence_path)

    def _called(self, presence: int) -> None:
        with suppress(BlockingIOError):
            os.read(presence, 1 << 16)
            self._listen_again()
            self._throttle.hurry()

    def _listen_again(self) -> None:
        if self._is_over:
            return
        try:
            os.makedirs(os.path.dirname(self._socket_path), 0o700, exist_ok=True)
        except OSError as error:
            log.error("cannot make the socket again: %s", error)
        self._keeper.listen_again()
