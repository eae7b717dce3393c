"""Starting a server on demand. The server waits for this module, so it imports little."""

import _socket
import fcntl
import os
import sys
from io import FileIO

from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.conversation import connect, working_directory
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.system.connections.listener import listen, start_lock
from herdrmux.system.connections.presence import recall_server
from herdrmux.system.own_process.environment import ISOLATION, original_environment
from herdrmux.system.own_process.process_names import name_client
from herdrmux.system.server_process import start_kept_server


class _FirstConnection(_socket.socket):
    errors: FileIO  # what the keeper and the server say, until they are at work


def start_server(path: str, invocation: Invocation) -> _socket.socket:
    """Returns a connection at once: it waits in the socket's queue while the server loads."""
    try:
        recall_server(path)  # a second one would resume its agents again
        with start_lock(path) as marker:
            try:
                return connect(path)
            except (FileNotFoundError, ConnectionRefusedError):
                listener = listen(path, marker)
            try:
                if "D" in invocation.flags:  # the lock goes with the exec
                    _become_keeper(listener, _settings(path, invocation))
                connection = _FirstConnection(fileno=connect(path).detach())
                connection.errors = _start_keeper(listener, _settings(path, invocation))
            finally:
                os.close(listener)
            name_client()  # while the server loads, and before its config counts the processes
            return connection
    except OSError as error:
        raise Failure(f"error creating {path} ({error.strerror or error})") from None


def explain_failed_start(connection: _socket.socket) -> None:
    """Raises Failure, if the server that hung up was started for it and has said why."""
    if isinstance(connection, _FirstConnection):
        with connection.errors:
            lines = os.fsdecode(connection.errors.read(1 << 16) or b"").strip().splitlines()
        if lines:
            raise Failure(f"the server cannot start: {lines[-1]}")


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


def _start_keeper(listener: int, settings: str) -> FileIO:
    """Returns its standard error."""
    heard, said = os.pipe()
    for end in (heard, said):
        os.set_blocking(end, False)
    # Forked twice, so that the keeper is no child of the client that this process may become.
    if pid := os.fork():
        os.close(said)
        os.waitpid(pid, 0)
        return FileIO(heard)
    try:
        os.setsid()
        if not os.fork():
            # Any of them may be among the first three, if the caller had those closed.
            kept, errors, null = (
                fcntl.fcntl(each, fcntl.F_DUPFD, 3)
                for each in (listener, said, os.open(os.devnull, os.O_RDWR))
            )
            for standard, source in enumerate((null, null, errors)):
                os.dup2(source, standard)
            _close_all_but({0, 1, 2, kept})
            _become_keeper(kept, settings)
    except OSError as error:
        os.write(2, os.fsencode(f"{error}\n"))
    finally:
        os._exit(0)


def _close_all_but(kept: set[int]) -> None:
    """A pipe inherited from a script would keep that script waiting for ever."""
    # Listed, since the limit on descriptors may be too high to count to.
    for descriptor in set(map(int, os.listdir("/dev/fd"))) - kept:
        os.closerange(descriptor, descriptor + 1)  # the listing's own is closed already


def _become_keeper(listener: int, settings: str) -> None:
    """The server is started first, so that the two Pythons load side by side."""
    os.chdir("/")
    os.set_inheritable(listener, False)
    pid, connection = start_kept_server(sys.executable)
    for descriptor in (listener, connection.fileno()):
        os.set_inheritable(descriptor, True)
    server = [str(pid), str(connection.fileno())]
    arguments = [ISOLATION, "-m", "herdrmux.keeper", str(listener), settings, *server]
    os.execve(sys.executable, [sys.executable, *arguments], original_environment())
