"""The jobs behind `pipe-pane`. Each is on a socket, which a handoff can pass on."""

import asyncio
import logging
import socket
from asyncio.subprocess import DEVNULL
from typing import NamedTuple

from herdrmux.commands.running.ports import JobRunner, PipeRequest
from herdrmux.errors import UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.stored import stored
from herdrmux.system.loop.channel import Channel, Descriptor, OpenChannel

# A job that falls this far behind loses its pipe, so that it cannot fill the server's memory.
MOST_UNREAD = 64 << 20
_MOST_UNTYPED = 1 << 16
_CATCH_UP_SECONDS = 0.05

log = logging.getLogger(__name__)


@stored("pane channel to_job")
class SavedPipe(NamedTuple):
    pane: Pane
    channel: OpenChannel
    to_job: bool


class _Pipe(NamedTuple):
    channel: Channel
    to_job: bool


class Pipes:
    def __init__(self, world: World, jobs: JobRunner) -> None:
        self._world, self._jobs = world, jobs
        self._pipes: dict[Pane, _Pipe] = {}
        self._running: set[asyncio.Task[None]] = set()

    def open(self, pane: Pane, request: PipeRequest) -> None:
        """The pane's output counts from now, before the job has started."""
        ours, theirs = socket.socketpair()
        self.adopt(SavedPipe(pane, OpenChannel(Descriptor(ours.detach())), request.to_job))
        task = asyncio.create_task(self._run(request, theirs))
        self._running.add(task)
        task.add_done_callback(self._running.discard)

    async def _run(self, request: PipeRequest, theirs: socket.socket) -> None:
        stdin = theirs.fileno() if request.to_job else DEVNULL
        stdout = theirs.fileno() if request.from_job else DEVNULL
        place = request.command, request.session, request.directory
        try:
            async with self._jobs.started(*place, stdin=stdin, stdout=stdout) as job:
                theirs.close()
                await job.wait()
        except UserError as error:
            log.warning("%s", error)
            theirs.close()

    def adopt(self, saved: SavedPipe) -> None:
        pane = saved.pane

        def typed(data: bytes) -> None:
            pane.write(data.decode(errors="surrogateescape"))
            self._pace(pane, channel)

        def ended() -> None:
            if pane in self._pipes and self._pipes[pane].channel is channel:
                self.close(pane)

        channel = Channel.reopened(saved.channel, typed, ended)
        if not self._pipes:
            self._world.events.subscribe(self._notice, EventName.PANE_OUTPUT, EventName.PANE_CLOSED)
        self._pipes[pane], pane.piped = _Pipe(channel, saved.to_job), True

    def export(self) -> list[SavedPipe]:
        return [
            SavedPipe(pane, pipe.channel.export(), pipe.to_job)
            for pane, pipe in self._pipes.items()
        ]

    def close(self, pane: Pane) -> None:
        """The job still gets all that was printed before."""
        if (pipe := self._pipes.pop(pane, None)) is None:
            return
        pane.piped, channel = False, pipe.channel
        if not self._pipes:
            self._world.events.unsubscribe(self._notice)
        channel.on_data, channel.writer.on_drained = lambda data: None, channel.close
        if not 0 < len(channel.writer.backlog) <= MOST_UNREAD:
            channel.close()
        self._world.publish(EventName.PANE_UNPIPED, pane=pane)

    def _pace(self, pane: Pane, channel: Channel) -> None:
        process = None if pane.closed else pane.process
        channel.hold(is_behind := process is not None and process.backlog > _MOST_UNTYPED)
        if is_behind and not channel.closed:
            asyncio.get_running_loop().call_later(_CATCH_UP_SECONDS, self._pace, pane, channel)

    def _notice(self, event: Event) -> None:
        if event.pane is None or (pipe := self._pipes.get(event.pane)) is None:
            return
        if pipe.to_job:
            pipe.channel.writer.write(event.data)
        if is_unread := len(pipe.channel.writer.backlog) > MOST_UNREAD:
            log.warning("closed the pipe of pane %%%d, which was not read", event.pane.id)
        if is_unread or event.name == EventName.PANE_CLOSED:
            self.close(event.pane)
