"""Puts the server's parts together. No part knows this module."""

import asyncio
import logging
import os
import signal
import socket
from contextlib import suppress
from typing import NamedTuple

from herdrmux import __version__
from herdrmux.api.feed import EventFeed
from herdrmux.api.protocol.dispatch import Dispatcher
from herdrmux.commands.running.ports import Services
from herdrmux.commands.running.queue import Step
from herdrmux.commands.running.runner import Runner
from herdrmux.model.client import Client
from herdrmux.model.variables.context import FormatContext
from herdrmux.plugins import methods  # noqa: F401
from herdrmux.plugins.host import PluginHost
from herdrmux.plugins.log import Log
from herdrmux.plugins.python_host import PythonPlugins
from herdrmux.server.agents.inbox.rosters import Rosters
from herdrmux.server.agents.notifier import AgentNotifier
from herdrmux.server.agents.watch import AgentWatch
from herdrmux.server.attached.displays import Displays
from herdrmux.server.attached.focus import FocusTracker
from herdrmux.server.attached.forwarded_agent import ForwardedAgent
from herdrmux.server.attached.locking import IdleLock
from herdrmux.server.continuity.arrival import Arrival, arrive_by_handoff, arrive_from_keeper
from herdrmux.server.continuity.handoff.connections import ConnectionHolders
from herdrmux.server.continuity.service import ContinuityService
from herdrmux.server.control.pacing import PanePacer
from herdrmux.server.input.prompt_history_file import PromptHistoryFile
from herdrmux.server.jobs.format_jobs import FormatJobs
from herdrmux.server.jobs.hooks import Hooks
from herdrmux.server.jobs.process_environment import ProcessEnvironment
from herdrmux.server.jobs.shell_jobs import Jobs
from herdrmux.server.lifecycle import setup
from herdrmux.server.lifecycle.headless_start import HeadlessStart
from herdrmux.server.lifecycle.lifetime import Lifetime, StopKind
from herdrmux.server.lifecycle.startup_config import StartupConfig
from herdrmux.server.lifecycle.verbose_log import VerboseLog
from herdrmux.server.panes.alerts import Alerts
from herdrmux.server.panes.naming import WindowNamer
from herdrmux.server.panes.pipes import Pipes
from herdrmux.server.panes.popup_programs import PopupPrograms
from herdrmux.server.panes.programs import Panes
from herdrmux.server.panes.scrolling import ScrollWatch
from herdrmux.server.sockets.acceptor import Acceptor
from herdrmux.server.sockets.api_server import ApiServer
from herdrmux.server.sockets.caller import Caller, CallerContext
from herdrmux.system.listener import note_version
from herdrmux.terminal.input.keys import Key

log = logging.getLogger(__name__)


class _Control:
    """The server as commands see it."""

    lifetime: Lifetime
    displays: Displays

    @property
    def is_stopping(self) -> bool:
        return self.lifetime.is_ending

    def stop(self, keep_sessions: bool = False) -> None:
        self.lifetime.stop(StopKind.STOP if keep_sessions else StopKind.KILL)

    def redraw(self, client: Client) -> None:
        self.displays.redraw(client)

    def press(self, client: Client, key: Key) -> None:
        self.displays.press(client, key)

    def enqueue(self, client: Client, step: Step) -> None:
        self.displays.enqueue(client, step)


class _Parts(NamedTuple):
    holders: ConnectionHolders
    jobs: Jobs
    dispatcher: Dispatcher
    plugins: PluginHost


async def serve(starter: socket.socket, takes_over: bool) -> None:
    """Between a handoff's arrival and its commit, nothing here may wait."""
    python_plugins = PythonPlugins(plugin_log := Log())
    arrival = arrive_by_handoff(starter) if takes_over else await arrive_from_keeper(starter)
    keeper, settings = arrival.keeper, arrival.keeper.holdings.settings
    VerboseLog(settings.get("directory", "/"), settings.get("verbose", False))
    continuity, control = ContinuityService(arrival), _Control()
    python_plugins.join(arrival.world)
    parts = _assemble(arrival, continuity, control, plugin_log)
    holders = parts.holders
    holders.context.runner.vet = python_plugins.vet
    control.lifetime = Lifetime(arrival.world, holders.acceptors.values(), continuity.end)
    continuity.join(holders)
    arrival.commit()
    _open_doors(arrival, holders)
    continuity.begin()
    parts.dispatcher.take_up_work(arrival.follows_crash)
    holders.context.runner.in_background(parts.plugins.start())
    log.info("server %d listening on %s", os.getpid(), settings["socket_path"])
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, keeper.listen_again)
    await control.lifetime.finished.wait()
    parts.jobs.end_all()
    parts.plugins.programs.end()


def _assemble(
    arrival: Arrival,
    continuity: ContinuityService,
    control: _Control,
    plugin_log: Log,
) -> _Parts:
    world, keeper, folder = arrival.world, arrival.keeper, arrival.folder
    environment = ProcessEnvironment(world, str(folder / "bin") if folder else None)
    jobs = Jobs(environment)
    formats = FormatContext(world, jobs=FormatJobs(world, jobs).read)
    panes, pipes = Panes(formats, keeper, environment), Pipes(world, jobs)
    popups = PopupPrograms(keeper, environment, panes, lambda client: displays.repaint(client))
    feed = EventFeed(world)
    plugins = PluginHost(world, feed, plugin_log, lambda extra: environment.build(None, extra))
    runner = Runner(formats, Services(panes, jobs, control, popups, pipes, continuity, plugins))
    control.displays = displays = Displays(
        runner, Rosters(runner, AgentNotifier(world, environment))
    )
    config = StartupConfig(runner, keeper.holdings.settings["config_files"])
    if arrival.state is not None:
        config.skip()
    FocusTracker(world)
    ForwardedAgent(world)
    Hooks(runner)
    Alerts(world)
    PromptHistoryFile(world)
    WindowNamer(formats)
    AgentWatch(world)
    PanePacer(world)
    IdleLock(world)
    ScrollWatch(world)
    context = CallerContext(runner, config, displays, continuity.prepare)
    displays.commands_for = context.commands_for
    headless = HeadlessStart(config, continuity)
    if keeper.holdings.settings.pop("restores", False):
        headless.begin(restores=True)
    api = ApiServer(dispatcher := Dispatcher(runner, feed, plugins, headless.wait))
    acceptors = {
        "tmux": Acceptor(lambda connection: Caller(connection, context)),
        "api": Acceptor(api.admit),
    }
    holders = ConnectionHolders(
        keeper,
        panes,
        pipes,
        context,
        acceptors,
        [api.is_busy],
        [api.take_leave, plugins.programs.end],
    )
    return _Parts(holders, jobs, dispatcher, plugins)


def _open_doors(arrival: Arrival, holders: ConnectionHolders) -> None:
    keeper, folder = arrival.keeper, arrival.folder

    def listen_on(name: str, descriptor: int) -> None:
        if name in holders.acceptors:
            holders.acceptors[name].listen_on(descriptor)
        with suppress(OSError):
            note_version(arrival.world.facts.socket_path, __version__)

    keeper.claim(str(folder / "server.log") if folder else "its log")
    keeper.on_listener = listen_on
    for name, descriptor in keeper.holdings.listeners.items():
        listen_on(name, descriptor)
    if folder is not None:
        setup.link_names(folder, keeper.holdings.settings["launcher"])
