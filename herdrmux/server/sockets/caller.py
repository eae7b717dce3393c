"""One connection in tmux's protocol: a caller says who it is, and has one command line run."""

from __future__ import annotations

import asyncio
import logging
import os
import shlex
import socket
import sys
from dataclasses import dataclass, field
from typing import NamedTuple

from herdrmux.commands.running.queue import CommandQueue
from herdrmux.commands.running.runner import Runner
from herdrmux.errors import UserError
from herdrmux.language.syntax import CommandList
from herdrmux.model.client import Client
from herdrmux.model.operations.access import REFUSAL, is_admitted, is_onlooker
from herdrmux.model.operations.clients import close_client
from herdrmux.model.saving.details import Data, Details
from herdrmux.model.world import World
from herdrmux.server.attached.displays import Displays
from herdrmux.server.attached.remote_attach import CommandsFor
from herdrmux.server.control.connection import ControlConnection, SavedControl
from herdrmux.server.sockets.caller_files import CallerFiles
from herdrmux.stored import stored
from herdrmux.system.loop.channel import Channel, OpenChannel, peer_process, peer_user
from herdrmux.system.own_process.environment import ISOLATION
from herdrmux.system.tty import get_size
from herdrmux.system.users import user_name
from herdrmux.wire import tmux_protocol as protocol
from herdrmux.wire.tmux_protocol import ProtocolError, message, pack_ints, unpack_int

_MOST_VARIABLES = 10_000

log = logging.getLogger(__name__)


@dataclass
class CallerContext:
    """What every caller needs, and who is there now."""

    world: World
    runner: Runner
    displays: Displays
    commands_for: CommandsFor
    callers: list[Caller] = field(default_factory=list)


@stored("channel client flag_bits commands control")
class SavedCaller(NamedTuple):
    channel: OpenChannel
    client: Data
    flag_bits: int
    commands: CommandList | None  # those still to run; None if it has been dismissed
    control: SavedControl | None


