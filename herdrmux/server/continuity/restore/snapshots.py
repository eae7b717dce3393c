"""When the sessions are saved to disk."""

import asyncio
import logging
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from functools import partial
from pathlib import Path
from weakref import WeakKeyDictionary

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.load_limit import LoadLimit
from herdrmux.model.pane import Pane
from herdrmux.model.saving.snapshot import HEAD, write_snapshot
from herdrmux.model.world import World
from herdrmux.server.continuity.notices import Notices
from herdrmux.server.continuity.restore.shutdown_detection import ShutdownDetector
from herdrmux.server.continuity.restore.snapshot_contents import SnapshotContents, SnapshotDraft
from herdrmux.server.lifecycle.lifetime import StopKind
from herdrmux.server.lifecycle.upkeep import Upkeep
from herdrmux.system.files import snapshot_files
from herdrmux.system.loop.throttle import Throttle

SAVE_SECONDS = 0.5
# A program may change its directory with no event but its output.
RECHECK_SECONDS = 5.0
_MOST_LOAD = LoadLimit(0.02)
_LAST_SAVE_SECONDS = 10.0
_CHANGES = (
    *(
        EventName.SESSION_CREATED,
        EventName.SESSION_CLOSED,
        EventName.SESSION_RENAMED,
        EventName.SESSION_CHANGED,
    ),
    *(
        EventName.SESSION_WINDOW_CHANGED,
        EventName.WINDOW_LINKED,
        EventName.WINDOW_UNLINKED,
        EventName.WINDOW_RENAMED,
    ),
    *(
        EventName.WINDOW_LAYOUT_CHANGED,
        EventName.WINDOW_PANE_CHANGED,
        EventName.PANE_STARTED,
        EventName.PANE_CLOSED,
    ),
    *(
        EventName.AGENT_CHANGED,
        EventName.AGENT_DESCRIBED,
        EventName.OPTION_CHANGED,
        EventName.MANIFESTS_CHANGED,
    ),
    EventName.PROMPT_CHANGED,
)

log = logging.getLogger(__name__)


def life_of(world: World) -> str:
    return f"{int(world.facts.started * 1000):x}"


class Snapshots:
    """One thread does all the disk's work, in order."""

    def __init__(self, world: World, folder: Path, notices: Notices, upkeep: Upkeep) -> None:
        self._world, self._folder, self._loop = world, folder, asyncio.get_running_loop()
        self._disk, self._notices = ThreadPoolExecutor(1), notices
        self._contents, self._shutdown = SnapshotContents(world), ShutdownDetector(world)
        self._throttle = Throttle(self._save, _MOST_LOAD)
        self._upkeep, upkeep.on_snapshots_lost = upkeep, self._save_again
        self._retitled_at: WeakKeyDictionary[Pane, float] = WeakKeyDictionary()
        self._written = b""
        self._has_failed = self._is_over = False
        world.events.subscribe(self._lost_agent, EventName.AGENT_LEAVING)
        world.events.subscribe(self._lost_pane, EventName.PANE_EXITED)
        world.events.subscribe(lambda _: self._throttle.request(SAVE_SECONDS), *_CHANGES)
        world.events.subscribe(
            self._printed, EventName.PANE_OUTPUT, EventName.PANE_RESIZED, EventName.PANE_CHANGED
        )
        world.events.subscribe(self._retitled, EventName.PANE_TITLE_CHANGED)

    def _save_again(self) -> None:
        if self._world.sessions:
            self._throttle.request(SAVE_SECONDS)

    def _printed(self, event: Event) -> None:
        if not self._throttle.is_requested:
            self._throttle.request(RECHECK_SECONDS)

    def _retitled(self, event: Event) -> None:
        """A spinner in a title changes it many times a second."""
        if event.pane is not None:
            now = self._loop.time()
            is_series = now - self._retitled_at.get(event.pane, 0) < RECHECK_SECONDS
            self._throttle.request(RECHECK_SECONDS if is_series else SAVE_SECONDS)
            self._retitled_at[event.pane] = now

    def _lost_pane(self, event: Event) -> None:
        if event.pane is not None:
            self._lost(event.pane)

    def _lost_agent(self, event: Event) -> None:
        if event.pane is not None and not event.pane.tracking.awaited:
            self._lost(event.pane)

    def _lost(self, pane: Pane) -> bool:
        """What went by itself may be the start of a shutdown, so the time before it is saved."""
        was_holding = self._shutdown.hold_seconds > 0
        by_itself = self._shutdown.note(pane)
        if by_itself and not was_holding and not self._is_over:
            self._submit(partial(self._write, self._contents.begin()))
        return by_itself

    def _save(self) -> None:
        if (seconds := self._shutdown.hold_seconds) > 0:
            self._throttle.request(seconds)
        elif not self._is_over:
            self._submit(self._current_work())

    async def save_now(self) -> None:
        """Raises OSError."""
        await self._loop.run_in_executor(self._disk, self._current_work())

    def _current_work(self) -> Callable[[], None]:
        return partial(self._write, self._contents.begin()) if self._world.sessions else self._close

    def _submit(self, work: Callable[[], None]) -> None:
        self._upkeep.look_soon()
        self._loop.run_in_executor(self._disk, work).add_done_callback(self._report)

    def _report(self, outcome: asyncio.Future[None]) -> None:
        error = outcome.exception()
        if error is not None and not self._has_failed:
            log.error("cannot save a snapshot: %r", error)
            self._notices.tell(f"herdrmux cannot save its sessions: {error}")
        self._has_failed = error is not None
        if self._has_failed:
            self._throttle.request(RECHECK_SECONDS)

    def _write(self, draft: SnapshotDraft) -> None:
        data = write_snapshot(self._contents.complete(draft))
        life = life_of(self._world)
        if data != self._written or not snapshot_files.open_files(self._folder, life):
            snapshot_files.save(self._folder, life, data, HEAD, self._world.clock(), draft.blocks)
            self._written = data

    def _close(self) -> None:
        snapshot_files.close(self._folder, life_of(self._world), HEAD)
        self._written = b""

    def wait_for_disk(self) -> None:
        """Two servers of one life must not write at once."""
        self._disk.submit(lambda: None).result(_LAST_SAVE_SECONDS)

    def save_before_stop(self) -> None:
        """Waits for the disk. Raises OSError."""
        if self._world.sessions:
            saving = self._disk.submit(self._current_work())
            if not wait([saving], _LAST_SAVE_SECONDS).done:
                raise TimeoutError("the disk does not answer")
            saving.result()

    def finish(self, ending: StopKind) -> None:
        """Waits for the disk: the next server must find the outcome as soon as it can start."""
        self._is_over, steps = True, []
        is_holding = self._shutdown.hold_seconds > 0
        if self._world.sessions and not (is_holding and ending is StopKind.SIGNAL):
            steps.append(self._current_work())
        is_shutdown = is_holding and self._shutdown.look_like_shutdown
        if ending is StopKind.KILL or (ending is StopKind.SPENT and not is_shutdown):
            steps.append(self._close)
        for step in [*steps, lambda: None]:
            try:
                self._disk.submit(step).result(_LAST_SAVE_SECONDS)
            except OSError as error:
                log.error("cannot save the last snapshot: %r", error)
        self._upkeep.end()
