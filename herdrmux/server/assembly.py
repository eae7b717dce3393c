"""Makes the server's parts, and gives each those that it uses. No part knows this module."""

from functools import partial

from herdrmux.api.feed import EventFeed
from herdrmux.api.pane_io.watches import Watches
from herdrmux.api.protocol.dispatch import Dispatcher
from herdrmux.api.protocol.registry import declare_in
from herdrmux.api.revival.journey import Helpers
from herdrmux.api.revival.service import Revivals
from herdrmux.api.typist.service import Typist
from herdrmux.commands.running.runner import Runner
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.world import World
from herdrmux.plugins.host import PluginHost
from herdrmux.plugins.log import Log
from herdrmux.plugins.python_host import PythonPlugins
from herdrmux.server.agents.inbox.rosters import Rosters
from herdrmux.server.agents.inbox.task_screens import TaskScreens
from herdrmux.server.agents.limits import LimitWatch
from herdrmux.server.agents.notifier import AgentNotifier
from herdrmux.server.agents.sleepers import Sleepers
from herdrmux.server.agents.transcripts import TranscriptFollower
from herdrmux.server.agents.watch import AgentWatch
from herdrmux.server.attached.displays import Displays
from herdrmux.server.attached.focus import FocusTracker
from herdrmux.server.attached.forwarded_agent import ForwardedAgent
from herdrmux.server.attached.locking import IdleLock
from herdrmux.server.continuity.arrival import Arrival
from herdrmux.server.continuity.crash.adoption import match_children
from herdrmux.server.continuity.handoff.connections import ConnectionHolders
from herdrmux.server.continuity.notices import Notices
from herdrmux.server.continuity.restore.restoring import Restorer
from herdrmux.server.continuity.restore.snapshots import Snapshots, life_of
from herdrmux.server.continuity.service import ContinuityService
from herdrmux.server.control.pacing import PanePacer
from herdrmux.server.input.prompt_history_file import PromptHistoryFile
from herdrmux.server.jobs.format_jobs import FormatJobs
from herdrmux.server.jobs.hooks import Hooks
from herdrmux.server.jobs.process_environment import ProcessEnvironment
from herdrmux.server.jobs.shell_jobs import Jobs
from herdrmux.server.lifecycle.headless_start import HeadlessStart
from herdrmux.server.lifecycle.late_loading import LateLoading
from herdrmux.server.lifecycle.lifetime import Lifetime
from herdrmux.server.lifecycle.startup_config import StartupConfig
from herdrmux.server.lifecycle.upkeep import Upkeep
from herdrmux.server.panes.alerts import Alerts
from herdrmux.server.panes.history_memory import HistoryMemory
from herdrmux.server.panes.naming import WindowNamer
from herdrmux.server.panes.pipes import Pipes
from herdrmux.server.panes.popup_programs import PopupPrograms
from herdrmux.server.panes.programs import Panes
from herdrmux.server.panes.scrolling import ScrollWatch
from herdrmux.server.sockets.acceptor import Acceptor
from herdrmux.server.sockets.api_server import ApiServer
from herdrmux.server.sockets.caller import Caller, CallerContext
from herdrmux.server.sockets.command_lines import CommandLines
from herdrmux.system.files.snapshot_files import snapshot_folder
from herdrmux.tasks.board import TaskBoard
from herdrmux.tasks.launcher import TaskLauncher

declare_in("herdrmux.plugins.methods", "herdrmux.tasks.methods")


class Assembly:
    """It is the commands' `Services`. Parts hear of an event in the order of their making."""

    def __init__(self, arrival: Arrival, python_plugins: PythonPlugins, plugin_log: Log) -> None:
        world, keeper = arrival.world, arrival.keeper
        pids = arrival.state.pids if arrival.state else {}
        adopted = match_children(world, pids, list(keeper.holdings.children.values()))
        python_plugins.join(world)

        programs = str(arrival.folder / "bin") if arrival.folder else None
        environment = ProcessEnvironment(world, programs)
        self.jobs = Jobs(environment)
        formats = FormatContext(world, jobs=FormatJobs(world, self.jobs).read)
        self.panes, self.pipes = Panes(formats, keeper, environment), Pipes(world, self.jobs)
        feed = EventFeed(world)
        self.plugins = PluginHost(world, feed, plugin_log, partial(environment.build, None))

        folder, notices = snapshot_folder(world.facts.socket_path), Notices(world)
        self.upkeep = Upkeep(world, keeper, life_of(world))
        snapshots = Snapshots(world, folder, notices, self.upkeep)
        is_new = arrival.state is None and not arrival.follows_crash
        self.restorer = Restorer(world, self.panes, folder, snapshots, notices, is_new)

        runner = Runner(formats, self, python_plugins.vet)
        config = StartupConfig(world, runner, keeper.holdings.settings["config_files"])
        if arrival.state is not None:
            config.skip()
        commands_for = CommandLines(world, runner, config, self.restorer).commands_for
        watches = Watches(world)
        typist = Typist(world, watches)
        board = TaskBoard(world)
        self.tasks = TaskLauncher(
            world, board, self.panes, typist, partial(environment.build, None)
        )
        task_screens = TaskScreens(formats, self, keeper.holdings.settings["launcher"])
        self.revivals = Revivals(Helpers(world, watches, typist, self.panes))
        Sleepers(world, self.revivals)
        LimitWatch(world, typist)
        notifier = AgentNotifier(world, environment)
        rosters = Rosters(world, notifier, typist, self.revivals, board, task_screens)
        self.displays = Displays(world, runner, self.plugins, rosters, commands_for)
        self.popups = PopupPrograms(keeper, environment, self.panes, self.displays.repaint)
        _start_followers(world, runner)

        headless = HeadlessStart(config, self.restorer)
        if keeper.holdings.settings.pop("restores", False):
            headless.begin(restores=True)
        self.dispatcher = Dispatcher(
            world,
            self,
            runner,
            feed,
            watches,
            typist,
            python_plugins.vet,
            headless.wait,
            [self.revivals, self.plugins, board, self.tasks],
        )
        api = ApiServer(self.dispatcher)
        context = CallerContext(world, runner, self.displays, commands_for)
        self.acceptors = {
            "tmux": Acceptor(lambda connection: Caller(connection, context)),
            "api": Acceptor(api.admit),
        }
        farewells = [api.take_leave, self.plugins.programs.end]
        holders = ConnectionHolders(
            keeper, self.panes, self.pipes, context, self.acceptors, [api.is_busy], farewells
        )
        self.continuity = ContinuityService(arrival, adopted, holders, snapshots, notices)
        self.lifetime = Lifetime(
            world, self.acceptors.values(), snapshots.save_before_stop, self.continuity.end
        )


def _start_followers(world: World, runner: Runner) -> None:
    """The parts that only answer events."""
    LateLoading(world)
    FocusTracker(world)
    ForwardedAgent(world)
    Hooks(world, runner)
    Alerts(world)
    PromptHistoryFile(world)
    WindowNamer(runner.formats)
    AgentWatch(world)
    TranscriptFollower(world)
    PanePacer(world)
    IdleLock(world)
    ScrollWatch(world)
    HistoryMemory(world)
