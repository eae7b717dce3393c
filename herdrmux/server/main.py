"""Puts the server's parts together. No part knows this module."""

import asyncio
import logging
import os
import signal
import socket
from contextlib import suppress
from typing import NamedTuple

from herdrmux import __version__
from herdrmux.api.dispatch import Dispatcher
from herdrmux.api.feed import Feed
from herdrmux.commands.ports import Services
from herdrmux.commands.queue import Step
from herdrmux.commands.runner import Runner
from herdrmux.model.client import Client
from herdrmux.model.variables.context import FormatContext
from herdrmux.plugins import methods  # noqa: F401
from herdrmux.plugins.host import PluginHost
from herdrmux.plugins.log import Log
from herdrmux.plugins.python_host import PythonPlugins
from herdrmux.server import setup
from herdrmux.server.acceptor import Acceptor
from herdrmux.server.agent_watch import AgentWatch
from herdrmux.server.alerts import Alerts
from herdrmux.server.api_server import ApiServer
from herdrmux.server.caller import Caller, Reception
from herdrmux.server.config import StartupConfig
from herdrmux.server.continuity.arrival import Arrival, arrive_by_handoff, arrive_from_keeper
from herdrmux.server.continuity.service import ContinuityService
from herdrmux.server.continuity.workforce import Workforce
from herdrmux.server.control.pacing import PanePacer
from herdrmux.server.displays import Displays
from herdrmux.server.focus import FocusTracker
from herdrmux.server.format_jobs import FormatJobs
from herdrmux.server.forwarded_agent import ForwardedAgent
from herdrmux.server.hooks import Hooks
from herdrmux.server.inbox.rosters import Rosters
from herdrmux.server.jobs import Jobs
from herdrmux.server.lifetime import Ending, Lifetime
from herdrmux.server.locking import IdleLock
from herdrmux.server.naming import WindowNamer
from herdrmux.server.notifier import Notifier
from herdrmux.server.opening import Opening
from herdrmux.server.panes import Panes
from herdrmux.server.pipes import Pipes
from herdrmux.server.popup_programs import PopupPrograms
from herdrmux.server.process_environment import ProcessEnvironment
from herdrmux.server.prompt_history_file import PromptHistoryFile
from herdrmux.server.scrolling import ScrollWatch
from herdrmux.server.verbose_log import VerboseLog
from herdrmux.system.listener import note_version
from herdrmux.terminal.keys import Key

log = logging.getLogger(__name__)


class _Control:
    """The server as commands see it."""

    lifetime: Lifetime
    displays: Displays

    @property
    def is_stopping(self) -> bool:
        return self.lifetime.is_ending

    def stop(self, keep_sessions: bool = False) -> None:
        self.lifetime.stop(Ending.STOP if keep_sessions else Ending.KILL)

    def redraw(self, client: Client) -> None:
        self.displays.redraw(client)

    def press(self, client: Client, key: Key) -> None:
        self.displays.press(client, key)

    def enqueue(self, client: Client, step: Step) -> None:
        self.displays.enqueue(client, step)


class _Parts(NamedTuple):
    workforce: Workforce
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
    workforce = parts.workforce
    workforce.reception.runner.vet = python_plugins.vet
    control.lifetime = Lifetime(arrival.world, workforce.acceptors.values(), continuity.end)
    continuity.join(workforce)
    arrival.commit()
    _open_doors(arrival, workforce)
    continuity.begin()
    parts.dispatcher.take_up_work(arrival.follows_crash)
    workforce.reception.runner.in_background(parts.plugins.start())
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
    feed = Feed(world)
    plugins = PluginHost(world, feed, plugin_log, lambda extra: environment.build(None, extra))
    runner = Runner(formats, Services(panes, jobs, control, popups, pipes, continuity, plugins))
    control.displays = displays = Displays(runner, Rosters(runner, Notifier(world, environment)))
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
    reception = Reception(runner, config, displays, continuity.prepare)
    displays.commands_for = reception.commands_for
    opening = Opening(config, continuity)
    if keeper.holdings.settings.pop("restores", False):
        opening.begin(restores=True)
    api = ApiServer(dispatcher := Dispatcher(runner, feed, plugins, opening.wait))
    acceptors = {
        "tmux": Acceptor(lambda connection: Caller(connection, reception)),
        "api": Acceptor(api.admit),
    }
    workforce = Workforce(
        keeper,
        panes,
        pipes,
        reception,
        acceptors,
        [api.is_busy],
        [api.take_leave, plugins.programs.end],
    )
    return _Parts(workforce, jobs, dispatcher, plugins)


def _open_doors(arrival: Arrival, workforce: Workforce) -> None:
    keeper, folder = arrival.keeper, arrival.folder

    def listen_on(name: str, descriptor: int) -> None:
        if name in workforce.acceptors:
            workforce.acceptors[name].listen_on(descriptor)
        with suppress(OSError):
            note_version(arrival.world.facts.socket_path, __version__)

    keeper.claim(str(folder / "server.log") if folder else "its log")
    keeper.on_listener = listen_on
    for name, descriptor in keeper.holdings.listeners.items():
        listen_on(name, descriptor)
    if folder is not None:
        setup.link_names(folder, keeper.holdings.settings["launcher"])
