"""Measure a tmux-compatible executable beside real tmux, from the outside, in one run.

    python -m compat.bench.versus CANDIDATE REFERENCE [--only plain,echo] [--recordings FOLDER]
        [--rounds 3] [--seed 1] [--json]

Every figure is a cost (lower is better), so a ratio under 1 means the candidate is ahead.
The two take turns, and the median round is reported. Linux only: it reads /proc.
"""

from __future__ import annotations

import argparse
import contextlib
import fcntl
import json
import os
import pty
import random
import select
import statistics
import struct
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path

from compat.bench.real_streams import real_streams

COLUMNS, ROWS = 120, 40
STREAM_BYTES = 8 << 20
WORDS = [
    "def",
    "class",
    "return",
    "import",
    "self",
    "value",
    "error",
    "test",
    "build",
    "src/main.py",
    "200",
    "ok",
    "failed",
]
WIDE_WORDS = ["终端", "多路复用", "e\u0301", "✓", "🙂", "│", "данные", "pane"]
PENS = ["31", "1;32", "38;5;208", "38;2;90;160;250"]
UNIQUE_KEYS = [chr(code) for code in range(0x100, 0x178)]


def words(rng: random.Random, most: int, pool: list[str] = WORDS) -> str:
    return " ".join(rng.choices(pool, k=rng.randint(2, most)))


def coloured_line(rng: random.Random) -> str:
    runs = (f"\x1b[{rng.choice(PENS)}m{words(rng, 3)}\x1b[0m" for _ in range(rng.randint(1, 4)))
    return " ".join(runs) + "\r\n"


def tui_frame(rng: random.Random) -> str:
    edits = (
        f"\x1b[{rng.randint(1, ROWS)};{rng.randint(1, 60)}H"
        f"\x1b[38;5;{rng.randint(0, 255)}m{words(rng, 5)}\x1b[0m\x1b[K"
        for _ in range(20)
    )
    return "".join(edits)


STREAMS: dict[str, Callable[[random.Random], str]] = {
    "plain": lambda rng: words(rng, 24) + "\r\n",
    "colour": coloured_line,
    "unicode": lambda rng: words(rng, 14, WIDE_WORDS) + "\r\n",
    "tui": tui_frame,
}


def write_streams(folder: Path, seed: int) -> None:
    rng = random.Random(seed)
    for name, piece in STREAMS.items():
        with (folder / name).open("wb") as stream:
            while stream.tell() < STREAM_BYTES:
                stream.write(piece(rng).encode())


class Terminal:
    """The user's end of an attached client."""

    def __init__(self, fd: int) -> None:
        self.fd = fd

    def type(self, text: str) -> None:
        os.write(self.fd, text.encode())

    def wait_for(self, text: str, timeout: float = 120) -> None:
        wanted, seen, deadline = text.encode(), b"", time.monotonic() + timeout
        while wanted not in seen:
            left = deadline - time.monotonic()
            if left <= 0 or not select.select([self.fd], [], [], left)[0]:
                raise TimeoutError(f"{text!r} never reached the terminal")
            seen = seen[-len(wanted) :] + os.read(self.fd, 1 << 16)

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
            os.execvpe(self.argv[0], [*self.argv, "attach-session"], self.env)
        try:
            yield Terminal(fd)
        finally:
            os.kill(pid, 9)
            os.close(fd)
            os.waitpid(pid, 0)

    def own_pids(self) -> set[int]:
        """The server, and whichever process is the panes' parent."""
        panes = self.run("list-panes", "-a", "-F", "#{pane_pid}").split()
        parents = {int(proc_stat(int(pid))[1]) for pid in panes}
        return parents | {int(self.run("display-message", "-p", "#{pid}"))}

    def add_windows(self, count: int, command: str) -> None:
        for _ in range(count):
            self.run("new-window", "-d", command)


def proc_stat(pid: int) -> list[str]:
    return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()


def milliseconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return (time.perf_counter() - start) * 1000


def flood(name: str, mux: Mux) -> float:
    """From Enter until the end of an 8 MiB stream is on the attached terminal."""
    stream = mux.streams / name
    printing = f"stty -opost -echo -icanon; cat {stream}"  # a stream may hold queries
    mux.start(f"echo READY; read x; {printing}; printf '\\r\\nQZQZ'; sleep 600")
    with mux.attached() as terminal:
        terminal.wait_for("READY")
        terminal.drain(0.5)
        terminal.type("\r")
        return milliseconds(lambda: terminal.wait_for("QZQZ"))


