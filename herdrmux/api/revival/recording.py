"""Noting how each agent was started, while its process still shows that."""

from dataclasses import replace

from herdrmux.agents.state import AgentState
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.pane import Pane
from herdrmux.model.panes.revival import RevivalStage
from herdrmux.model.world import World
from herdrmux.system.launches.reading import read_launch

# A turn that begins later than this is not that of a prompt among its arguments.
_FIRST_TURN_SECONDS = 60.0
# One that came longer ago than this was found by an earlier server.
_ARRIVAL_SECONDS = 1.0


class LaunchRecorder:
    def __init__(self, world: World) -> None:
        self._world = world
        names = EventName.AGENT_CHANGED, EventName.AGENT_DESCRIBED, EventName.MANIFESTS_CHANGED
        world.events.subscribe(self._changed, *names)

    def _changed(self, event: Event) -> None:
        for pane in [event.pane] if event.pane else self._world.panes.values():
            self.record(pane)

    def record(self, pane: Pane) -> None:
        slot, process = pane.agent_slot, pane.tracking.process
        if process is None or pane.process is None:
            slot.launch = None
        elif slot.launch is None or slot.launch.pid != process.pid:
            self._read(pane)
        elif slot.launch.is_followed and slot.revival is None and self._began_unasked(pane):
            slot.launch = replace(slot.launch, was_prompted=True)
        is_in_turn = pane.agent is not None and pane.agent.state.is_busy
        if slot.revival is None and (is_in_turn or pane.agent is None):
            slot.note = ""

    def _read(self, pane: Pane) -> None:
        slot, process, library = pane.agent_slot, pane.tracking.process, self._world.manifests
        manifest = library.find(process.kind) if process and library.is_loaded else None
        if process is None or pane.process is None or manifest is None:
            return
        launch, revival = read_launch(process, pane.process.pid, manifest, library), slot.revival
        if revival and revival.stage is RevivalStage.STARTING and revival.agent.program:
            program = revival.agent.program
            if revival.argv[: len(program)] == program:  # we know better than a process that hides
                arguments, directory = revival.argv[len(program) :], revival.agent.directory
                launch = replace(
                    launch, program=program, arguments=arguments, directory=directory, doubt=""
                )
        is_followed = self._world.clock() - pane.tracking.arrived < _ARRIVAL_SECONDS
        slot.launch, slot.resumed = replace(launch, is_followed=is_followed), None

    def _began_unasked(self, pane: Pane) -> bool:
        known, now = pane.tracking, self._world.clock()
        if known.keys.submissions or now - known.arrived > _FIRST_TURN_SECONDS:
            return False
        if known.account is not None:
            return known.account.started >= known.arrived
        return pane.agent is not None and pane.agent.state is AgentState.WORKING
