"""Claiming a server's sockets. A start waits for this module, so it imports little."""

import _socket
import fcntl
import os
import stat
import sys
from io import FileIO

from herdrmux.system.connections.sockets import SIGNATURE, is_bound, marker_path, socket_identity

# Not socket.SOMAXCONN: portable builds of Python fix that at 128.
_MOST_WAITING = 4096
_LONGEST_ADDRESS = 107 if sys.platform == "linux" else 103


def start_lock(socket_path: str) -> FileIO:
    """The marker, locked until it is closed.

    Of two racing starts, the second waits here and then finds the first one's server.
    """
    marker = FileIO(_open_marker(socket_path), "r+")
    fcntl.flock(marker, fcntl.LOCK_EX)
    return marker


def listen(socket_path: str, marker: FileIO | None = None) -> int:
    """The descriptor. It replaces a socket that is known to be dead, but no other kind of file."""
    if os.path.lexists(socket_path):
        if not stat.S_ISSOCK(os.lstat(socket_path).st_mode):
            raise FileExistsError(0, "File exists and is not a socket")
        os.unlink(socket_path)
    listener, umask = _socket.socket(_socket.AF_UNIX), os.umask(0o177)
    try:
        listener.bind(_address(socket_path))
    finally:
        os.umask(umask)
    if marker is not None:  # before listening, so that whoever can connect also finds it
        marker.truncate(0)
        os.pwrite(marker.fileno(), socket_identity(socket_path), 0)
    listener.listen(_MOST_WAITING)
    return listener.detach()


def _address(socket_path: str) -> str:
    whole = socket_path if os.path.isabs(socket_path) else f"{os.getcwd()}/{socket_path}"
    signed = SIGNATURE + whole.lstrip("/")
    return signed if len(os.fsencode(signed)) <= _LONGEST_ADDRESS else socket_path


def is_answered(socket_path: str) -> bool:
    """A refused connection proves nothing: on macOS, a full queue refuses too."""
    return is_bound(socket_path)


def write_marker(socket_path: str, version: str) -> None:
    """For a socket that is known to be ours. Raises OSError."""
    content = socket_identity(socket_path) + f"{version}\n".encode()
    with open(_open_marker(socket_path), "r+b") as marker:
        marker.write(content)
        marker.truncate()


def _open_marker(socket_path: str) -> int:
    # Readable, since users whom server-access lets in must recognise the socket too.
    return os.open(marker_path(socket_path), os.O_RDWR | os.O_CREAT | os.O_NOFOLLOW, 0o644)
