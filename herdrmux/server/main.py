"""Puts the server's parts together. No part knows this module."""

import logging
import os
import socket

from herdrmux.commands.ports import Services
from herdrmux.commands.queue import Step
from herdrmux.commands.runner import Runner
from herdrmux.model.client import Client
from herdrmux.model.variables.context import FormatContext
from herdrmux.server import setup
from herdrmux.server.agent_watch import AgentWatch
from herdrmux.server.alerts import Alerts
from herdrmux.server.caller import Caller
from herdrmux.server.config import StartupConfig
from herdrmux.server.control.pacing import PanePacer
from herdrmux.server.displays import Displays
from herdrmux.server.focus import FocusTracker
from herdrmux.server.format_jobs import FormatJobs
from herdrmux.server.hooks import Hooks
from herdrmux.server.inbox.rosters import Rosters
from herdrmux.server.jobs import Jobs
from herdrmux.server.keeper_link import KeeperLink
from herdrmux.server.lifetime import Lifetime
from herdrmux.server.locking import IdleLock
from herdrmux.server.naming import WindowNamer
from herdrmux.server.notifier import Notifier
from herdrmux.server.panes import Panes
from herdrmux.server.popup_programs import PopupPrograms
from herdrmux.server.process_environment import ProcessEnvironment
from herdrmux.server.prompt_history_file import PromptHistoryFile
from herdrmux.server.scrolling import ScrollWatch
from herdrmux.server.verbose_log import VerboseLog
from herdrmux.terminal.keys import Key

log = logging.getLogger(__name__)


class _Control:
    """The server as commands see it."""

    lifetime: Lifetime
    displays: Displays

    def stop(self) -> None:
        self.lifetime.stop()

    def redraw(self, client: Client) -> None:
        self.displays.redraw(client)

    def press(self, client: Client, key: Key) -> None:
        self.displays.press(client, key)

    def enqueue(self, client: Client, step: Step) -> None:
        self.displays.enqueue(client, step)


async def serve() -> None:
    keeper = KeeperLink()
    settings, listener = await keeper.greeting()
    folder = setup.prepare_folder(settings["socket_path"], settings["launcher"])
    world = setup.new_world(settings["socket_path"], settings["environment"])
    VerboseLog(settings.get("directory", "/"), settings.get("verbose", False))
    log.info("server %d listening on %s", os.getpid(), world.facts.socket_path)

    environment = ProcessEnvironment(world, str(folder / "bin") if folder else None)
    jobs, control = Jobs(environment), _Control()
    formats = FormatContext(world, jobs=FormatJobs(world, jobs).read)
    panes = Panes(formats, keeper, environment)
    popups = PopupPrograms(keeper, environment, panes, lambda client: displays.repaint(client))
    runner = Runner(formats, Services(panes, jobs, control, popups))
    control.displays = displays = Displays(runner, Rosters(runner, Notifier(world, environment)))
    config = StartupConfig(runner, settings["config_files"])
    Hooks(runner)
    Alerts(world)
    PromptHistoryFile(world)
    FocusTracker(world)
    WindowNamer(formats)
    AgentWatch(world)
    PanePacer(world)
    IdleLock(world)
    ScrollWatch(world)
    if settings.get("foreground"):
        world.server_options.own["exit-empty"] = False

    def serve_caller(connection: socket.socket) -> None:
        Caller(connection, runner, config, displays)

    control.lifetime = Lifetime(world, listener, serve_caller)
    await control.lifetime.run()
    jobs.end_all()
    logging.shutdown()
    os._exit(0)  # without waiting for a thread that is stuck on a slow file system
