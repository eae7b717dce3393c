"""The job behind `pipe-pane`."""

import asyncio
import logging
from asyncio.subprocess import DEVNULL, PIPE, Process
from contextlib import suppress

from herdrmux.commands.ports import JobRunner
from herdrmux.model.events import Event
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.world import World

# A job that falls this far behind loses its pipe, so that it cannot fill the server's memory.
MOST_UNREAD = 64 << 20
_MOST_UNTYPED = 1 << 16
_CATCH_UP_SECONDS = 0.05

log = logging.getLogger(__name__)


def close_pipe(world: World, pane: Pane) -> None:
    if pane.piped:
        pane.piped = False
        world.publish("pane-unpiped", pane=pane)


class PanePipe:
    """Takes note of the pane's output from the moment it is made, before its job has started."""

    def __init__(self, world: World, pane: Pane, to_job: bool, from_job: bool) -> None:
        self._world, self._pane, self._to_job, self._from_job = world, pane, to_job, from_job
        self._unsent, self._news, self._is_open = bytearray(), asyncio.Event(), True
        pane.piped = True
        world.events.subscribe(self._ended, "pane-closed", "pane-unpiped")
        if to_job:
            world.events.subscribe(self._printed, "pane-output")

    async def run(self, jobs: JobRunner, command: str, session: Session, directory: str) -> None:
        try:
            stdin = PIPE if self._to_job else DEVNULL
            async with jobs.started(command, session, directory, stdin) as job:
                await asyncio.gather(self._feed(job), self._follow(job))
        finally:
            self._close()

    def _close(self) -> None:
        if self._is_open:
            close_pipe(self._world, self._pane)

    def _ended(self, event: Event) -> None:
        if event.pane is self._pane:
            self._is_open = False
            self._world.events.unsubscribe(self._ended)
            self._world.events.unsubscribe(self._printed)
            self._news.set()

    def _printed(self, event: Event) -> None:
        if event.pane is self._pane:
            self._unsent += event.data
            self._news.set()
            if len(self._unsent) > MOST_UNREAD:
                log.warning("closed the pipe of pane %%%d, which was not read", self._pane.id)
                self._close()

    async def _feed(self, job: Process) -> None:
        if job.stdin is None:
            return
        with suppress(ConnectionError):
            while self._is_open or self._unsent:
                if not self._unsent:
                    self._news.clear()
                    await self._news.wait()
                data, self._unsent = self._unsent, bytearray()
                job.stdin.write(data)
                await job.stdin.drain()
        job.stdin.close()

    async def _listen(self, job: Process) -> None:
        while job.stdout is not None and (data := await job.stdout.read(1 << 16)):
            if self._from_job and not self._is_open:  # nobody reads what it prints any more
                with suppress(ProcessLookupError):
                    job.terminate()
                return
            if self._from_job:
                self._pane.write(data.decode(errors="surrogateescape"))
                while self._is_open and self._is_behind():
                    await asyncio.sleep(_CATCH_UP_SECONDS)

    def _is_behind(self) -> bool:
        return self._pane.process is not None and self._pane.process.backlog > _MOST_UNTYPED

    async def _follow(self, job: Process) -> None:
        await self._listen(job)
        await job.wait()
        self._close()
