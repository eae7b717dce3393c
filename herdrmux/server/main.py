"""A server's life, from its arrival to its end."""

import asyncio
import logging
import os
import socket

from herdrmux.late import load_all
from herdrmux.plugins.log import Log
from herdrmux.plugins.python_host import PythonPlugins
from herdrmux.server.assembly import Assembly
from herdrmux.server.continuity.arrival import Arrival, arrive_by_handoff, arrive_from_keeper
from herdrmux.server.lifecycle.failure import fail
from herdrmux.server.lifecycle.keeper_link import NoKeeper
from herdrmux.server.lifecycle.upkeep import Upkeep
from herdrmux.server.lifecycle.verbose_log import VerboseLog
from herdrmux.server.sockets.acceptor import Acceptor
from herdrmux.system.loop.background import in_background
from herdrmux.system.loop.threads import favour_event_loop
from herdrmux.system.server_process import end_start_errors

log = logging.getLogger(__name__)


def run(starter: socket.socket, takes_over: bool) -> None:
    """It ends without another turn of the loop: the panes may be another server's."""

    async def serve_and_exit() -> None:
        try:
            await serve(starter, takes_over)
        except NoKeeper:
            os._exit(1)  # in silence, so that the caller hears the keeper's own last words
        except BaseException as error:
            fail(error, starter)
        logging.shutdown()
        os._exit(0)  # without waiting for a thread that is stuck on a slow file system

    favour_event_loop()
    asyncio.run(serve_and_exit())


async def serve(starter: socket.socket, takes_over: bool) -> None:
    """Between a handoff's arrival and its commit, nothing here may wait."""
    if takes_over:  # while the old server still serves, and can go on if this fails
        load_all()
    python_plugins = PythonPlugins(plugin_log := Log())
    arrival = arrive_by_handoff(starter) if takes_over else await arrive_from_keeper(starter)
    keeper, settings = arrival.keeper, arrival.keeper.holdings.settings
    VerboseLog(settings.get("directory", "/"), settings.get("verbose", False))
    parts = Assembly(arrival, python_plugins, plugin_log)
    arrival.commit()
    _open_doors(arrival, parts.acceptors, parts.upkeep)
    if not settings.get("foreground"):
        end_start_errors()
    parts.continuity.begin()
    parts.dispatcher.take_up_work(arrival.follows_crash)
    parts.revivals.take_up_work()
    parts.tasks.take_up_work()
    in_background(parts.plugins.start())
    log.info("server %d listening on %s", os.getpid(), settings["socket_path"])
    await parts.lifetime.finished.wait()
    parts.jobs.end_all()
    parts.plugins.programs.end()
    keeper.flush()


def _open_doors(arrival: Arrival, acceptors: dict[str, Acceptor], upkeep: Upkeep) -> None:
    keeper, folder = arrival.keeper, arrival.folder

    def listen_on(name: str, descriptor: int) -> None:
        if name in acceptors:
            acceptors[name].listen_on(descriptor)
        if name == "tmux":
            upkeep.note_socket()

    keeper.claim(str(folder / "server.log") if folder else "its log")
    keeper.on_listener = listen_on
    for name, descriptor in keeper.holdings.listeners.items():
        listen_on(name, descriptor)
    upkeep.begin()
