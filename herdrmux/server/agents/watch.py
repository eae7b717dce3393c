"""Keeps each pane's agent and its state up to date. A quiet pane with no agent costs nothing."""

import asyncio
from dataclasses import dataclass
from functools import partial

from herdrmux.agents.detection.identify import AgentProcess, identify, program_name
from herdrmux.agents.detection.leftovers import LeftoverRows
from herdrmux.agents.detection.reading import (
    SlowRule,
    printable,
    program_status,
    read_state,
    with_details,
)
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.tracking import LINGER_SECONDS
from herdrmux.commands.config.manifest_loading import reload_manifests, report_problem
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.operations import agents
from herdrmux.model.operations.inbox import remember_lost_agent
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.server.agents.catalog_check import CatalogCheck
from herdrmux.system import processes
from herdrmux.system.files.manifest_files import manifest_files
from herdrmux.system.loop.throttle import Throttle

LOOK_SECONDS = 0.15
# The first look after a quiet spell waits only for the rest of a frame.
_FRAME_SECONDS = 0.03
# A program may become an agent without a new process group: by exec, or by starting a child.
_PROBE_SECONDS = 0.5
_KNOWN_PROBE_SECONDS = 2.0
# It may do so silently, too, so a pane is probed at growing intervals after its last output.
_FOLLOW_SECONDS = 2.0
_RELOAD_SECONDS = 2.0
# However slow the rules are, a pane's looks take about this share of the time at most.
_MOST_LOAD = LoadLimit(0.05, shortest_rest=LOOK_SECONDS)
_ATTENTION = (
    EventName.SESSION_WINDOW_CHANGED,
    EventName.CLIENT_SESSION_CHANGED,
    EventName.CLIENT_FOCUS_IN,
)
_MOVES = (EventName.PANE_MOVED, EventName.WINDOW_LINKED, EventName.WINDOW_UNLINKED)


@dataclass
class _Watch:
    looks: Throttle
    stirred: float = 0
    is_stale: bool = True  # the screen has changed since it was read
    probed: float = 0
    group: int | None = None
    status: str = ""  # the OSC 7501 records, as last noticed
    status_group: int | None = None  # who was in the foreground then
    reporter_gone_since: float | None = None
    is_limited: bool = False


