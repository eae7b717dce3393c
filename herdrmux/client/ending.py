"""Why a client ends."""

import signal
from typing import NamedTuple

SIGNAL_REASONS = {
    signal.SIGTERM: "terminated",
    signal.SIGINT: "terminated",
    signal.SIGHUP: "lost tty",
}


class ExitReason(NamedTuple):
    reason: str
    status: int = 1
    hang_up_parent: bool = False
    become: list[str] | None = None  # a command line to run in the client's place
