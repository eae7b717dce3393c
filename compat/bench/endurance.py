"""Kills and upgrades under load, at random moments: python -m compat.bench.endurance --help"""

import os
import random
import re
import signal
import statistics
import time
from argparse import ArgumentDefaultsHelpFormatter, ArgumentParser
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from itertools import pairwise

import psutil

from compat.harness import Server, wait_until
from compat.harness.lifecycle import is_alive, keeper_pid
from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.tmux.running import ask

# None of these starts a process to wait. The counter splits each escape sequence over two writes.
COUNTER = (
    r"""i=0; while :; do i=$((i+1)); printf '\033[3'; read -t 0.5; printf '1m%d\033[m\n' $i; done"""
)
FLOOD = r"""while :; do printf '\033[32m%d\033[m\n' {1..200}; read -t 0.05; done"""
LISTENER = ("sed", "-u", "s/^/got-/")
LISTENERS = 5
# Long enough for a pane to be opening, open or closing, and for a checkpoint to be on its way.
_MOMENT_SECONDS = 0.06
# The counters' history must not fill between two looks at it.
_ROUNDS_A_LOOK = 100


class Trial:
    """A server under load, with a client attached. Commands come from this process, to be cheap."""

    def __init__(self, mux, counters, chance):
        self.mux, self.chance, self._side_work = mux, chance, ThreadPoolExecutor(1)
        mux("new", "-d", *LISTENER)
        self.listeners = [self._open(*LISTENER) for _ in range(LISTENERS - 1)]
        self.counters = [self._open("bash", "-c", COUNTER) for _ in range(counters)]
        self._open("bash", "-c", FLOOD)
        self.waiter = self._open("read x; exit 7")
        self("set", "-pt", self.waiter, "remain-on-exit", "on")
        self.pids = self._pane_pids()
        self.terminal = mux.terminal("attach")
        self.terminal.wait_for("[0]")

    def __call__(self, *words):
        answer = ask(Invocation(["tmux"]), str(self.mux.socket), words)
        if answer.status:
            raise Failure(answer.errors)
        return answer.output.strip()

    def _open(self, *program):
        return self("neww", "-dPF#D", *program)

    def _pane_pids(self):
        return dict(line.split() for line in self("lsp", "-aF#D #{pane_pid}").splitlines())

    def server(self):
        """None if it does not answer."""
        with suppress(Failure):
            return int(self("display", "-p", "#{pid}"))
        return None

    def reach_a_random_moment(self):
        """Returns the work that may be under way, which the blow may cut short."""
        side_work = self._side_work.submit(self._open_and_close)
        time.sleep(self.chance.random() * _MOMENT_SECONDS)
        return side_work

    def _open_and_close(self):
        with suppress(Failure):
            self("killp", "-t", self._open("cat", "-"))

    def check(self, word):
        """Every pane has the program that it had, and those that listen answer."""
        pids = self._pane_pids()
        lost = self.pids.items() - pids.items()
        assert not lost and all(map(is_alive, self.pids.values())), (word, lost, self.mux.log)
        leftovers = [["killp", "-t", pane] for pane in pids.keys() - self.pids.keys()]
        typing = [["send", "-t", pane, word, "Enter"] for pane in self.listeners]
        self(*(each for command in typing + leftovers for each in (*command, ";")))
        answered = f"#{{?#{{C:got-{word}}},y,}}"
        wait_until(lambda: self("lsp", "-aF", answered).count("y") == LISTENERS)
        self.terminal.wait_for(f"got-{word}")
        self.terminal.received = b""

    def check_counters(self):
        for pane in self.counters:
            numbers = list(map(int, self("capturep", "-pS-", "-t", pane).split()))
            assert numbers and all(b == a + 1 for a, b in pairwise(numbers)), (pane, numbers)

    def descriptors(self):
        """The fewest in a second, since a save or a look at a process opens some for a moment."""
        processes = [psutil.Process(pid) for pid in (self.server(), keeper_pid(self.mux))]
        looks = [time.sleep(0.05) or [each.num_fds() for each in processes] for _ in range(20)]
        return list(map(min, zip(*looks, strict=True)))


def upgrades(trial, rounds):
    descriptors = None
    for number in range(rounds):
        old, side_work, word = trial.server(), trial.reach_a_random_moment(), f"u{number}u"
        trial.terminal.type(f"{word}\r")
        trial("upgrade-server")
        side_work.result()
        assert trial.server() not in (old, None)
        trial.check(word)
        descriptors = descriptors or trial.descriptors()
        if (rounds - number) % _ROUNDS_A_LOOK == 1:
            trial.check_counters()
    assert trial.descriptors() == descriptors, descriptors
    trial("send", "-t", trial.waiter, "Enter")
    trial.mux.wait_for_format("#{pane_dead_status}", "7", trial.waiter)
    pauses = list(map(float, re.findall(r"a pause of ([\d.]+) s", trial.mux.log)))
    pause = f"median {statistics.median(pauses):.2f} s, longest {max(pauses):.2f} s"
    return f"no byte, process or descriptor was lost; pause: {pause}"


def kills(trial, rounds):
    """Of the server, of the keeper, or of a server that is still loading after the last kill."""
    left, blows = rounds, []
    while left:
        blow = trial.chance.choice(["server", "server", "keeper", "loading"][: 3 + (left > 1)])
        server, keeper = trial.server(), keeper_pid(trial.mux)
        side_work, word = trial.reach_a_random_moment(), f"k{left}k"
        os.kill(keeper if blow == "keeper" else server, signal.SIGKILL)
        if blow == "keeper":
            wait_until(lambda keeper=keeper: keeper_pid(trial.mux) != keeper)
        elif blow == "loading":
            _kill_successor(trial, server, keeper)
            blows.append("server")
        blows.append(blow)
        left = rounds - len(blows)
        side_work.result()
        wait_until(trial.server)
        trial.terminal.type(f"{word}\r")
        trial.check(word)
    counts = ", ".join(f"{blows.count(each)} {each}" for each in ("server", "loading", "keeper"))
    return f"{counts}; every pane lived and answered, and the client stayed"


def _kill_successor(trial, server, keeper):
    def successors():
        children = psutil.Process(keeper).children()
        return [each for each in children if each.pid != server and _is_server(each)]

    successor = wait_until(successors)[-1]
    time.sleep(trial.chance.random() * 0.5)
    successor.kill()


def _is_server(process):
    """Each pane's program leads a session."""
    with suppress(psutil.Error, OSError):
        return process.status() != psutil.STATUS_ZOMBIE and os.getsid(process.pid) != process.pid
    return False


def main():
    parser = ArgumentParser(formatter_class=ArgumentDefaultsHelpFormatter)
    parser.add_argument("--kills", type=int, default=1000, help="of the server or the keeper")
    parser.add_argument("--upgrades", type=int, default=1000, help="handoffs")
    parser.add_argument("--panes", type=int, default=20, help="that print, besides a flood")
    parser.add_argument("--seed", type=int, default=1, help="for the moments and the victims")
    given = parser.parse_args()
    for run, rounds in ((kills, given.kills), (upgrades, given.upgrades)):
        if rounds:
            with Server() as mux:
                trial = Trial(mux, given.panes, random.Random(given.seed))
                started, outcome = time.monotonic(), run(trial, rounds)
                each = (time.monotonic() - started) / rounds
                assert "Traceback" not in mux.log, mux.log
            print(f"{rounds} {run.__name__}, {each:.2f} s each: {outcome}", flush=True)


if __name__ == "__main__":
    main()
