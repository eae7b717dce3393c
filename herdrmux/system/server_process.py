"""Starting the server's process. A start waits for this module, so it imports next to nothing."""

import _socket
import os

from herdrmux.system.own_process.environment import ISOLATION, original_environment

# The server's end of its connection is this descriptor.
SERVER_DESCRIPTOR = 3
# Its connection leads to the server that it replaces, not to the keeper.
TAKE_OVER = "--take-over"


def start_server_process(
    python: str, connection: _socket.socket, environment: dict[bytes, bytes], *arguments: str
) -> int:
    """The server that is installed for that Python. Returns its process id."""
    # Plugins look for a server whose command line starts with "tmux". Under that name Python
    # cannot find its virtual environment without PYTHONEXECUTABLE.
    return os.posix_spawn(
        python,
        ["tmux", ISOLATION, "-m", "herdrmux.server", *arguments],
        {**environment, b"PYTHONEXECUTABLE": os.fsencode(python)},
        file_actions=[(os.POSIX_SPAWN_DUP2, connection.fileno(), SERVER_DESCRIPTOR)],
    )


def start_kept_server(python: str) -> tuple[int, _socket.socket]:
    """Its process id, and the keeper's connection. A failure shows as a server that has died."""
    ours, theirs = _socket.socketpair()
    try:
        return start_server_process(python, theirs, original_environment()), ours
    except OSError:
        return 0, ours
    finally:
        theirs.close()


def end_start_errors() -> None:
    """Until a server serves, errors go to the caller that started it. Output goes nowhere."""
    os.dup2(1, 2)
