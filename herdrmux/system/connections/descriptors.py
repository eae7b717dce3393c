"""Passing descriptors on a connection that blocks, and which of them can be waited for."""

import errno
import os
import socket
import stat
import time
from collections.abc import Sequence

_RETRY_SECONDS = 0.001


def send_with_descriptors(
    connection: socket.socket, data: bytes, descriptors: Sequence[int]
) -> None:
    """Where the buffer is nearly full, macOS fails instead of waiting."""
    patience = connection.gettimeout()
    deadline = None if patience is None else time.monotonic() + patience
    while True:
        try:
            socket.send_fds(connection, [data[:1]], descriptors)
            break
        except OSError as error:
            is_passing = error.errno in (errno.EMSGSIZE, errno.ENOBUFS, errno.ETOOMANYREFS)
            if not is_passing or (deadline is not None and time.monotonic() > deadline):
                raise
        time.sleep(_RETRY_SECONDS)
    connection.sendall(data[1:])


def is_always_ready(descriptor: int) -> bool:
    """A file, or /dev/null. epoll refuses both; kqueue refuses one and misses the other's end."""
    mode = os.fstat(descriptor).st_mode
    return not (stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) or os.isatty(descriptor))
