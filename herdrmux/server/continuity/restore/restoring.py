"""Bringing a snapshot's sessions back."""

import asyncio
import logging
from dataclasses import replace
from functools import partial
from pathlib import Path

from herdrmux.commands.running.ports import PaneLauncher
from herdrmux.errors import UserError
from herdrmux.language.syntax import CommandList
from herdrmux.model.client import Client
from herdrmux.model.environment import Environment
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.saving.customisation import apply_customisation
from herdrmux.model.saving.outline import Outline
from herdrmux.model.saving.rebuilding import Rebuilding
from herdrmux.model.saving.snapshot import NewerSnapshot, read_snapshot
from herdrmux.model.world import World
from herdrmux.server.continuity.notices import Notices
from herdrmux.server.continuity.restore.relaunching import Relaunching
from herdrmux.server.continuity.restore.saved_history import whole_history
from herdrmux.server.continuity.restore.snapshots import Snapshots, life_of
from herdrmux.server.continuity.state import details_of
from herdrmux.system.connections.presence import living
from herdrmux.system.files import snapshot_files
from herdrmux.system.files.snapshot_files import EARLIER, KEPT, OPEN, SnapshotFile
from herdrmux.system.loop.background import in_background

log = logging.getLogger(__name__)


class Restorer:
    def __init__(
        self,
        world: World,
        launcher: PaneLauncher,
        folder: Path,
        snapshots: Snapshots,
        notices: Notices,
        is_new_server: bool,
    ) -> None:
        self._world, self._launcher, self._folder = world, launcher, folder
        self._is_first_caller = self._may_restore = is_new_server
        self._turn = asyncio.Lock()
        self._snapshots, self._notices = snapshots, notices
        self._world.events.subscribe(self._attached, EventName.CLIENT_ATTACHED)

    async def before(self, commands: CommandList | None, client: Client) -> None:
        """Restore if this is a person asking for their sessions. None is a bare `herdrmux`."""
        is_first, self._is_first_caller = self._is_first_caller, False
        if (
            self._may_restore
            and client.has_terminal
            and (commands is None or _reattaches(commands))
        ):
            async with self._turn:  # of two terminals that open together, the second waits
                if self._may_restore and (is_first or not self._world.sessions):
                    self._notices.tell(*await self.restore_waiting(client))

    async def restore_waiting(self, client: Client | None) -> list[str]:
        """What the last server left open, if anything. Returns what the user should be told."""
        notices: list[str] = []
        try:
            if self._world.session_options.text("@continuum-restore") != "on":
                waiting = [entry for entry in await self._others() if entry.state == OPEN]
                notices += await self._restore_first(waiting, client) if waiting else []
        except (UserError, OSError) as error:
            notices.append(str(error))
        self._may_restore = False
        return notices

    async def restore(self, choice: str | None, client: Client | None) -> list[str]:
        """`choice` is a snapshot's name or path. The default is one left open, else the latest."""
        async with self._turn:
            try:
                if choice is not None and await asyncio.to_thread(self._is_in_use, choice):
                    raise UserError(f"{choice} is of a server that is still running")
                if choice is not None and "/" in choice:
                    return await self._rebuild(await _load(Path(choice)), client)
                if choice is not None:
                    known = await asyncio.to_thread(snapshot_files.entries, self._folder)
                    candidates = [
                        entry for entry in known if choice in (entry.name, entry.path.name)
                    ]
                else:
                    others = await self._others()
                    candidates = [entry for entry in others if entry.state == OPEN] or others
                if not candidates:
                    raise UserError(f"no snapshot {choice}" if choice else "no snapshot to restore")
                return await self._restore_first(candidates, client, falls_back=choice is None)
            except OSError as error:
                raise UserError(f"{error.filename}: {error.strerror}") from None

    def _is_in_use(self, choice: str) -> bool:
        path = self._folder / choice  # a path may lead to the snapshots of another socket
        alive = living(path.parent.parent) - {life_of(self._world)}
        return path.name.partition(".")[0].rpartition("-")[2] in alive

    async def _others(self) -> list[SnapshotFile]:
        known = await asyncio.to_thread(snapshot_files.entries, self._folder)
        alive = await asyncio.to_thread(living, self._folder.parent)
        return [entry for entry in known if entry.life not in {*alive, life_of(self._world)}]

    async def _restore_first(
        self, candidates: list[SnapshotFile], client: Client | None, falls_back: bool = True
    ) -> list[str]:
        """One that cannot be read gives way to the one that its server saved before it."""
        first, notices = candidates[0], []
        before = [e for e in await self._others() if e.life == first.life and e < first]
        for entry in [first, *before * falls_back]:
            try:
                outline = await _load(entry.path)
            except UserError as error:
                log.error("%s", error)
                notices.append(str(error))
                if entry.state == OPEN and not isinstance(error, NewerSnapshot):
                    await asyncio.to_thread(entry.mark, KEPT)
            else:
                return notices + await self._rebuild(outline, client, entry)
        raise UserError("\n".join(notices))

    async def _rebuild(
        self, outline: Outline, client: Client | None, entry: SnapshotFile | None = None
    ) -> list[str]:
        world, environment = self._world, Environment()
        taken = [each.name for each in outline.sessions if world.session_named(each.name)]
        free = [each for each in outline.sessions if each.name not in taken]
        if not free:
            raise UserError(f"nothing to restore: these sessions exist: {', '.join(taken)}")
        if client is not None:
            environment.refresh(
                world.session_options.items("update-environment"), client.environment
            )
        outline = replace(outline, sessions=free)
        rebuilt = Rebuilding(world, outline, environment)
        panes = [
            (rebuilt.panes[each.id], each) for each in outline.panes if each.id in rebuilt.panes
        ]
        notices = [f"session {name} exists, and was not restored" for name in taken]
        notices += apply_customisation(world, outline, rebuilt, details_of(world))
        notices += await Relaunching(self._world, self._launcher).start(panes)
        if entry is not None and entry.life != life_of(world) and entry.state != EARLIER:
            try:
                await self._snapshots.save_now()  # before its source stops being open
                await asyncio.to_thread(entry.mark, KEPT if taken else EARLIER)
            except OSError as error:
                notices.append(f"the sessions are back, but cannot be saved: {error.strerror}")
        self._may_restore = False
        return notices

    def _attached(self, event: Event) -> None:
        if self._may_restore and event.client is not None and event.client.has_terminal:
            in_background(self._welcome())

    async def _welcome(self) -> None:
        """Once somebody works in a server, what it has not loaded no longer comes back unasked."""
        async with self._turn:
            waiting = [entry for entry in await self._others() if entry.state == OPEN]
            for entry in waiting:
                await asyncio.to_thread(entry.mark, KEPT)
        is_ours_to_restore = self._world.session_options.text("@continuum-restore") != "on"
        if waiting and self._may_restore and is_ours_to_restore:
            self._notices.tell("earlier sessions are saved: `herdrmux restore` brings them back")
        self._may_restore = False


def _reattaches(commands: CommandList) -> bool:
    return any(
        each.signature.name == "attach-session"
        or (each.signature.name == "new-session" and "A" in each.args)
        for each in commands
    )


async def _load(path: Path) -> Outline:
    try:
        return await asyncio.to_thread(_read, path)
    except UserError as error:
        raise type(error)(f"cannot restore {path}: {error}") from None


def _read(path: Path) -> Outline:
    outline = read_snapshot(path.read_bytes())
    for pane in outline.panes:
        pane.history = whole_history(pane, partial(snapshot_files.read_block, path))
    return outline
