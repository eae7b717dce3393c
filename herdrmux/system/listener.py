"""Claiming a server's sockets."""

import fcntl
import os
import socket
import stat
from collections.abc import Iterator
from contextlib import contextmanager

from herdrmux.system.sockets import marker_path, socket_identity

# Not socket.SOMAXCONN: portable builds of Python fix that at 128.
_MOST_WAITING = 4096


@contextmanager
def start_lock(socket_path: str) -> Iterator[int]:
    """Of two racing starts, the second waits here and then finds the first one's server."""
    # Readable, since users whom server-access lets in must recognise the socket too.
    marker = os.open(marker_path(socket_path), os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o644)
    try:
        fcntl.flock(marker, fcntl.LOCK_EX)
        yield marker
    finally:
        os.close(marker)


def listen(socket_path: str, marker: int | None = None) -> socket.socket:
    """Replace a socket that is known to be dead. Any other kind of file is left alone."""
    if os.path.lexists(socket_path):
        if not stat.S_ISSOCK(os.lstat(socket_path).st_mode):
            raise FileExistsError(0, "File exists and is not a socket")
        os.unlink(socket_path)
    listener, umask = socket.socket(socket.AF_UNIX), os.umask(0o177)
    try:
        listener.bind(socket_path)
    finally:
        os.umask(umask)
    if marker is not None:  # before listening, so that whoever can connect also finds it
        os.ftruncate(marker, 0)
        os.pwrite(marker, socket_identity(socket_path), 0)
    listener.listen(_MOST_WAITING)
    return listener


def is_answered(socket_path: str) -> bool:
    with socket.socket(socket.AF_UNIX) as probe:
        probe.setblocking(False)
        try:
            probe.connect(socket_path)
        except OSError as error:
            return isinstance(error, BlockingIOError)
    return True


def note_version(socket_path: str, version: str) -> None:
    with open(marker_path(socket_path), "r+b") as marker:
        marker.seek(len(marker.readline()))
        marker.write(f"{version}\n".encode())
        marker.truncate()