class Caller:
    """The client's `Connection` until a `Display` or a `ControlConnection` takes over."""

    def __init__(self, connection: socket.socket, context: CallerContext) -> None:
        self._context, self._displays = context, context.displays
        self._runner, self._world = context.runner, context.world
        self._commands = CommandList()
        context.callers.append(self)
        self._reader, self._queue = protocol.MessageReader(), CommandQueue()
        now = self._world.clock()
        uid, self._process = peer_user(connection), peer_process(connection)
        self.client = Client(self, now, now, uid=uid, user=user_name(uid))
        self._world.clients.append(self.client)
        self._channel = Channel(connection, self._receive, self._closed)
        self._files = CallerFiles(self._channel.writer.write)
        self._commanded = self._dismissed = False
        self._flag_bits = 0
        self._streams: dict[int, int] = {}  # the descriptors that it passed, by message kind
        self._control: ControlConnection | None = None
        self.write, self.write_error = self._files.write_output, self._files.write_error
        self.read_file, self.write_file = self._files.read, self._files.write
        if is_onlooker(self._world, self.client):
            self.client.flags.add("read-only")

    @property
    def is_served(self) -> bool:
        """False once it has become an attached client."""
        return not self.client.closed and self.client.connection in (self, self._control)

    @property
    def is_at_rest(self) -> bool:
        """Whether another server could take it up as it is."""
        if self._control is not None and not self._dismissed:
            return self._queue.is_idle and self._control.is_idle
        return self._dismissed or any(each is self.client.waits_in for each in self._commands)

    def export(self, details: Details) -> SavedCaller:
        """If it is not at rest, it is the one that asked for the handoff."""
        self._files.flush()
        names = [each.signature.name for each in self._commands]
        if self.client.waits_in is not None:
            start = [each is self.client.waits_in for each in self._commands].index(True)
        else:
            start = names.index("upgrade-server") + 1 if "upgrade-server" in names else len(names)
        return SavedCaller(
            self._channel.export(bytes(self._reader.unread)),
            details.save_client(self.client),
            self._flag_bits,
            None if self._dismissed else CommandList(self._commands[start:]),
            self._control.export() if self._control and not self._dismissed else None,
        )

    def resume(self, saved: SavedCaller, details: Details) -> None:
        details.load_client(self.client, saved.client)
        self._channel.writer.write_later(saved.channel.unsent)
        self._reader.feed(saved.channel.unread)
        self._commanded, self._flag_bits = True, saved.flag_bits
        if saved.control is not None:
            self._open_control(saved.control.streams, saved.control)
        if (commands := saved.commands) is None:
            self._dismissed = True
        else:
            self._queue.add(lambda: self._run(commands))

    def turn_away(self, reason: str) -> None:
        self._exit(reason)

    def _receive(self, data: bytes) -> None:
        self._reader.feed(data)
        if not is_admitted(self._world, self.client.uid):
            self._exit(REFUSAL)
            self._channel.close()
        try:
            while not self._channel.closed and (received := self._reader.next()):
                kind, version, body = received
                if version != protocol.VERSION:
                    self._send(protocol.MSG_VERSION)
                    self._channel.close()
                elif kind == protocol.SWITCH_TO_SCREEN and not self._commanded:
                    self._context.callers.remove(self)
                    self._displays.greet(self._channel, bytes(self._reader.unread), self.client.uid)
                    close_client(self._world, self.client)
                    return
                else:
                    self._handle(kind, body)
        except ProtocolError as error:
            log.warning("dropped a caller: %s", error)
            self._channel.close()

    def _handle(self, kind: int, body: bytes) -> None:
        if kind == protocol.EXITING:
            self._send(protocol.EXITED)
        elif self._commanded:
            self._files.handle(kind, body)
        elif kind == protocol.COMMAND:
            self._commanded = True
            words = [
                os.fsdecode(word) for word in body[4:].split(b"\0")[: max(unpack_int(body), 0)]
            ]
            if self._channel.has_lost_descriptors:
                if "control-mode" in self.client.flags:
                    self._exit("the server has too many open files")
                    return
                # A client reports its own size, so it can attach all the same.
                self.client.has_terminal = bool(self.client.terminal.tty)
            self._start_control()
            self._queue.add(lambda: self._run(words))
        elif kind == protocol.SHELL:
            shell = self._world.session_options.text("default-shell")
            self._send(protocol.SHELL, os.fsencode(shell) + b"\0")
        else:
            self._identify(kind, body)

    def _identify(self, kind: int, body: bytes) -> None:
        client, text = self.client, os.fsdecode(body.partition(b"\0")[0])
        if kind == protocol.IDENTIFY_ENVIRON and len(client.environment) < _MOST_VARIABLES:
            name, _, value = text.partition("=")
            client.environment[name] = value
        elif kind in (protocol.IDENTIFY_FLAGS, protocol.IDENTIFY_LONG_FLAGS):
            self._flag_bits = bits = self._flag_bits | int.from_bytes(body[:8], sys.byteorder)
            names = {protocol.FLAG_UTF8: "UTF-8", protocol.FLAG_CONTROL: "control-mode"}
            client.flags |= {name for bit, name in names.items() if bits & bit}
        elif kind == protocol.IDENTIFY_FEATURES:
            bits = unpack_int(body)
            client.terminal.features |= {
                name for bit, name in enumerate(protocol.FEATURES) if bits >> bit & 1
            }
        elif kind == protocol.IDENTIFY_TERM:
            client.terminal.name = text
        elif kind == protocol.IDENTIFY_TTY:
            client.terminal.tty = text
        elif kind == protocol.IDENTIFY_CWD:
            client.directory = text
        elif kind == protocol.IDENTIFY_PID:
            client.pid = unpack_int(body)
        elif (
            kind in (protocol.IDENTIFY_STDIN, protocol.IDENTIFY_STDOUT)
            and self._channel.descriptors
        ):
            self._take_stream(self._channel.descriptors.pop(0), kind)

    def _take_stream(self, descriptor: int, kind: int) -> None:
        if "control-mode" in self.client.flags and kind not in self._streams:
            self._streams[kind] = descriptor
            return
        try:
            if kind == protocol.IDENTIFY_STDIN and os.isatty(descriptor):
                terminal, self.client.has_terminal = self.client.terminal, True
                terminal.width, terminal.height, terminal.cell_width, terminal.cell_height = (
                    get_size(descriptor)
                )
        finally:
            os.close(descriptor)  # or `$(herdrmux ...)` would never end

    def _start_control(self) -> None:
        if "control-mode" not in self.client.flags:
            return
        if len(self._streams) < 2:
            raise ProtocolError("a control client passed no standard input and output")
        stdin, stdout = map(self._streams.pop, (protocol.IDENTIFY_STDIN, protocol.IDENTIFY_STDOUT))
        if self._flag_bits & protocol.FLAG_CONTROL_CONTROL:  # one terminal serves both ways
            os.close(stdout)
            stdout = stdin
        self._open_control((stdin, stdout))

    def _open_control(self, streams: tuple[int, int], saved: SavedControl | None = None) -> None:
        self.client.connection = self._control = ControlConnection(
            self._world,
            self.client,
            self._runner,
            self._queue,
            self._files,
            streams,
            self._exit,
            saved,
        )
        self._displays.take_keys(self.client, self._queue)

    async def _run(self, asked: list[str] | CommandList) -> None:
        origin = self._runner.origin_of(self.client)
        try:
            self._commands = (
                asked
                if isinstance(asked, CommandList)
                else await self._context.commands_for(asked, self.client)
            )
            await self._runner.run(self._commands, origin)
        except UserError as error:
            origin.output.error(str(error))
        if self.client.connection is self:
            self._exit()
        elif self._control is not None and self.client.session is None:
            self._control.leave("exited")
        elif self._control is not None:
            self._control.start_reading()

    def _exit(self, reason: str = "") -> None:
        if not self._dismissed:
            self._dismissed = True
            self._files.flush()
            if "wait-exit" in self.client.flags:
                bits = self._flag_bits | protocol.FLAG_WAIT_EXIT
                self._send(protocol.FLAGS, bits.to_bytes(8, sys.byteorder))
            status = pack_ints(1 if reason else self.client.exit_status)
            self._send(protocol.EXIT, status + (f"{reason}\0".encode() if reason else b""))

    def _send(self, kind: int, body: bytes = b"") -> None:
        self._channel.writer.write(message(kind, body))

    def _closed(self) -> None:
        self._context.callers.remove(self)
        self._files.close()
        while self._streams:
            os.close(self._streams.popitem()[1])
        if self._control is not None:
            self._control.close()
        if self.client.connection in (self, self._control):
            close_client(self._world, self.client)

    def take_terminal(self) -> None:
        """Have the caller become our client. A stock tmux binary does that too."""
        token = self._displays.expect(self.client, self._queue)
        self._displays.watch_arrival(token, self._process)
        command = [
            sys.executable,
            ISOLATION,
            "-m",
            "herdrmux.client",
            self._world.facts.socket_path,
            token,
        ]
        self._files.flush()
        self._send(protocol.READY)
        self._send(protocol.EXEC, os.fsencode(f"exec {shlex.join(command)}\0/bin/sh\0"))

    def leave(self, reason: str, hang_up_parent: bool = False, run: str | None = None) -> None:
        asyncio.get_running_loop().call_soon(self._exit, REFUSAL * (reason == REFUSAL))

    def suspend(self) -> None:
        """It has no terminal to give up."""

    def lock(self, command: str) -> None:
        """It has no terminal to lock."""

    def send_to_terminal(self, sequence: str) -> None:
        """It has no terminal."""
