"""The private connection between an old server and a new one. It blocks, on purpose."""

import json
import os
import socket
from collections.abc import Sequence
from typing import Any

from herdrmux.system.connections.descriptors import send_with_descriptors
from herdrmux.system.loop.channel import MOST_DESCRIPTORS, Descriptor
from herdrmux.wire.frames import frame

# The versions of the handoff that this build can send and take.
# docs/contributing/formats.md has the steps.
VERSIONS = (1, 2)
PATIENCE_SECONDS = 30.0
_LARGEST_READ = 1 << 18


class HandoffLink:
    """Raises OSError if the other side has gone, or has been silent for too long."""

    def __init__(self, connection: socket.socket) -> None:
        self.socket = connection
        connection.settimeout(PATIENCE_SECONDS)
        self.descriptors: list[Descriptor] = []

    def send(self, kind: str, **fields: object) -> None:
        self.socket.sendall(frame({"kind": kind, **fields}))

    def send_descriptors(self, descriptors: Sequence[int]) -> None:
        data = frame({"kind": "descriptors"})
        for start in range(0, len(descriptors), MOST_DESCRIPTORS):
            batch = descriptors[start : start + MOST_DESCRIPTORS]
            send_with_descriptors(self.socket, data, batch)

    def receive(self) -> dict[str, Any]:
        size = int.from_bytes(self.receive_bytes(4), "big")
        message: dict[str, Any] = json.loads(self.receive_bytes(size))
        return message

    def receive_bytes(self, size: int) -> bytes:
        pieces = []
        while size:
            most = min(size, _LARGEST_READ)
            data, descriptors, flags, _ = socket.recv_fds(self.socket, most, MOST_DESCRIPTORS)
            if flags & socket.MSG_CTRUNC:
                raise OSError("too many open files")
            if not data:
                raise ConnectionError("it has gone")
            for descriptor in descriptors:
                os.set_inheritable(descriptor, False)
            self.descriptors += map(Descriptor, descriptors)
            pieces.append(data)
            size -= len(data)
        return b"".join(pieces)
