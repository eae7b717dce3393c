"""A private server of a tmux-compatible executable, driven and measured from the outside."""

from __future__ import annotations

import contextlib
import fcntl
import os
import pty
import select
import struct
import subprocess
import termios
import time
from collections.abc import Callable, Iterator
from pathlib import Path

COLUMNS, ROWS = 120, 40
UNIQUE_KEYS = [chr(code) for code in range(0x100, 0x178)]


class Terminal:
    """The user's end of an attached client."""

    def __init__(self, fd: int, pid: int) -> None:
        self.fd, self.pid = fd, pid

    def type(self, text: str) -> None:
        os.write(self.fd, text.encode())

    def wait_for(self, text: str, timeout: float = 120) -> None:
        wanted, seen, deadline = text.encode(), b"", time.monotonic() + timeout
        while wanted not in seen:
            left = deadline - time.monotonic()
            if left <= 0 or not select.select([self.fd], [], [], left)[0]:
                raise TimeoutError(f"{text!r} never reached the terminal")
            seen = seen[-len(wanted) :] + os.read(self.fd, 1 << 16)

    def resize(self, columns: int) -> None:
        fcntl.ioctl(self.fd, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS + 1, columns, 0, 0))

    def drain(self, seconds: float) -> None:
        with contextlib.suppress(TimeoutError):
            self.wait_for("\0never\0", seconds)


class Mux:
    """One private server of the executable under test."""

    def __init__(self, executable: str, home: Path, streams: Path) -> None:
        self.streams = streams
        self.argv = [executable, "-u", "-S", str(home / "socket"), "-f", "/dev/null"]
        self.env = {
            "PATH": os.environ["PATH"],
            "HOME": str(home),
            "SHELL": "/bin/sh",
            "TERM": "xterm-256color",
            "LANG": "C.UTF-8",
        }

    def run(self, *args: str, check: bool = True) -> str:
        done = subprocess.run(
            [*self.argv, *args], env=self.env, capture_output=True, text=True, timeout=120
        )
        if check and done.returncode:
            raise RuntimeError(f"{args[0]}: {done.stderr.strip()}")
        return done.stdout.strip()

    def start(self, command: str) -> None:
        self.run("new-session", "-d", "-x", str(COLUMNS), "-y", str(ROWS), command)

    @contextlib.contextmanager
    def attached(self) -> Iterator[Terminal]:
        pid, fd = pty.fork()
        if pid == 0:
            fcntl.ioctl(0, termios.TIOCSWINSZ, struct.pack("HHHH", ROWS + 1, COLUMNS, 0, 0))
            os.execvpe(self.argv[0], [*self.argv, "attach-session", "-t", "$0"], self.env)
        try:
            yield Terminal(fd, pid)
        finally:
            os.kill(pid, 9)
            os.close(fd)
            os.waitpid(pid, 0)

    def own_pids(self) -> set[int]:
        """The server, and whichever process is the panes' parent."""
        panes = self.run("list-panes", "-a", "-F", "#{pane_pid}").split()
        parents = {int(proc_stat(int(pid))[1]) for pid in panes}
        return parents | {int(self.run("display-message", "-p", "#{pid}"))}

    def memory(self) -> float:
        """Proportional set size, in MiB."""
        rollups = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in self.own_pids())
        return sum(int(text.split("Pss:")[1].split()[0]) for text in rollups) / 1024

    def add_windows(self, count: int, command: str) -> None:
        for _ in range(count):
            self.run("new-window", "-d", command)


def proc_stat(pid: int) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def processor_time(pids: set[int]) -> float:
    """In milliseconds, of the threads that are alive."""
    total = 0
    for task in (task for pid in pids for task in Path(f"/proc/{pid}/task").iterdir()):
        with contextlib.suppress(OSError):
            total += int((task / "schedstat").read_text().split()[0])
    return total / 1e6


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000
