"""Starting the server's process."""

import os
import socket
from collections.abc import Mapping

from herdrmux.system.environment import ISOLATION, original_environment
from herdrmux.wire.keeper_protocol import SERVER_DESCRIPTOR

# Its connection leads to the server that it replaces, not to the keeper.
TAKE_OVER = "--take-over"


def start_server_process(
    python: str, connection: socket.socket, environment: Mapping[bytes, bytes], *arguments: str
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


def start_kept_server(python: str) -> tuple[int, socket.socket]:
    """Its process id, and the keeper's connection. A failure shows as a server that has died."""
    ours, theirs = socket.socketpair()
    with theirs:
        try:
            return start_server_process(python, theirs, original_environment()), ours
        except OSError:
            return 0, ours


def end_start_errors() -> None:
    """Until a server serves, errors go to the caller that started it. Output goes nowhere."""
    os.dup2(1, 2)
