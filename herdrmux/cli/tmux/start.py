"""Starting a server on demand."""

import _socket
import os
import sys

from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.conversation import connect, working_directory
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.system.environment import original_environment
from herdrmux.system.listener import listen, start_lock


def start_server(path: str, invocation: Invocation) -> _socket.socket:
    """Returns a connection at once: it waits in the socket's queue while the server loads."""
    try:
        with start_lock(path) as marker:
            try:
                return connect(path)
            except (FileNotFoundError, ConnectionRefusedError):
                pass
            with listen(path, marker) as listener:
                if "D" in invocation.flags:  # the lock goes with the exec
                    _become_keeper(listener.fileno(), _settings(path, invocation))
                connection = connect(path)
                _start_keeper(listener.fileno(), _settings(path, invocation))
            return connection
    except OSError as error:
        raise Failure(f"error creating {path} ({error.strerror or error})") from None


def _settings(path: str, invocation: Invocation) -> str:
    config_files = invocation.flags.get("f")
    settings = {
        "socket_path": os.path.abspath(path),
        "launcher": os.path.realpath(invocation.executable),
        "config_files": config_files and list(map(os.path.abspath, config_files)),
        "foreground": "D" in invocation.flags,
        "restores": invocation.command[:1] == ["server"],
        "verbose": "v" in invocation.flags,
        "directory": working_directory(),
    }
    return ascii(settings)  # a literal, since `json` takes 10 ms to import


def _start_keeper(listener: int, settings: str) -> None:
    # Forked twice, so that the keeper is no child of the client that this process may become.
    if pid := os.fork():
        os.waitpid(pid, 0)
        return
    try:
        os.setsid()
        if not os.fork():
            null = os.open(os.devnull, os.O_RDWR)
            kept = os.dup(listener) if listener > 2 else os.dup2(listener, 64)
            for descriptor in (0, 1, 2):
                os.dup2(null, descriptor)
            # A pipe inherited from a script would keep that script waiting for ever.
            os.closerange(3, kept)
            os.closerange(kept + 1, os.sysconf("SC_OPEN_MAX"))
            _become_keeper(kept, settings)
    finally:
        os._exit(0)


def _become_keeper(listener: int, settings: str) -> None:
    os.set_inheritable(listener, True)
    os.chdir("/")
    arguments = ["-P", "-m", "herdrmux.keeper", str(listener), settings]
    os.execve(sys.executable, [sys.executable, *arguments], original_environment())
