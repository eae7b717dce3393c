"""Typing beside twenty busy agents: python -m compat.bench.busy_agents [TMUX]

Each agent is a stand-in that streams a reply under a spinner, and redraws its whole screen ten
times a second. They are in windows of their own, or tiled beside the typist. Under a name that is
no agent's, the same output shows what detection adds. Linux only: it reads /proc.
"""

import random
import statistics
import sys
import tempfile
import time
from pathlib import Path

from compat.bench.driving import UNIQUE_KEYS, Mux, milliseconds
from compat.bench.versus import words
from compat.harness import HERDRMUX, wait_until

AGENTS = 20
STAND_IN = """
import itertools, os, sys, time
reply = open(sys.argv[1]).read().split("\\n")
for frame in itertools.count():
    columns, rows = os.get_terminal_size()
    shown = (reply[(frame // 3 + n) % len(reply)][: columns - 3] for n in range(rows - 5))
    lines = [f"  \\x1b[38;5;250m{line}\\x1b[m" for line in shown]
    lines += [f"\\x1b[33m{'·✢✳✶✻✽'[frame % 6]} Thinking…\\x1b[m ({frame // 10}s)"]
    lines += ["─" * (columns - 1), "❯", "─" * (columns - 1), "  esc to interrupt"]
    os.write(1, ("\\x1b[?2026h\\x1b[H" + "\\x1b[K\\n".join(lines) + "\\x1b[?2026l").encode())
    time.sleep(0.1)
"""


def start_agents(mux, program, is_tiled):
    mux.start("echo READY; cat")
    for _ in range(AGENTS):
        mux.run("split-window" if is_tiled else "new-window", "-d", program)
        mux.run("select-layout", "tiled")


def measure(mux):
    """The median and 95th percentile of a key's echo in ms, and the server's share of a core."""
    schedule = Path("/proc", mux.run("display-message", "-p", "#{pid}"), "schedstat")

    def used():
        return int(schedule.read_text().split()[0]) / 1e9

    with mux.attached() as terminal:
        terminal.wait_for("READY")
        terminal.drain(4)
        samples, used_before, started = [], used(), time.monotonic()
        for key in UNIQUE_KEYS:
            samples.append(milliseconds(lambda k=key: (terminal.type(k), terminal.wait_for(k))))
            terminal.drain(0.053)
        share = (used() - used_before) / (time.monotonic() - started)
    steps = statistics.quantiles(samples, n=20)
    return steps[9], steps[18], share


def trial(executable, name, is_tiled):
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        home, rng = Path(folder), random.Random(1)
        (home / name).write_text(STAND_IN)
        (home / "reply").write_text("\n".join(words(rng, 20) for _ in range(200)))
        mux = Mux(executable, home, home)
        try:
            start_agents(mux, f"{sys.executable} -IS {home / name} {home / 'reply'}", is_tiled)
            if name == "claude":
                wait_until(
                    lambda: mux.run("display", "-p", "#{server_agents_working}") == f"{AGENTS}"
                )
            return measure(mux)
        finally:
            mux.run("kill-server", check=False)


def main(tmux=None):
    subjects = [("herdrmux", HERDRMUX, "claude"), ("no detection", HERDRMUX, "other")]
    print(f"{'':22}{'echo':>9}{'95th':>12}{'server':>9}")
    for layout in ("windows", "tiled"):
        for label, executable, name in subjects + [("tmux", tmux, "other")] * bool(tmux):
            median, late, share = trial(executable, name, layout == "tiled")
            print(f"{layout:9}{label:13}{median:6.1f} ms{late:9.1f} ms{share:9.1%}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:2])