def echo(mux: Mux, *, beside_flood: bool) -> float:
    """From a key press until it is drawn: the median alone, the 95th percentile beside a flood."""
    mux.start("echo READY; cat")
    if beside_flood:
        mux.run("split-window", "-d", "-h", f"while cat {mux.streams / 'colour'}; do :; done")
    with mux.attached() as terminal:
        terminal.wait_for("READY")
        terminal.drain(1)

        def press(key: str) -> None:
            terminal.type(key)
            terminal.wait_for(key, 10)

        samples = []
        for key in UNIQUE_KEYS:
            samples.append(milliseconds(partial(press, key)))
            terminal.drain(0.03)
    return statistics.quantiles(samples, n=20)[18 if beside_flood else 9]


def command(mux: Mux) -> float:
    """One command-line call, as a plugin script makes hundreds of."""
    mux.start("sleep 600")
    call = partial(mux.run, "display-message", "-p", "#{session_name}")
    return statistics.median(milliseconds(call) for _ in range(30))


def cold_start(mux: Mux) -> float:
    return milliseconds(lambda: mux.start("sleep 600"))


def attach(mux: Mux) -> float:
    mux.start("echo READY; sleep 600")
    start = time.perf_counter()
    with mux.attached() as terminal:
        terminal.wait_for("READY")
        return (time.perf_counter() - start) * 1000


def memory(mux: Mux) -> float:
    """Proportional set size with 50 panes of 10,000 coloured lines each."""
    mux.start("sleep 600")
    mux.run("set-option", "-g", "history-limit", "10000")
    mux.add_windows(50, f"head -n 10100 {mux.streams / 'colour'}; sleep 600")
    deadline = time.monotonic() + 120
    sizes = partial(mux.run, "list-panes", "-a", "-F", "#{history_size}")
    while sum(int(size) >= 9000 for size in sizes().split()) < 50:
        if time.monotonic() > deadline:
            raise TimeoutError("the histories never filled")
        time.sleep(0.3)
    time.sleep(1)
    rollups = (Path(f"/proc/{pid}/smaps_rollup").read_text() for pid in mux.own_pids())
    return sum(int(text.split("Pss:")[1].split()[0]) for text in rollups) / 1024


def idle(mux: Mux) -> float:
    """Processor time a second with 50 silent panes."""
    mux.start("sleep 600")
    mux.add_windows(49, "sleep 600")
    tasks = [task for pid in mux.own_pids() for task in Path(f"/proc/{pid}/task").iterdir()]

    def used() -> int:
        alive = (task / "schedstat" for task in tasks if task.exists())
        return sum(int(stat.read_text().split()[0]) for stat in alive)

    time.sleep(3)
    before = used()
    time.sleep(4)
    return max(used() - before, 0) / 1e6 / 4


MEASURES: dict[str, tuple[Callable[[Mux], float], str]] = {
    **{name: (partial(flood, name), "ms") for name in STREAMS},
    "echo": (partial(echo, beside_flood=False), "ms"),
    "echo-flood": (partial(echo, beside_flood=True), "ms"),
    "command": (command, "ms"),
    "start": (cold_start, "ms"),
    "attach": (attach, "ms"),
    "memory": (memory, "MiB"),
    "idle": (idle, "ms/s"),
}


def measure_once(measure: Callable[[Mux], float], executable: str, streams: Path) -> float:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        mux = Mux(executable, Path(home), streams)
        try:
            return measure(mux)
        finally:
            mux.run("kill-server", check=False)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("candidate")
    parser.add_argument("reference")
    parser.add_argument("--only")
    parser.add_argument("--recordings", help="a folder of asciicasts of agents")
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--json", action="store_true")
    args = parser.parse_args()

    results = {}
    with tempfile.TemporaryDirectory() as folder:
        write_streams(Path(folder), args.seed)
        real = real_streams(COLUMNS, ROWS, args.recordings)
        for name in args.only.split(",") if args.only else [*MEASURES, *real]:
            if name in real:
                data = real[name]()
                Path(folder, name).write_bytes(data * -(-STREAM_BYTES // len(data)))
            measure, unit = (partial(flood, name), "ms") if name in real else MEASURES[name]
            rounds = [
                [
                    measure_once(measure, exe, Path(folder))
                    for exe in (args.candidate, args.reference)
                ]
                for _ in range(args.rounds)
            ]
            ours, theirs = (statistics.median(side) for side in zip(*rounds, strict=True))
            results[name] = {"candidate": ours, "reference": theirs, "unit": unit}
            if not args.json:
                ratio = f"{ours / theirs:.2f}x" if theirs > 0.01 else "-"
                print(f"{name:11}{ours:10.2f}{theirs:10.2f} {unit:5}{ratio:>8}", flush=True)
    if args.json:
        print(json.dumps(results))
    else:
        floor = partial(subprocess.run, [sys.executable, "-c", "pass"])
        print(f"python -c pass: {statistics.median(milliseconds(floor) for _ in range(30)):.2f} ms")


if __name__ == "__main__":
    main()
