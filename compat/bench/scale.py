"""The usual size and ten times that: python -m compat.bench.scale [TMUX]

The larger has 500 panes, 50 agents, 10 clients and a million lines of history. Each figure is the
median in ms, and includes the start of any command that it runs.
"""

import itertools
import statistics
import sys
import time

from compat import harness
from compat.harness import HERDRMUX, Server, stand_in_agent, wait_until
from compat.harness.lifecycle import snapshot_paths

_FILL = r"seq -f $(printf '\033[32m%%g\033[m_of_the_log_of_a_long_build') 2600; exec cat"


def _fill(server, size):
    server("start", ";", "set", "-g", "history-limit", "2800", ";", "new", "-ds0", "cat")
    script = [f"new -ds{number} cat" for number in range(1, size)]
    agent = " ".join(stand_in_agent.command())
    for number in range(size):
        for window in range(1, 11):
            script += [f"neww -dt{number}:{window} '{agent if window % 2 else 'cat'}'"]
            script += [
                f'splitw -dt{number}:{window} "$FILL" ; selectl -t{number}:{window} tiled'
            ] * 4
    server("setenv", "-g", "FILL", _FILL)
    server("source", "-", stdin="\n".join(script))
    wanted = 100_000 * size
    wait_until(
        lambda: sum(map(int, server("lsp", "-aF#{history_size}").split())) > wanted, timeout=120
    )


def _median(action, terminals, times=9):
    samples = []
    for _ in range(times):
        for terminal in terminals:
            terminal.read()
        started = time.perf_counter()
        action()
        samples.append(time.perf_counter() - started)
    return statistics.median(samples) * 1000


def measure(executable, size):
    with Server(executable, flags=("-f", "/dev/null")) as server:
        _fill(server, size)
        terminals = [server.terminal("attach", f"-t{number}:0") for number in range(size)]
        for number, terminal in enumerate(terminals):
            terminal.wait_for(f"[{number}]")
        first, keys = terminals[0], map(chr, itertools.count(0x100))
        widths = itertools.cycle(("60", "100"))

        def type_a_key():
            start, deadline = len(first.received), time.monotonic() + harness.PATIENCE
            first.type(key := next(keys))
            while key.encode() not in first.received[start:]:  # wait_until's pauses would count
                assert time.monotonic() < deadline, f"no echo\n{first.text}"
                first.read()

        def save():
            """The server first waits half a second for further changes."""
            server("renamew", "-t0:1", name := f"name{ord(next(keys))}")
            wait_until(lambda: any(name in path.read_text() for path in snapshot_paths(server)))

        actions = {
            "type a key": type_a_key,
            "list all panes": lambda: server("lsp", "-a"),
            "switch window": lambda: server("next", "-t0"),
            "split and close": lambda: server("splitw", "-t0:0", "cat", ";", "killp", "-t0:0"),
            "resize a window": lambda: server("resizew", "-t0:2", "-x", next(widths)),
        }
        if executable == HERDRMUX:
            actions["list agents"] = lambda: server.api("agent.list")
            actions["save"] = save
            actions["upgrade"] = lambda: server("upgrade")
        return {
            name: _median(action, terminals, 3 if name == "upgrade" else 9)
            for name, action in actions.items()
        }


def main(*others):
    harness.PATIENCE = 150  # one command starts 500 programs
    columns = [measure(each, size) for each in (HERDRMUX, *others) for size in (1, 10)]
    print(f"{'':18}" + "".join(f"{name:>10}" for name in ("1x", "10x", "tmux 1x", "tmux 10x")))
    for name in columns[0]:
        print(f"{name:18}" + "".join(f"{each[name]:10.1f}" for each in columns if name in each))


if __name__ == "__main__":
    main(*sys.argv[1:])
