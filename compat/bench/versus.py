"""Measure a tmux-compatible executable beside real tmux, from the outside, in one run.

    python -m compat.bench.versus CANDIDATE REFERENCE [--only plain,echo] [--recordings FOLDER]
        [--rounds 3] [--seed 1] [--json]

Every figure is a cost (lower is better), so a ratio under 1 means the candidate is ahead.
`--only` takes the names in MEASURES here, in WORK of heavy_work.py, and of the real streams.
The two take turns, and the median round is reported. Linux only: it reads /proc.
"""

from __future__ import annotations

import argparse
import json
import random
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

from compat.bench.driving import COLUMNS, ROWS, UNIQUE_KEYS, Mux, milliseconds, processor_time
from compat.bench.heavy_work import WORK, Figures
from compat.bench.plugin_start import start_with_plugins
from compat.bench.real_streams import real_streams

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
    return mux.memory()


def idle(mux: Mux) -> float:
    """Processor time a second with 50 silent panes."""
    mux.start("sleep 600")
    mux.add_windows(49, "sleep 600")
    pids = mux.own_pids()
    time.sleep(3)
    before = processor_time(pids)
    time.sleep(4)
    return max(processor_time(pids) - before, 0) / 4


MEASURES: dict[str, tuple[Callable[[Mux], float], str]] = {
    **{name: (partial(flood, name), "ms") for name in STREAMS},
    "echo": (partial(echo, beside_flood=False), "ms"),
    "echo-flood": (partial(echo, beside_flood=True), "ms"),
    "command": (command, "ms"),
    "start": (cold_start, "ms"),
    "attach": (attach, "ms"),
    "plugins": (start_with_plugins, "ms"),
    "memory": (memory, "MiB"),
    "idle": (idle, "ms/s"),
}
# `python -c pass` is timed in each round of these, because a machine's speed drifts.
BESIDE_PYTHON = ("start", "attach")


def python_start() -> float:
    start = partial(subprocess.run, [sys.executable, "-c", "pass"])
    return statistics.median(milliseconds(start) for _ in range(9))


def measure_once(name: str, executable: str, streams: Path) -> Figures:
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        mux = Mux(executable, Path(home), streams)
        try:
            if name in WORK:
                return WORK[name](mux)
            measure, unit = MEASURES.get(name) or (partial(flood, name), "ms")
            floor = {(f"{name}-python", "ms"): python_start()} if name in BESIDE_PYTHON else {}
            return {(name, unit): measure(mux), **floor}
        finally:
            mux.run("kill-server", check=False)


def median_of(rounds: tuple[Figures, ...], row: tuple[str, str]) -> float | None:
    return statistics.median(each[row] for each in rounds) if row in rounds[0] else None


def table_row(name: str, ours: float, theirs: float | None, unit: str) -> str:
    ratio = f"{ours / theirs:.2f}x" if theirs and theirs > 0.01 else "-"
    return (
        f"{name:22}{ours:10.2f}{'-' if theirs is None else f'{theirs:.2f}':>10} {unit:7}{ratio:>8}"
    )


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
        known = [*MEASURES, *real, *WORK]
        names = args.only.split(",") if args.only else known
        if set(names) - set(known):
            parser.error(f"--only takes these: {', '.join(known)}")
        for name in names:
            if name in real:
                data = real[name]()
                Path(folder, name).write_bytes(data * -(-STREAM_BYTES // len(data)))
            executables = args.candidate, args.reference
            rounds = [
                [measure_once(name, executable, Path(folder)) for executable in executables]
                for _ in range(args.rounds)
            ]
            for row in rounds[0][0]:
                ours, theirs = (median_of(side, row) for side in zip(*rounds, strict=True))
                results[row[0]] = {"candidate": ours, "reference": theirs, "unit": row[1]}
                if not args.json:
                    print(table_row(row[0], ours, theirs, row[1]), flush=True)
    if args.json:
        print(json.dumps(results))


if __name__ == "__main__":
    main()
