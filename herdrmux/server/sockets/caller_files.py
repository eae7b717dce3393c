"""A caller's output streams, and the files that it opens on the server's behalf."""

import asyncio
import errno
import os
from collections.abc import Callable

from herdrmux.wire import tmux_protocol as protocol
from herdrmux.wire.tmux_protocol import message, pack_ints, stream_messages, unpack_int

MAX_FILE_BYTES = 256 << 20
_OUTPUT, _ERRORS = 1, 2


class CallerFiles:
    def __init__(self, send: Callable[[bytes], None]) -> None:
        self._send = send
        self._opened: set[int] = set()
        self._unsent: list[str] = []
        self._last_stream = _ERRORS
        self._takers: dict[int, Callable[[bytes], bool]] = {}
        self._answers: dict[int, asyncio.Future[int]] = {}  # an errno, or 0
        self._closed = False

    def write_output(self, text: str) -> None:
        """Lines that are printed together travel together."""
        if not self._unsent:
            asyncio.get_running_loop().call_soon(self.flush)
        self._unsent.append(text)

    def write_error(self, text: str) -> None:
        self.flush()
        self._write_standard(_ERRORS, text.encode(errors="surrogateescape"))

    def flush(self) -> None:
        text, self._unsent = "".join(self._unsent), []
        self._write_standard(_OUTPUT, text.encode(errors="surrogateescape"))

    def _write_standard(self, stream: int, data: bytes) -> None:
        if data:
            opening = (
                b""
                if stream in self._opened
                else message(protocol.WRITE_OPEN, pack_ints(stream, stream, 0))
            )
            self._opened.add(stream)
            self._send(opening + stream_messages(protocol.WRITE_DATA, stream, data))

    async def read(self, path: str, take: Callable[[bytes], bool] | None = None) -> bytes:
        stream = self._last_stream = self._last_stream + 1
        received = bytearray()

        def keep(data: bytes) -> bool:
            received.extend(data)
            if len(received) > MAX_FILE_BYTES:
                self._give_up(stream, errno.EFBIG)
            return True

        self._takers[stream] = take or keep
        try:
            await self._ask(
                stream, protocol.READ_OPEN, pack_ints(stream, 0 if path == "-" else -1), path
            )
            return bytes(received)
        finally:
            del self._takers[stream]

    async def write(self, path: str, data: bytes, append: bool) -> None:
        if path == "-":
            self.flush()
            self._write_standard(_OUTPUT, data)
            return
        stream = self._last_stream = self._last_stream + 1
        await self._ask(
            stream,
            protocol.WRITE_OPEN,
            pack_ints(stream, -1, os.O_APPEND if append else os.O_TRUNC),
            path,
        )
        self._send(
            stream_messages(protocol.WRITE_DATA, stream, data)
            + message(protocol.WRITE_CLOSE, pack_ints(stream))
        )

    async def _ask(self, stream: int, kind: int, head: bytes, path: str) -> None:
        body = head + os.fsencode(path) + b"\0"
        error = (
            errno.EINTR
            if self._closed
            else errno.ENAMETOOLONG
            if len(body) > protocol.MAX_BODY
            else 0
        )
        if not error:
            answer = self._answers[stream] = asyncio.get_running_loop().create_future()
            self.flush()
            self._send(message(kind, body))
            error = await answer
        if error:
            raise OSError(error, os.strerror(error))

    def handle(self, kind: int, body: bytes) -> None:
        stream = unpack_int(body)
        if kind == protocol.READ_DATA and stream in self._answers and stream in self._takers:
            if not self._takers[stream](body[4:]):
                self._give_up(stream, errno.ECANCELED)
        elif kind in (protocol.READ_DONE, protocol.WRITE_READY):
            self._answer(stream, unpack_int(body, 1))

    def close(self) -> None:
        self._closed = True
        for stream in list(self._answers):
            self._answer(stream, errno.EINTR)

    def _give_up(self, stream: int, error: int) -> None:
        self._send(message(protocol.READ_CANCEL, pack_ints(stream)))
        self._answer(stream, error)

    def _answer(self, stream: int, error: int) -> None:
        if (answer := self._answers.pop(stream, None)) and not answer.done():
            answer.set_result(error)
