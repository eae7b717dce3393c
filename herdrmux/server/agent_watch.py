"""Keeps each pane's agent and its state up to date. A quiet pane costs nothing."""

import asyncio
import logging
from dataclasses import dataclass
from functools import cached_property

from herdrmux.agents.identify import identify
from herdrmux.agents.manifest import Manifest
from herdrmux.agents.manifest_reader import read_manifest
from herdrmux.agents.regions import Evidence
from herdrmux.agents.state import AgentState, AgentStatus
from herdrmux.errors import UserError
from herdrmux.language.patterns import time_limit
from herdrmux.model.events import Event
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system.paths import data_path
from herdrmux.system.processes import group_members
from herdrmux.system.yaml_files import load_yaml

LOOK_SECONDS = 0.2
# A program may become an agent without a new process group: by exec, or by starting a child.
_PROBE_SECONDS = 1.0
# What a new agent's screen shows may be left over from before, until a rule matches it.
_STARTING_SECONDS = 3.0

log = logging.getLogger(__name__)


@dataclass
class _Watch:
    group: int | None = None
    probed: float = 0
    manifest: Manifest | None = None
    timer: asyncio.TimerHandle | None = None


class AgentWatch:
    def __init__(self, world: World) -> None:
        self._world, self._loop = world, asyncio.get_running_loop()
        self._watches: dict[Pane, _Watch] = {}
        world.events.subscribe(self._notice, "pane-output", "pane-died", "pane-resized")
        world.events.subscribe(self._forget, "pane-closed")
        world.events.subscribe(
            self._mark_seen, "session-window-changed", "client-session-changed", "client-focus-in"
        )

    @cached_property
    def _manifests(self) -> list[Manifest]:
        manifests = []
        for path in sorted(data_path("manifests").glob("*.yaml")):
            try:
                manifests.append(read_manifest(load_yaml(path)))
            except UserError as error:
                log.error("%s: %s", path.name, error)
        return manifests

    def _notice(self, event: Event) -> None:
        if event.pane is not None:
            self._look_in(LOOK_SECONDS, event.pane)

    def _look_in(self, seconds: float, pane: Pane) -> None:
        watch = self._watches.get(pane) or self._watches.setdefault(pane, _Watch())
        if watch.timer is None:
            watch.timer = self._loop.call_later(seconds, self._look, pane, watch)

    def _forget(self, event: Event) -> None:
        if event.pane and (watch := self._watches.pop(event.pane, None)) and watch.timer:
            watch.timer.cancel()

    def _look(self, pane: Pane, watch: _Watch) -> None:
        watch.timer, now = None, self._world.clock()
        group = pane.process.foreground_group() if pane.process else None
        probes = group != watch.group or now - watch.probed >= _PROBE_SECONDS
        if probes:
            self._probe(pane, watch, group, now)
        status = None
        if watch.manifest is not None:
            same = pane.agent is not None and pane.agent.kind == watch.manifest.id
            status = pane.agent if same and pane.agent else AgentStatus(watch.manifest.id, now)
            status = self._read_screen(pane, watch.manifest, status, now)
        self._set(pane, status)
        is_starting = (
            status and status.state is AgentState.UNKNOWN and now - status.since < _STARTING_SECONDS
        )
        if not probes or is_starting or (status and status.quiet_since is not None):
            self._look_in(LOOK_SECONDS, pane)

    def _probe(self, pane: Pane, watch: _Watch, group: int | None, now: float) -> None:
        members = group_members(group) if group else []
        found = (identify(member.name, member.argv, self._manifests) for member in members)
        manifest = next(filter(None, found), None)
        if watch.manifest is not None and (manifest is not watch.manifest or group != watch.group):
            declared = pane.screen.declared
            declared.progress = declared.program_status = ""  # the last agent's, not the next's
            self._set(pane, None)
        watch.group, watch.probed, watch.manifest = group, now, manifest

    def _read_screen(
        self, pane: Pane, manifest: Manifest, status: AgentStatus, now: float
    ) -> AgentStatus:
        evidence = Evidence.of(pane.screen)
        try:
            with time_limit():
                is_starting = (
                    status.state is AgentState.UNKNOWN and now - status.since < _STARTING_SECONDS
                )
                if is_starting and manifest.matching_rule(evidence) is None:
                    return status
                seen = manifest.observe(evidence)
        except UserError as error:
            log.warning("manifest %s: %s", manifest.id, error)
            return status
        return status.observe(seen, self._is_watched(pane), now)

    def _is_watched(self, pane: Pane) -> bool:
        return any("focused" in client.flags for client in self._world.viewers(pane.window))

    def _mark_seen(self, event: Event) -> None:
        session = event.session
        for pane in session.current.window.panes if session and session.links else ():
            if pane.agent is not None and self._is_watched(pane):
                self._set(pane, pane.agent.looked_at())

    def _set(self, pane: Pane, status: AgentStatus | None) -> None:
        before, pane.agent = pane.agent, status
        if (before and (before.kind, before.state)) != (status and (status.kind, status.state)):
            self._world.publish("agent-changed", pane=pane)
