"""When to stop starting servers, and what callers hear then."""

import os
import signal
import socket
from contextlib import suppress

from herdrmux.wire import tmux_protocol
from herdrmux.wire.frames import frame

MOST_CRASHES = 5
STEADY_SECONDS = 10.0
RETRY_SECONDS = 5.0


class CrashCount:
    def __init__(self) -> None:
        self.in_a_row = 0
        self.last = 0.0

    def note(self, served_seconds: float | None, code: int | None, now: float) -> None:
        """None seconds if it never got to serve. Being killed at work is not its fault."""
        was_sound = served_seconds is not None and (
            served_seconds >= STEADY_SECONDS or code in (-signal.SIGKILL, None)
        )
        self.in_a_row, self.last = 0 if was_sound else self.in_a_row + 1, now

    @property
    def is_loop(self) -> bool:
        return self.in_a_row >= MOST_CRASHES

    def may_retry(self, now: float) -> bool:
        return now - self.last >= RETRY_SECONDS


def turn_away(listener: socket.socket, cause: str) -> None:
    """Tell one caller or client why there is no server, in the protocol that it speaks."""
    reason = (
        f"the server keeps crashing ({cause}). Its panes are alive. Mend the install and run any "
        f"command to try again, or end them with: kill {os.getpid()}"
    )
    with suppress(OSError), listener.accept()[0] as connection:
        connection.settimeout(1)
        if tmux_protocol.unpack_int(connection.recv(1 << 18)) == tmux_protocol.SWITCH_TO_SCREEN:
            connection.sendall(frame(["exit", reason, 1]))
        else:
            body = tmux_protocol.pack_ints(1) + os.fsencode(reason) + b"\0"
            connection.sendall(tmux_protocol.message(tmux_protocol.EXIT, body))
        connection.shutdown(socket.SHUT_WR)
        for _ in range(64):  # closing with its request unread would reset the connection
            if not connection.recv(1 << 16):
                break
