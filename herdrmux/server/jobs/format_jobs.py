"""`#(command)` in formats: expansion reads the latest line, and never waits."""

import asyncio
from dataclasses import dataclass

from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.world import World
from herdrmux.server.jobs.shell_jobs import Jobs

_RERUN_SECONDS = 1.0
_FORGET_SECONDS = 3600.0
_LONGEST_LINE = 1 << 16


@dataclass
class _Job:
    command: str = ""
    started: float = 0
    line: str | None = None
    task: asyncio.Task[None] | None = None


class FormatJobs:
    def __init__(self, world: World, jobs: Jobs) -> None:
        self._world, self._jobs = world, jobs
        self._known: dict[tuple[Client | None, int, str], _Job] = {}
        world.events.subscribe(self._forget, EventName.CLIENT_CLOSED)

    def read(self, context: FormatContext, template: str, command: str) -> str:
        client, now = context.client, self._world.clock()
        job = self._known.setdefault(
            (client, context.pane.id if context.pane else -1, template), _Job()
        )
        running = job.task is not None and not job.task.done()
        if command != job.command or (not running and now - job.started >= _RERUN_SECONDS):
            if job.task is not None:
                job.task.cancel()
            job.command, job.started = command, now
            job.task = asyncio.create_task(self._run(job, context))
        elif job.line is None and now - job.started > _RERUN_SECONDS:
            return f"<'{template}' not ready>"
        return job.line or ""

    async def _run(self, job: _Job, context: FormatContext) -> None:
        directory, unfinished, printed = (
            context.session.directory if context.session else "",
            b"",
            False,
        )
        try:
            async with self._jobs.started(job.command, None, directory) as process:
                while process.stdout is not None and (data := await process.stdout.read(1 << 16)):
                    *lines, unfinished = (unfinished[-_LONGEST_LINE:] + data).split(b"\n")
                    if lines:
                        printed = True
                        self._report(job, lines[-1], context.client)
                await process.wait()
        except UserError:
            unfinished = f"<'{job.command}' didn't start>".encode(errors="surrogateescape")
        if unfinished or not printed:
            self._report(job, unfinished, context.client)

    def _report(self, job: _Job, line: bytes, client: Client | None) -> None:
        text = line.decode(errors="surrogateescape").removesuffix("\r")
        if text != job.line:
            job.line = text
            self._world.publish(EventName.CLIENT_CHANGED, client=client)

    def _forget(self, event: Event) -> None:
        stale = self._world.clock() - _FORGET_SECONDS
        for key, job in list(self._known.items()):
            if job.task is not None and (
                key[0] is event.client or (job.task.done() and job.started < stale)
            ):
                job.task.cancel()
                del self._known[key]
