"""What a snapshot says of each pane: directory, agent and, if asked, program and history."""

import os
from dataclasses import dataclass

from herdrmux.agents.resuming.saved import for_snapshot
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.revivals import saved_agent_of
from herdrmux.model.pane import Pane
from herdrmux.model.saving.customisation import note_customisation
from herdrmux.model.saving.outline import Outline, outline_of
from herdrmux.model.world import World
from herdrmux.server.continuity.restore.saved_history import HistoryCopy
from herdrmux.server.continuity.state import details_of
from herdrmux.system import processes


@dataclass
class SnapshotDraft:
    outline: Outline
    pids: dict[int, list[int]]  # by pane: whose directory counts, best first
    groups: dict[int, int]  # by pane: its foreground job
    programs: list[str]
    histories: dict[int, HistoryCopy]  # by pane

    @property
    def blocks(self) -> dict[str, bytes]:
        return {
            name: data for copy in self.histories.values() for name, data in copy.blocks.items()
        }


def restorable_programs(world: World) -> list[str]:
    return world.session_options.text("@restore-programs").replace(",", " ").split()


class SnapshotContents:
    """`begin` reads the model, on the event loop. `complete` asks the system, on another thread."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._details = details_of(world)
        self._copies: dict[Pane, HistoryCopy] = {}  # of panes that have not changed since
        # For panes whose processes have just died, what was last seen.
        self._directories: dict[int, str] = {}
        self._programs: dict[int, tuple[str, ...]] = {}
        self._texts: dict[int, tuple[HistoryCopy, str]] = {}
        world.events.subscribe(
            self._changed,
            EventName.PANE_OUTPUT,
            EventName.PANE_CHANGED,
            EventName.PANE_RESIZED,
            EventName.PANE_CLOSED,
        )

    def _changed(self, event: Event) -> None:
        if event.pane in self._copies:
            del self._copies[event.pane]

    def begin(self) -> SnapshotDraft:
        world = self._world
        draft = SnapshotDraft(outline_of(world), {}, {}, restorable_programs(world), {})
        note_customisation(world, draft.outline, self._details)
        for saved in draft.outline.panes:
            pane = world.panes[saved.id]
            saved.held = [each.id for each in pane.input.prompts if each.queued and each.is_unsent]
            # A bridged pane's conversation may still be open in tmux.
            if known := saved_agent_of(world, pane) if pane.bridge is None else None:
                saved.agent = for_snapshot(known, world.manifests.find(known.kind))
            process, agent = None if pane.exit else pane.process, pane.tracking.process
            group = process.foreground_group() if process else None
            is_astray = known is not None and known is pane.agent_slot.resumed
            candidates = (agent and agent.pid, group, process and process.pid)
            draft.pids[pane.id] = [] if is_astray else [pid for pid in candidates if pid]
            if group is not None:
                draft.groups[pane.id] = group
            if world.session_options.text("@restore-history") == "on":
                copy = self._copies.get(pane) or HistoryCopy.of(pane.emulator)
                draft.histories[pane.id] = self._copies[pane] = copy
            else:
                self._copies.pop(pane, None)
        return draft

    def complete(self, draft: SnapshotDraft) -> Outline:
        panes, texts = draft.outline.panes, {}
        for pane in panes:
            known = self._directories.get(pane.id, pane.directory)
            found = map(processes.working_directory, draft.pids[pane.id])
            pane.directory = next(filter(None, found), known)
            pane.program = self._program(pane.id, draft) if draft.programs else ()
            if copy := draft.histories.get(pane.id):
                earlier, text = self._texts.get(pane.id, (None, ""))
                pane.history = text if earlier is copy else copy.newest_text()
                pane.history_blocks, texts[pane.id] = tuple(copy.blocks), (copy, pane.history)
        self._directories = {pane.id: pane.directory for pane in panes}
        self._programs = {pane.id: pane.program for pane in panes}
        self._texts = texts
        return draft.outline

    def _program(self, pane_id: int, draft: SnapshotDraft) -> tuple[str, ...]:
        group = draft.groups.get(pane_id)
        job = processes.describe(group) if group else None
        if job is None or not job.argv:
            return self._programs.get(pane_id, ())
        return tuple(job.argv) if os.path.basename(job.argv[0]) in draft.programs else ()
