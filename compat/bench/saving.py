"""What a crash loses, what saved history costs: python -m compat.bench.saving [crash] [history]

Each pane has a full history of coloured rows, and prints one more a second.
"""

import os
import random
import re
import signal
import sys
import time

import psutil

from compat.harness import Server, wait_until
from compat.harness.lifecycle import server_pid

_WORDS = "".join(rf"\033[38;5;{17 * n + 9}mword{n}-%d\033[m " for n in range(8))
# It starts no process to wait. Its argument is how many rows to print at once.
_PRINTER = rf"""
row() {{ printf '{_WORDS} row=%d\n' $RANDOM $RANDOM $RANDOM $RANDOM $RANDOM $RANDOM $i $i $i; }}
for ((i = 1; i <= $0; i++)); do row; done
for ((;; i++)); do row; read -t 1; done
"""
_SETTLING_SECONDS, _MEASURED_SECONDS = 10, 30


def _fill(mux, panes, rows):
    mux("start", ";", "set", "-g", "history-limit", str(rows), ";", "new", "-dx200", "-y50", "cat")
    # Each has another number of rows, so that their newest blocks are at every stage.
    counts = [rows + 100 + 256 * number // panes for number in range(panes)]
    ids = [mux("neww", "-dPF#D", "bash", "-c", _PRINTER, str(count)) for count in counts]
    for pane, count in zip(ids, counts, strict=True):
        wait_until(lambda pane=pane, count=count: _numbers(mux, pane)[-1:] > [count], timeout=120)
    return ids


def _numbers(mux, pane):
    return [int(each) for each in re.findall(r"row=(\d+)", mux("capturep", "-pS-", "-t", pane))]


def crash(panes=20, crashes=3):
    """A row a second, so the rows that are missing after a crash are the seconds lost."""
    lost = []
    with Server() as mux:
        ids = _fill(mux, panes, 2000)
        for _ in range(crashes):
            before = {pane: _numbers(mux, pane)[-1] for pane in ids}
            time.sleep(_SETTLING_SECONDS + random.random())
            os.kill(server_pid(mux), signal.SIGKILL)
            time.sleep(3)
            wait_until(lambda: mux.run("ls").returncode == 0)
            for pane in ids:
                numbers = _numbers(mux, pane)
                assert len(numbers) > 1800, f"{pane} has only {len(numbers)} rows"
                lost.append(len(set(range(before[pane], numbers[-1])) - set(numbers)))
    mean = sum(lost) / len(lost)
    return f"{panes} panes lost at most {max(lost)} s of output, and {mean:.1f} s on average"


def history(panes=5):
    figures = []
    with Server() as mux:
        _fill(mux, panes, 10_000)
        server = psutil.Process(server_pid(mux))
        for setting in ("off", "on"):
            mux("set", "-g", "@restore-history", setting)
            time.sleep(_SETTLING_SECONDS)
            seconds, written = sum(server.cpu_times()[:2]), server.io_counters().write_bytes
            time.sleep(_MEASURED_SECONDS)
            share = (sum(server.cpu_times()[:2]) - seconds) / _MEASURED_SECONDS
            hourly = (server.io_counters().write_bytes - written) * 3600 / _MEASURED_SECONDS
            figures.append(f"{setting}: {share:.1%} of a core, {hourly / 1e6:.0f} MB an hour")
    return f"{panes} panes of 10,000 rows; " + "; ".join(figures)


TRIALS = {"crash": crash, "history": history}

if __name__ == "__main__":
    for name in sys.argv[1:] or TRIALS:
        print(f"{name}: {TRIALS[name]()}", flush=True)
