"""Upgrades and kills at full size: python -m compat.bench.endurance [upgrades] [server] [keeper]"""

import os
import random
import re
import signal
import statistics
import sys
import time

import psutil

from compat.harness import Server, wait_until
from compat.harness.lifecycle import counted, is_alive, keeper_pid, pane_pids, server_pid

# It splits each escape sequence over two writes, and starts no process to wait.
COUNTER = (
    r"""i=0; while :; do i=$((i+1)); printf '\033[3'; read -t 0.5; printf '1m%d\033[m\n' $i; done"""
)


def _lasting_descriptors(pid):
    """The fewest in a second, since a save or a look at a process opens some for a moment."""
    return min(time.sleep(0.05) or psutil.Process(pid).num_fds() for _ in range(20))


def upgrades(mux, panes=300, rounds=10):
    mux("start", ";", "set", "-g", "remain-on-exit", "on", ";", "new", "-d", "read x; exit 7")
    for _ in range(panes):
        mux("neww", "-d", "bash", "-c", COUNTER)
    pids, descriptors = pane_pids(mux), []
    for _ in range(rounds):
        mux("upgrade")
        descriptors.append([_lasting_descriptors(pid(mux)) for pid in (server_pid, keeper_pid)])
    assert pane_pids(mux) == pids
    assert descriptors == descriptors[:1] * rounds, descriptors
    for pane in list(pids)[1:]:
        numbers = counted(mux, pane)
        assert len(numbers) > rounds and numbers == [str(n + 1) for n in range(len(numbers))], (
            numbers
        )
    mux("send", "-t%0", "Enter")
    mux.wait_for_format("#{pane_dead_status}", "7", "%0")
    pauses = list(map(float, re.findall(r"a pause of ([\d.]+) s", mux.log)))
    median = statistics.median(pauses)
    return f"{rounds} with {panes} panes; pause: median {median:.2f} s, longest {max(pauses):.2f} s"


def kills(mux, victim, rounds=100):
    chance = random.Random(1)
    mux("new", "-d", "while :; do seq 2000; sleep 0.02; done")
    terminal, listeners = mux.terminal("attach"), []
    terminal.wait_for("[0]")
    for number in range(rounds):
        if len(listeners) < 30:
            listeners.append(mux("neww", "-dPF#D", "sed", "-u", "s/^/got-/"))
        pids, old = pane_pids(mux), victim(mux)
        time.sleep(chance.random() * 0.5)
        os.kill(old, signal.SIGKILL)
        wait_until(
            lambda old=old: (
                terminal.read() or (mux.run("ls").returncode == 0 and victim(mux) != old)
            )
        )
        assert pane_pids(mux) == pids and all(map(is_alive, pids.values())), number
        mux(
            *(
                word
                for pane in listeners
                for word in ("send", "-t", pane, f"n{number}", "Enter", ";")
            )
        )
        wait_until(
            lambda n=number: (
                mux("lsp", "-aF", f"#{{?#{{C:got-n{n}}},y,}}").count("y") == len(listeners)
            )
        )
    assert terminal.process.poll() is None, terminal.text
    return f"{rounds} kills; every pane lived and answered, and the client stayed"


TRIALS = {
    "upgrades": upgrades,
    "server": lambda mux: kills(mux, server_pid),
    "keeper": lambda mux: kills(mux, keeper_pid),
}

if __name__ == "__main__":
    for name in sys.argv[1:] or TRIALS:
        with Server() as server:
            print(f"{name}: {TRIALS[name](server)}", flush=True)
