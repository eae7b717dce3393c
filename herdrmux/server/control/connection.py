"""One control client, served through the standard input and output that it passed."""

import asyncio
import os
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import NamedTuple

from herdrmux.commands.running.origin import Origin
from herdrmux.commands.running.queue import CommandQueue
from herdrmux.commands.running.runner import TURN_SECONDS, Runner
from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.clients.control import ControlState
from herdrmux.model.operations.access import is_onlooker
from herdrmux.model.operations.clients import release_client
from herdrmux.model.world import World
from herdrmux.server.control.blocks import Blocks, ControlOutput
from herdrmux.server.control.notifier import ControlNotifier
from herdrmux.server.control.outbox import Outbox
from herdrmux.server.sockets.caller_files import CallerFiles
from herdrmux.stored import stored
from herdrmux.system.connections.descriptors import is_always_ready
from herdrmux.system.loop.channel import Descriptor
from herdrmux.wire.control_protocol import OPENING, LineReader
from herdrmux.wire.tmux_protocol import ProtocolError

# How long a client that is leaving has to read what is left for it.
_PARTING_SECONDS = 10.0


@stored("streams were_blocking unread unsent")
class SavedControl(NamedTuple):
    streams: tuple[Descriptor, Descriptor]
    were_blocking: dict[Descriptor, bool]
    unread: bytes
    unsent: bytes


class ControlConnection:
    """It owns the descriptors. `dismiss` tells the client's process to exit, and why."""

    def __init__(
        self,
        world: World,
        client: Client,
        runner: Runner,
        queue: CommandQueue,
        files: CallerFiles,
        descriptors: tuple[int, int],
        dismiss: Callable[[str], None],
        saved: SavedControl | None = None,
    ) -> None:
        self.client, self._runner, self._world = client, runner, world
        self._queue, self._dismiss = queue, dismiss
        self._input, output = self._streams = descriptors
        self._were_blocking = {each: os.get_blocking(each) for each in descriptors}
        for descriptor in descriptors:
            os.set_blocking(descriptor, False)
        self._loop, self._lines = asyncio.get_running_loop(), LineReader()
        self._reading = self._leaving = False
        client.control = state = client.control or ControlState()
        self.outbox = Outbox(
            self._world, client, state, output, partial(self._exit, "too far behind")
        )
        if saved is not None:
            self._were_blocking.update(saved.were_blocking.items())
            self._lines.feed(saved.unread)
            self.outbox.continue_with(saved.unsent)
        elif self._input == output:  # -CC
            self.outbox.add_text(OPENING)
        self._blocks = Blocks(world, runner, self._send_text)
        self._notifier = ControlNotifier(client, state, runner, self._blocks, self.outbox)
        runner.control_outputs[client] = ControlOutput(client, self._blocks, was_typed=False)
        self.write = self.write_error = self._blocks.write
        self.read_file, self.write_file = files.read, files.write

    @property
    def is_idle(self) -> bool:
        return not self._leaving and self._notifier.is_idle

    def export(self) -> SavedControl:
        streams = Descriptor(self._streams[0]), Descriptor(self._streams[1])
        were_blocking = {Descriptor(each): was for each, was in self._were_blocking.items()}
        return SavedControl(streams, were_blocking, self._lines.unread, self.outbox.unsent)

    def _send_text(self, text: str) -> None:
        self.outbox.add_text(text)
        self._notifier.resume()

    def start_reading(self) -> None:
        """Once the command line's own commands have run."""
        self._reading = not self._leaving
        if self._reading and is_always_ready(self._input):
            self._read_to_end()
        elif self._reading:
            self._loop.add_reader(self._input, self._read)

    def _read_to_end(self) -> None:
        if self._reading:
            self._read()
            self._loop.call_soon(self._read_to_end)

    def _read(self) -> None:
        try:
            data = os.read(self._input, 1 << 16)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        try:
            lines = self._lines.feed(data) if data else [""]
        except ProtocolError as error:
            self._exit(str(error))
            return
        if "" in lines:
            self._stop_reading()
        self._queue.add(partial(self._run_lines, lines))

    def _stop_reading(self) -> None:
        if self._reading:
            self._reading = False
            self._loop.remove_reader(self._input)

    async def _run_lines(self, lines: list[str]) -> None:
        turn_ends = self._loop.time() + TURN_SECONDS
        for line in lines:
            if not line:
                self.leave("detached")
            if self._leaving:
                return
            await self._run_line(line)
            if self._loop.time() > turn_ends:
                await self._runner.give_turn()
                turn_ends = self._loop.time() + TURN_SECONDS

    async def _run_line(self, line: str) -> None:
        try:
            commands = self._runner.parse(line, assigns=not is_onlooker(self._world, self.client))
        except UserError as error:
            with self._blocks.block(was_typed=True):
                self._blocks.write(f"parse error: {error}\n", is_error=True)
        else:
            output = ControlOutput(self.client, self._blocks, was_typed=True)
            await self._runner.run(commands, Origin(self.client, output))

    def leave(self, reason: str, hang_up_parent: bool = False, run: str | None = None) -> None:
        """tmux gives a control client no reason, and lets it neither hang up nor run anything."""
        if not self._leaving:
            self._leaving = True
            self._stop_reading()
            self._loop.call_soon(self._exit_when_read)

    def _exit_when_read(self) -> None:
        self._notifier.close()
        release_client(self._world, self.client)
        self._loop.call_later(_PARTING_SECONDS, self._exit, "")
        self.outbox.when_empty(partial(self._exit, ""))

    def _exit(self, reason: str) -> None:
        self.close()
        release_client(self._world, self.client)
        self._dismiss(reason)

    def close(self) -> None:
        self._leaving = True
        self._stop_reading()
        self._queue.abandon()
        self._runner.control_outputs.pop(self.client, None)
        self.outbox.close()
        self._notifier.close()
        for descriptor, was_blocking in self._were_blocking.items():
            with suppress(OSError):
                os.set_blocking(descriptor, was_blocking)
            os.close(descriptor)
        self._were_blocking.clear()

    def take_terminal(self) -> None:
        """It draws for itself."""

    def suspend(self) -> None:
        """It has no terminal to give up."""

    def lock(self, command: str) -> None:
        """It has no terminal to lock."""

    def send_to_terminal(self, sequence: str) -> None:
        """It finds bells and the like in %output."""