class AgentWatch:
    def __init__(self, world: World) -> None:
        self._world, self._loop = world, asyncio.get_running_loop()
        self._watches: dict[Pane, _Watch] = {}
        self._reload: asyncio.Task[object] | None = None
        self._reloaded = 0.0
        world.manifests.read = manifest_files
        CatalogCheck(world)
        subscribe = world.events.subscribe
        subscribe(
            self._notice,
            EventName.PANE_OUTPUT,
            EventName.PANE_CREATED,
            EventName.PANE_DIED,
            EventName.PANE_RESIZED,
        )
        subscribe(self._notice, EventName.AGENT_CHANGED, EventName.AGENT_DESCRIBED)
        subscribe(self._closing, EventName.PANE_EXITED)
        subscribe(self._forget, EventName.PANE_CLOSED)
        subscribe(self._start_over, EventName.MANIFESTS_CHANGED)
        subscribe(self._mark_seen_soon, *_ATTENTION, *_MOVES)

    def _notice(self, event: Event) -> None:
        pane = event.pane
        if pane is None or pane.closed:
            return
        if (watch := self._watches.get(pane)) is None:
            watch = self._watches[pane] = _Watch(Throttle(partial(self._look, pane), _MOST_LOAD))
        watch.stirred = self._now
        if pane.screen.declared.program_status != watch.status:
            watch.status = pane.screen.declared.program_status
            watch.status_group = pane.process.foreground_group() if pane.process else None
            watch.looks.hurry()  # a turn may be shorter than the pause between looks
        elif not (watch.is_stale and watch.looks.is_requested):
            watch.looks.request(_FRAME_SECONDS)
        watch.is_stale = True

    @property
    def _now(self) -> float:
        return self._loop.time()

    def _closing(self, event: Event) -> None:
        """The pane goes with its program, before any look could find the agent gone."""
        pane = event.pane
        if pane is None:
            return
        if pane.agent is not None and (pane.agent.trouble or pane.tracking.turn.is_open):
            agents.agent_left(self._world, pane)
        remember_lost_agent(self._world, pane)

    def _forget(self, event: Event) -> None:
        if event.pane and (watch := self._watches.pop(event.pane, None)):
            watch.looks.cancel()

    def _start_over(self, event: Event) -> None:
        for watch in self._watches.values():
            watch.probed, watch.is_stale = 0, True
            watch.looks.hurry()

    def _mark_seen_soon(self, event: Event) -> None:
        self._loop.call_soon(self._mark_seen)

    def _mark_seen(self) -> None:
        world = self._world
        unseen = [p for p in world.panes.values() if p.listed_agent and p.listed_agent.completed]
        agents.mark_seen(world, [pane for pane in unseen if agents.is_watched(world, pane)])

    def _look(self, pane: Pane) -> None:
        watch, now = self._watches[pane], self._now
        if now - self._reloaded > _RELOAD_SECONDS and (not self._reload or self._reload.done()):
            self._reload = asyncio.create_task(reload_manifests(self._world))
            self._reloaded = now
        if not self._world.manifests.is_loaded:
            return  # every pane is looked at once they are
        is_stale, watch.is_stale = watch.is_stale, False
        group = pane.process.foreground_group() if pane.process and not pane.exit else None
        pause = _KNOWN_PROBE_SECONDS if pane.tracking.process else _PROBE_SECONDS
        if group != watch.group or now - watch.probed >= pause or _has_died_in_turn(pane):
            watch.group, watch.probed = group, now
            is_stale |= self._probe(pane, group)
        self._follow_announcer(pane, watch)
        self._follow_reporter(pane, watch)
        self._follow_limit(pane, watch)
        if pane.agent and not pane.agent.suspended and (is_stale or self._is_unsettled(pane)):
            self._read_screen(pane)
        if pane.agent is not None and (self._is_unsettled(pane) or watch.reporter_gone_since):
            watch.looks.request(LOOK_SECONDS)
        elif pane.agent is not None:
            watch.looks.request(_KNOWN_PROBE_SECONDS)
        elif now - watch.stirred < _FOLLOW_SECONDS:
            watch.looks.request(max(_PROBE_SECONDS, now - watch.stirred))

    def _is_unsettled(self, pane: Pane) -> bool:
        """Its state may change with time alone."""
        known = pane.tracking
        is_starting = known.is_starting(self._world.clock() - 2 * LOOK_SECONDS)
        is_due = known.launch is not None and known.launch.deadline is not None
        is_ending = known.screen.quiet_since is not None or known.turn.stopped is not None
        return is_starting or is_due or (is_ending and not known.suspended)

    def _probe(self, pane: Pane, group: int | None) -> bool:
        """Whether there is a new agent."""
        known, found = pane.tracking.process, self._agent_in_front(pane, group)
        if known is not None:
            is_in_front = found is not None and (found.kind, found.pid) == (known.kind, known.pid)
            is_suspended = found is None and not pane.exit and processes.is_stopped(known.pid)
            if is_in_front or is_suspended:
                is_back = pane.tracking.suspended and is_in_front
                if is_back or is_suspended:
                    agents.set_suspended(self._world, pane, is_suspended)
                return is_back
            if group is not None and processes.descends_from(group, known.pid):
                return False  # it has lent the terminal to a child, such as an editor
            pane.agent_slot.leftovers = None if found else LeftoverRows.of(pane.screen)
            self._lose(pane, not processes.is_stopped(known.pid), keep_status=found is not None)
        if found is not None:
            agents.agent_arrived(self._world, pane, found)
        return found is not None

    def _agent_in_front(self, pane: Pane, group: int | None) -> AgentProcess | None:
        if group is None or pane.process is None:
            return None
        return identify(
            processes.group_members(group, pane.process.pid),
            self._world.manifests,
            lambda pid: processes.environment_value(pid, "HERDR_AGENT"),
            processes.resolve_path,
            processes.executable,
        )

    def _lose(self, pane: Pane, has_exited: bool, keep_status: bool = False) -> None:
        declared, watch = pane.screen.declared, self._watches[pane]
        declared.progress = declared.program_title = ""
        if not (keep_status and watch.status_group == watch.group):
            declared.program_status = watch.status = ""
        agents.agent_left(self._world, pane, has_exited)

    def _follow_limit(self, pane: Pane, watch: _Watch) -> None:
        was_limited = watch.is_limited
        watch.is_limited = pane.agent is not None and pane.agent.is_limited(self._world.clock())
        if was_limited and not watch.is_limited:
            self._world.publish(EventName.AGENT_DESCRIBED, pane=pane)

    def _follow_announcer(self, pane: Pane, watch: _Watch) -> None:
        """Any program counts as an agent for as long as it reports its own status."""
        known = pane.tracking
        if known.process is not None:
            return
        had_said = program_status(watch.status)
        if watch.status_group != watch.group:
            pane.screen.declared.program_status = watch.status = ""
        said = program_status(watch.status)
        if said is None and known.announced:
            self._lose(pane, has_exited=had_said is not None and had_said.state.is_busy)
        elif said is not None and not known.announced:
            command = pane.process.foreground_command() if pane.process else None
            label = said.app or printable(program_name(command or ""), 32) or "program"
            manifest = self._world.manifests.find(label)
            agents.agent_arrived(self._world, pane, None, manifest.id if manifest else label)

    def _follow_reporter(self, pane: Pane, watch: _Watch) -> None:
        holder = pane.tracking.holder
        has_ended = pane.exit is not None or (holder and holder.group not in (None, watch.group))
        if holder is None or pane.tracking.process is not None or not has_ended:
            watch.reporter_gone_since = None
        elif watch.reporter_gone_since is None:
            watch.reporter_gone_since = self._now
        elif self._now - watch.reporter_gone_since >= LINGER_SECONDS:
            watch.reporter_gone_since = None
            agents.reporter_left(self._world, pane)

    def _read_screen(self, pane: Pane) -> None:
        world, manifest = self._world, agents.manifest_of(self._world, pane)
        try:
            evidence = Evidence.of(pane.screen)
            seen = with_details(read_state(manifest, evidence).observation, manifest, evidence)
        except SlowRule as error:
            if error.is_dropped and (
                entry := world.manifests.selection.find(pane.tracking.screen_kind)
            ):
                report_problem(world, f"{entry.file.path}: {error}")
            self._watches[pane].is_stale = True
        else:
            agents.observe_agent(world, pane, seen)


def _has_died_in_turn(pane: Pane) -> bool:
    """Under a wrapper that lives on, what it leaves on the screen may look like a turn's end."""
    known = pane.tracking
    return bool(known.turn.is_open and known.process and processes.has_ended(known.process.pid))
