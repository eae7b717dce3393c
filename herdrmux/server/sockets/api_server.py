"""The API socket: one JSON line in, one out, and then events if the method streams."""

import asyncio
import os
import socket
from collections import deque
from contextlib import ExitStack, suppress
from typing import Any

from herdrmux.api.context import HungUp
from herdrmux.api.protocol.dispatch import Dispatcher, encode, failure
from herdrmux.api.protocol.shapes import Json
from herdrmux.system.loop.channel import peer_process, peer_user

MAX_REQUEST_BYTES = 1 << 20
REQUEST_SECONDS = 5.0
REPLY_SECONDS = 5.0
# What a subscriber may leave unread, beyond what the socket holds.
MAX_UNREAD_EVENTS = 512
MAX_UNREAD_BYTES = 8 << 20
# How long one that is cut off has to read up to its `events_lost`.
CUT_OFF_SECONDS = 300.0


class ApiServer:
    def __init__(self, dispatcher: Dispatcher) -> None:
        self._dispatcher = dispatcher
        self._peers: dict[asyncio.Task[None] | None, _Peer | None] = {}

    def admit(self, connection: socket.socket) -> None:
        if peer_user(connection) not in (0, os.getuid()):
            connection.close()
            return
        task = asyncio.create_task(self._serve(connection))
        self._peers[task] = None
        task.add_done_callback(self._peers.pop)

    def is_busy(self) -> bool:
        """Whether a handoff would cut a request short. A wait can be asked again."""
        return not all(peer and peer.is_waiting for peer in self._peers.values())

    def take_leave(self) -> None:
        for peer in filter(None, self._peers.values()):
            message = "the server was upgraded meanwhile; send the request again"
            peer.say_last(failure(peer.request_id, "server_unavailable", message))

    async def _serve(self, connection: socket.socket) -> None:
        reader, writer = await asyncio.open_unix_connection(
            sock=connection, limit=MAX_REQUEST_BYTES
        )
        try:
            if line := await _read_request(reader):
                peer = self._peers[asyncio.current_task()] = _Peer(reader, writer)
                await peer.converse(line, self._dispatcher)
        finally:
            writer.transport.abort()


async def _read_request(reader: asyncio.StreamReader) -> str:
    """Empty if it deserves no answer."""
    with suppress(OSError, EOFError, UnicodeError, asyncio.LimitOverrunError):
        async with asyncio.timeout(REQUEST_SECONDS):
            return (await reader.readuntil()).decode().strip()
    return ""


class _Peer:
    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        self._writer, self._transport = writer, writer.transport
        self._transport.set_write_buffer_limits(0)
        self.gone: asyncio.Future[Any] = asyncio.create_task(_next_byte(reader))
        self.cleanup = ExitStack()
        self.request_id, self.is_waiting = "", False
        self.process_id = peer_process(writer.get_extra_info("socket"))
        self._early: list[Json] | None = []  # pushed before the reply
        self._unread: deque[int] = deque()  # where each event ends, as a count of bytes written
        self._written = 0
        self._lost: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    async def converse(self, line: str, dispatcher: Dispatcher) -> None:
        try:
            with self.cleanup:
                reply, streams = await dispatcher.answer(line, self)
                self._writer.write(encode(reply))
                if streams:
                    await self._stream()
            if self._lost.done():
                message = "events came faster than they were read; subscribe again"
                self._writer.write(encode(failure(reply["id"], "events_lost", message)))
            async with asyncio.timeout(CUT_OFF_SECONDS if self._lost.done() else REPLY_SECONDS):
                await self._writer.drain()
        except (HungUp, OSError):
            pass
        finally:
            self.gone.cancel()

    def say_last(self, message: Json) -> None:
        if not self._transport.is_closing():
            self._writer.write(encode(message))
            self._transport.close()

    async def _stream(self) -> None:
        self.is_waiting = True
        early, self._early = self._early or [], None
        for message in early:
            self.push(message)
        await asyncio.wait((self.gone, self._lost), return_when=asyncio.FIRST_COMPLETED)

    def push(self, message: Json) -> None:
        if self._early is not None:
            self._early.append(message)
            return
        if self._lost.done() or self._transport.is_closing():
            return
        waiting = self._transport.get_write_buffer_size()
        while self._unread and self._unread[0] <= self._written - waiting:
            self._unread.popleft()
        if len(self._unread) >= MAX_UNREAD_EVENTS or waiting > MAX_UNREAD_BYTES:
            self._lost.set_result(None)
            return
        self._writer.write(data := encode(message))
        self._written += len(data)
        self._unread.append(self._written)


async def _next_byte(reader: asyncio.StreamReader) -> None:
    with suppress(OSError):
        await reader.read(1)
