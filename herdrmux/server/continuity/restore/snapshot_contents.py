"""What a snapshot says of each pane: directory, agent and, if asked, program and history."""

import os
from dataclasses import dataclass
from typing import NamedTuple

from herdrmux.agents.resuming.saved import saved_agent
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.pane import Pane
from herdrmux.model.saving.outline import Outline, outline_of
from herdrmux.model.world import World
from herdrmux.system import processes
from herdrmux.terminal.blocks import Block
from herdrmux.terminal.capture import CaptureOptions, capture
from herdrmux.terminal.line import Line

_HISTORY = CaptureOptions(styles=True, join_wrapped=True)


class _Rows(NamedTuple):
    """Copies, which another thread may read."""

    blocks: list[Block]
    lines: list[Line]


@dataclass
class SnapshotDraft:
    outline: Outline
    pids: dict[int, list[int]]  # by pane: whose directory counts, best first
    groups: dict[int, int]  # by pane: its foreground job
    programs: list[str]
    rows: dict[int, _Rows | None]  # by pane whose history is saved; None if it has not changed


def restorable_programs(world: World) -> list[str]:
    return world.session_options.text("@restore-programs").replace(",", " ").split()


class SnapshotContents:
    """`begin` reads the model, on the event loop. `complete` asks the system, on another thread."""

    def __init__(self, world: World) -> None:
        self._world = world
        self._captured: set[Pane] = set()
        # For panes whose processes have just died, what was last seen.
        self._directories: dict[int, str] = {}
        self._programs: dict[int, tuple[str, ...]] = {}
        self._histories: dict[int, str] = {}
        world.events.subscribe(
            self._changed, EventName.PANE_OUTPUT, EventName.PANE_CHANGED, EventName.PANE_CLOSED
        )

    def _changed(self, event: Event) -> None:
        if event.pane in self._captured:
            self._captured.remove(event.pane)

    def begin(self) -> SnapshotDraft:
        world = self._world
        draft = SnapshotDraft(outline_of(world), {}, {}, restorable_programs(world), {})
        for saved in draft.outline.panes:
            pane = world.panes[saved.id]
            if pane.bridge is None:  # or the conversation may still be open in tmux
                saved.agent = saved_agent(
                    pane.tracking, world.manifests.find, pane.agent_slot.resumed
                )
            process, agent = None if pane.exit else pane.process, pane.tracking.process
            group = process.foreground_group() if process else None
            is_astray = (
                saved.agent is not None and saved.agent is pane.agent_slot.resumed and agent is None
            )
            candidates = (agent and agent.pid, group, process and process.pid)
            draft.pids[pane.id] = [] if is_astray else [pid for pid in candidates if pid]
            if group is not None:
                draft.groups[pane.id] = group
            if world.session_options.text("@restore-history") == "on":
                draft.rows[pane.id] = None if pane in self._captured else _rows(pane)
                self._captured.add(pane)
            else:
                self._captured.discard(pane)
        return draft

    def complete(self, draft: SnapshotDraft) -> Outline:
        panes = draft.outline.panes
        for pane in panes:
            known = self._directories.get(pane.id, pane.directory)
            found = map(processes.working_directory, draft.pids[pane.id])
            pane.directory = next(filter(None, found), known)
            pane.program = self._program(pane.id, draft) if draft.programs else ()
            if pane.id in draft.rows:
                rows = draft.rows[pane.id]
                pane.history = self._histories.get(pane.id, "") if rows is None else _text(rows)
        self._directories = {pane.id: pane.directory for pane in panes}
        self._programs = {pane.id: pane.program for pane in panes}
        self._histories = {pane.id: pane.history for pane in panes}
        return draft.outline

    def _program(self, pane_id: int, draft: SnapshotDraft) -> tuple[str, ...]:
        group = draft.groups.get(pane_id)
        job = processes.describe(group) if group else None
        if job is None or not job.argv:
            return self._programs.get(pane_id, ())
        return tuple(job.argv) if os.path.basename(job.argv[0]) in draft.programs else ()


def _rows(pane: Pane) -> _Rows:
    screen = pane.screen
    lines = screen.main_screen.lines if screen.main_screen else screen.rows()
    blocks = list(screen.history.blocks())
    for block in blocks:
        block.pack()
    return _Rows(blocks, list(lines))


def _text(rows: _Rows) -> str:
    lines = [line for block in rows.blocks for line in block.lines()] + rows.lines
    return capture(lines, max(len(line.text) for line in lines), _HISTORY).rstrip()
