"""Knowing that a server is alive, and calling on it, when its socket is gone.

A server and its keeper hold a named pipe open in the server's folder. Unlike a process id, that
cannot come to mean another program. A byte written to it asks for the socket to be made again.
Every start of a server imports this, so it imports little.
"""

import errno
import os
import stat
import time

from herdrmux.system.connections.sockets import is_bound, is_ours

Folder = str | os.PathLike[str]

_SUFFIX = ".alive"
_RECALL_SECONDS, _LOOK_SECONDS = 10.0, 0.05


def presence_path(folder: Folder, life: str) -> str:
    return os.path.join(folder, life + _SUFFIX)


def hold_presence(path: str) -> int:
    """The descriptor, which is readable when somebody has called. Raises OSError."""
    if not os.path.lexists(path):
        os.mkfifo(path, 0o600)
    return os.open(path, os.O_RDWR | os.O_NONBLOCK)


def living(folder: Folder) -> set[str]:
    """The lives of the servers that run now."""
    return {life for life in _lives(folder) if _write(presence_path(folder, life), b"")}


def forget_the_dead(folder: Folder) -> None:
    for life in _lives(folder) - living(folder):
        try:
            os.unlink(presence_path(folder, life))
        except OSError:
            continue


def recall_server(socket_path: str) -> None:
    """Returns when the socket is there, or no server of it is alive. Raises TimeoutError."""
    if not _is_any_alive(os.path.basename(socket_path)):
        return
    from herdrmux.system.paths import server_folder_path

    folder = server_folder_path(os.path.abspath(socket_path))
    deadline = time.monotonic() + _RECALL_SECONDS
    while not (is_bound(socket_path) and is_ours(socket_path)) and (lives := living(folder)):
        if time.monotonic() > deadline:
            raise TimeoutError(f"its server runs, but does not make it: see {folder}/server.log")
        _write(presence_path(folder, min(lives)), b"!")
        time.sleep(_LOOK_SECONDS)


def _is_any_alive(socket_name: str) -> bool:
    """Wherever a server's folder can be. Finding just where takes 40 ms of imports."""
    usual = map(os.path.expanduser, ("~/.local/state", "~/Library/Application Support"))
    roots = (f"{each}/herdrmux" for each in (os.environ.get("XDG_STATE_HOME", "").strip(), *usual))
    return any(
        name.startswith(f"{socket_name}-") and living(f"{root}/{name}")
        for root in roots
        for name in _names(root)
    )


def _names(folder: Folder) -> list[str]:
    try:
        return os.listdir(folder)
    except OSError:
        return []


def _lives(folder: Folder) -> set[str]:
    return {name.removesuffix(_SUFFIX) for name in _names(folder) if name.endswith(_SUFFIX)}


def _write(path: str, data: bytes) -> bool:
    """Whether anybody holds the pipe."""
    try:
        with open(os.open(path, os.O_WRONLY | os.O_NONBLOCK), "wb", buffering=0) as pipe:
            if is_pipe := stat.S_ISFIFO(os.fstat(pipe.fileno()).st_mode):
                pipe.write(data)
            return is_pipe
    except OSError as error:
        return error.errno == errno.EMFILE  # not known, so its snapshot is left alone
