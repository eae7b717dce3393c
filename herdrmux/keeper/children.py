"""The programs on ptys. Each is held, running or not, until the server releases it."""

import os
import signal
from contextlib import suppress
from dataclasses import dataclass

from herdrmux.system.own_process.limits import raise_file_limit
from herdrmux.system.pty_child import start_on_pty
from herdrmux.wire.keeper_protocol import Spawn


@dataclass
class Child:
    pid: int
    tty: str
    master: int
    pane: int | None
    is_orphan: bool = False  # an earlier keeper started it, so its status will never be known
    code: int | None = None


class Children(dict[int, Child]):
    def __init__(self) -> None:
        self.file_limit = raise_file_limit()

    def spawn(self, request: Spawn) -> Child:
        started = start_on_pty(request, self.file_limit)
        try:
            child = Child(started.pid, started.tty, os.dup(started.fd), request.get("pane"))
        finally:
            started.release()
        self[child.pid] = child
        return child

    def release(self, pid: int) -> None:
        """The program is hung up when the server has closed its copy of the pty too."""
        if child := self.pop(pid, None):
            os.close(child.master)

    def reap(self) -> dict[int, int]:
        """The exit code of each process that has ended, held or not."""
        ended = {}
        with suppress(ChildProcessError):
            while (found := os.waitpid(-1, os.WNOHANG | os.WUNTRACED))[0]:
                pid, status = found
                if not os.WIFSTOPPED(status):
                    ended[pid] = os.waitstatus_to_exitcode(status)
                elif pid in self and os.WSTOPSIG(status) not in (signal.SIGTTIN, signal.SIGTTOU):
                    with suppress(OSError):
                        os.killpg(pid, signal.SIGCONT)  # no shell stands above it to do so
        for pid in ended.keys() & self.keys():
            self[pid].code = ended[pid]
        return ended
