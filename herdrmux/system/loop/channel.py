"""Descriptors on the event loop that never block it."""

import array
import asyncio
import os
import socket
import struct
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import NamedTuple, Self

from herdrmux.stored import stored

MOST_DESCRIPTORS = 64
_ANCILLARY_SIZE = socket.CMSG_SPACE(4 * MOST_DESCRIPTORS)
_TRUNCATED = int(socket.MSG_CTRUNC)  # as a flag, it would cost a call on every read
_RETRY_SECONDS = 0.005
_LOCAL_PEERPID = 2  # macOS's; `socket` has no name for it


class Descriptor(int):
    """An open file. A handoff passes the file itself, not this number."""


@stored("descriptor unread unsent")
class OpenChannel(NamedTuple):
    """A connection as another process can take it up."""

    descriptor: Descriptor
    unread: bytes = b""  # the start of a message
    unsent: bytes = b""


class Writer:
    """What the other side is not ready for is kept, and sent when it is."""

    def __init__(self, descriptor: int, on_drained: Callable[[], None] | None = None) -> None:
        self._descriptor, self.on_drained = descriptor, on_drained
        self._loop = asyncio.get_running_loop()
        self._open, self._is_waiting = True, False
        self.backlog = bytearray()

    def write(self, data: bytes) -> None:
        if not self._open:
            return
        if self._is_waiting:
            self.backlog += data
        elif rest := data[self._send(data) :]:
            self.write_later(rest)

    def write_later(self, data: bytes) -> None:
        """Neither this nor what follows it leaves before the next turn of the loop."""
        if not self._is_waiting:
            self._wait()
        self._is_waiting = True
        self.backlog += data

    def stop(self) -> None:
        if self._is_waiting:
            self._loop.remove_writer(self._descriptor)
        self._open, self._is_waiting, self.backlog = False, False, bytearray()

    def _wait(self) -> None:
        try:
            self._loop.add_writer(self._descriptor, self._continue)
        except OSError:  # the system cannot watch a file or a device
            self._loop.call_later(_RETRY_SECONDS, self._try_again)

    def _try_again(self) -> None:
        if self._is_waiting:
            self._continue()
        if self._is_waiting:
            self._wait()

    def _send(self, data: bytes | bytearray) -> int:
        try:
            return os.write(self._descriptor, data)
        except BlockingIOError:
            return 0
        except OSError:  # the reader is gone, which the reading side will notice
            return len(data)

    def _continue(self) -> None:
        del self.backlog[: self._send(self.backlog)]
        if not self.backlog:
            self._loop.remove_writer(self._descriptor)
            self._is_waiting = False
            if self.on_drained is not None:
                self.on_drained()


class Channel:
    """A Unix stream socket. Descriptors that arrive wait in `descriptors`, in order."""

    def __init__(
        self,
        connection: socket.socket,
        on_data: Callable[[bytes], None],
        on_close: Callable[[], None],
    ) -> None:
        connection.setblocking(False)
        self._socket, self._loop = connection, asyncio.get_running_loop()
        self.on_data, self.on_close = on_data, on_close
        self.writer = Writer(connection.fileno())
        self.descriptors: list[int] = []
        self.closed = False
        self.has_lost_descriptors = False  # this process had no room for them
        self._loop.add_reader(connection.fileno(), self._read)

    @classmethod
    def reopened(
        cls,
        saved: OpenChannel,
        on_data: Callable[[bytes], None] = lambda data: None,
        on_close: Callable[[], None] = lambda: None,
    ) -> Self:
        """It sends nothing yet: until a handoff is committed, the old server may go on."""
        channel = cls(socket.socket(fileno=saved.descriptor), on_data, on_close)
        channel.writer.write_later(saved.unsent)
        return channel

    def export(self, unread: bytes = b"") -> OpenChannel:
        return OpenChannel(Descriptor(self._socket.fileno()), unread, bytes(self.writer.backlog))

    def send_with(self, data: bytes, descriptor: int) -> bool:
        """False, with nothing sent, if it would have to wait."""
        if self.writer.backlog:
            return False
        try:
            sent = socket.send_fds(self._socket, [data], [descriptor])
        except OSError:
            return False
        self.writer.write(data[sent:])
        return True

    def hold(self, held: bool) -> None:
        """Stop reading, or go on."""
        if held and not self.closed:
            self._loop.remove_reader(self._socket.fileno())
        elif not self.closed:
            self._loop.add_reader(self._socket.fileno(), self._read)

    def flush(self, seconds: float) -> None:
        """Blocks. For a process that is about to end."""
        if not self.closed and self.writer.backlog:
            with suppress(OSError):
                self._socket.settimeout(seconds)
                self._socket.sendall(self.writer.backlog)

    def close(self) -> None:
        if not self.closed:
            self.closed = True
            self._loop.remove_reader(self._socket.fileno())
            self.writer.stop()
            self._socket.close()
            while self.descriptors:
                os.close(self.descriptors.pop())
            self.on_close()

    def _read(self) -> None:
        try:
            data, ancillary, flags, _ = self._socket.recvmsg(1 << 16, _ANCILLARY_SIZE)
        except BlockingIOError:
            return
        except OSError:
            data, ancillary, flags = b"", [], 0
        if flags & _TRUNCATED:
            self.has_lost_descriptors = True
        for _, _, packed in ancillary:
            for descriptor in array.array("i", packed):
                os.set_inheritable(descriptor, False)
                self.descriptors.append(descriptor)
        if data and len(self.descriptors) <= MOST_DESCRIPTORS:
            self.on_data(data)
        else:
            self.close()


def peer_user(connection: socket.socket) -> int:
    """The user id of the process at the other end."""
    if sys.platform == "linux":
        credentials = connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED, 12)
        return int(struct.unpack("iII", credentials)[1])
    return int(struct.unpack_from("II", connection.getsockopt(0, socket.LOCAL_PEERCRED, 76))[1])


def peer_process(connection: socket.socket) -> int:
    """The id of the process at the other end; 0 if it is one that we cannot see."""
    try:
        if sys.platform == "linux":
            return connection.getsockopt(socket.SOL_SOCKET, socket.SO_PEERCRED)
        return connection.getsockopt(0, _LOCAL_PEERPID)
    except OSError:
        return 0
