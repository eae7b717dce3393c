"""JSON values, each after its length: the framing of the keeper and screen protocols."""

import json
from typing import Any

from herdrmux.wire.tmux_protocol import ProtocolError

MAX_FRAME = 64 << 20

# ASCII output carries the surrogates that stand for bytes which are not UTF-8.
as_json = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


def frame(value: object) -> bytes:
    body = as_json(value).encode()
    return len(body).to_bytes(4, "big") + body


class FrameReader:
    def __init__(self, unread: bytes = b"", limit: int = MAX_FRAME) -> None:
        self._pending, self._limit = bytearray(unread), limit

    @property
    def unread(self) -> bytes:
        return bytes(self._pending)

    def feed(self, data: bytes) -> list[Any]:
        pending, values = self._pending, []
        pending += data
        while len(pending) >= 4:
            end = 4 + int.from_bytes(pending[:4], "big")
            if end > self._limit:
                raise ProtocolError(f"frame of {end} bytes")
            if len(pending) < end:
                break
            try:
                values.append(json.loads(pending[4:end].decode()))
            except (ValueError, RecursionError) as error:
                raise ProtocolError(f"frame is not JSON: {error}") from None
            del pending[:end]
        return values
