"""Knowing that a server is alive, and calling on it, when its socket is gone.

A server and its keeper hold a named pipe open in the server's folder. Unlike a process id, that
cannot come to mean another program. A byte written to it asks for the socket to be made again.
"""

import errno
import os
import time
from contextlib import suppress
from pathlib import Path

from herdrmux.system.paths import server_folder_path
from herdrmux.system.sockets import is_bound

_SUFFIX = ".alive"
_RECALL_SECONDS, _LOOK_SECONDS = 10.0, 0.05


def presence_path(folder: Path, life: str) -> Path:
    return folder / f"{life}{_SUFFIX}"


def hold_presence(path: Path) -> int:
    """The descriptor, which is readable when somebody has called. Raises OSError."""
    with suppress(FileExistsError):
        os.mkfifo(path, 0o600)
    return os.open(path, os.O_RDWR | os.O_NONBLOCK)


def living(folder: Path) -> set[str]:
    """The lives of the servers that run now."""
    return {path.stem for path in folder.glob(f"*{_SUFFIX}") if _write(path, b"")}


def recall_server(socket_path: str) -> None:
    """Returns when the socket is there, or no server of it is alive. Raises TimeoutError."""
    folder = server_folder_path(os.path.abspath(socket_path))
    deadline = time.monotonic() + _RECALL_SECONDS
    while not is_bound(socket_path) and any(
        _write(path, b"!") for path in sorted(folder.glob(f"*{_SUFFIX}"))
    ):
        if time.monotonic() > deadline:
            raise TimeoutError(f"its server runs, but does not make it: see {folder}/server.log")
        time.sleep(_LOOK_SECONDS)


def forget_the_dead(folder: Path) -> None:
    for path in folder.glob(f"*{_SUFFIX}"):
        if not _write(path, b""):
            path.unlink(missing_ok=True)


def _write(path: Path, data: bytes) -> bool:
    """Whether anybody holds the pipe."""
    try:
        with open(os.open(path, os.O_WRONLY | os.O_NONBLOCK), "wb", buffering=0) as pipe:
            pipe.write(data)
            return path.is_fifo()
    except OSError as error:
        return error.errno == errno.EMFILE  # not known, so its snapshot is left alone
