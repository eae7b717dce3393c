"""The `history-file`: read when the config has loaded, and written whenever the history changes."""

import asyncio
import logging
from pathlib import Path

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.prompt_history import history_file_text, read_history
from herdrmux.model.world import World
from herdrmux.system.paths import home_of

log = logging.getLogger(__name__)


def _path(world: World) -> Path | None:
    """As in tmux, a relative path names no file."""
    name = world.server_options.text("history-file")
    if name.startswith("~/"):
        name = (world.environment.value("HOME") or home_of("") or "") + name[1:]
    return Path(name) if name.startswith("/") else None


async def load_prompt_history(world: World) -> None:
    if path := _path(world):
        try:
            text = await asyncio.to_thread(path.read_text, "utf-8-sig", "surrogateescape")
        except OSError as error:
            log.info("no prompt history was read: %s", error)
        else:
            read_history(world, text)


class PromptHistoryFile:
    def __init__(self, world: World) -> None:
        self._world = world
        self._is_stale = False
        self._saving: asyncio.Task[None] | None = None
        world.events.subscribe(self._changed, EventName.PROMPT_HISTORY_CHANGED)

    def _changed(self, event: Event) -> None:
        self._is_stale = True
        if self._saving is None or self._saving.done():
            self._saving = asyncio.create_task(self._save())

    async def _save(self) -> None:
        while self._is_stale and (path := _path(self._world)):
            self._is_stale, text = False, history_file_text(self._world)
            try:
                await asyncio.to_thread(path.write_text, text, "utf-8", "surrogateescape")
            except OSError as error:
                log.warning("cannot save the prompt history: %s", error)
