"""What a server does before its first API request, where no tmux-style caller has come yet."""

import asyncio
import logging

from herdrmux.server.continuity.restore.restoring import Restorer
from herdrmux.server.lifecycle.startup_config import StartupConfig

# The config's own jobs may be among those who wait.
_MOST_WAIT_SECONDS = 3.0

log = logging.getLogger(__name__)


class HeadlessStart:
    def __init__(self, config: StartupConfig, restorer: Restorer) -> None:
        self._config, self._restorer = config, restorer
        self._task: asyncio.Task[None] | None = None

    def begin(self, restores: bool) -> asyncio.Task[None]:
        self._task = self._task or asyncio.create_task(self._open(restores))
        return self._task

    async def wait(self) -> None:
        if not (task := self.begin(restores=False)).done():
            await asyncio.wait([task], timeout=_MOST_WAIT_SECONDS)

    async def _open(self, restores: bool) -> None:
        await self._config.load_once(None)
        for notice in await self._restorer.restore_waiting(None) if restores else ():
            log.warning("%s", notice)
