"""For the tests and benchmarks that upgrade, crash and restart a private server."""

import contextlib
import json
import os
import re
import signal
from pathlib import Path

import psutil

from compat.harness import PATIENCE, wait_until

# Prints numbered lines in a colour, slowly, and splits every escape sequence over two writes.
COUNTER = (
    r"i=0; while :; do i=$((i+1)); printf '\033[3'; sleep {pause}; printf '1m%d\033[m\n' $i; done"
)


def server_pid(mux):
    return int(mux.format("#{pid}"))


def keeper_pid(mux):
    return int(wait_until(lambda: re.findall(r"the keeper is process (\d+)", mux.log))[-1])


def pane_pids(mux):
    return dict(line.split() for line in mux("lsp", "-aF", "#D #{pane_pid}").splitlines())


def is_alive(pid):
    """A zombie keeps its sockets open until its last thread has ended."""
    try:
        process = psutil.Process(int(pid))
        return process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
    except psutil.NoSuchProcess:
        return False


def counted(mux, pane):
    return mux("capture-pane", "-p", "-S", "-", "-t", pane).split()


def cut_power(mux):
    """End the server, the keeper and every program, with no chance to react."""
    roots = [psutil.Process(pid) for pid in (server_pid(mux), keeper_pid(mux))]
    processes = {*roots, *roots[1].children(recursive=True)}
    for number in (signal.SIGSTOP, signal.SIGKILL):
        for process in (*roots, *processes):
            with contextlib.suppress(ProcessLookupError):
                os.kill(process.pid, number)
    wait_until(lambda: not any(is_alive(process.pid) for process in processes))


def snapshot_paths(mux, pattern="*.json"):
    return sorted(Path(mux.env["HOME"]).glob(f".local/state/herdrmux/*/snapshots/{pattern}"))


def wait_for_snapshot(mux, condition, timeout=PATIENCE):
    """Until the open snapshot's panes meet the condition."""

    def panes():
        with contextlib.suppress(LookupError, FileNotFoundError):
            saved = json.loads(snapshot_paths(mux, "*.open.json")[-1].read_text())
            return [pane for window in saved["windows"] for pane in window["panes"]]
        return []

    wait_until(lambda: panes() and condition(panes()), lambda: str(panes()), timeout)
