"""Random commands, API calls, attaches, resizes, floods and upgrades on one private server.

python -m compat.fuzz.soak [SECONDS [SEED]]
"""

import random
import sys
import time
from contextlib import suppress

import psutil

from compat.fuzz import commands as command_fuzz
from compat.harness import Server, wait_until
from compat.harness.lifecycle import keeper_pid, server_pid
from herdrmux.api.protocol.schema import schema
from herdrmux.errors import CodedError

_REQUESTS = schema()["schemas"]["request"]
# These end the server, reach outside it, run a given command, or wait.
_LEFT_OUT = (
    "server.",
    "integration.",
    "worktree.",
    "plugin.",
    "events.",
    "terminal.",
    "agent.start",
)
_LEFT_OUT += ("pane.exec", "pane.wait", "agent.wait", "agent.prompt", "layout.apply")
_TEXTS = ("", "a", "é漢", "\0", "\ud800", "#{S}", "-1", "x" * 5000, "/usr", "enter", "claude")
_NUMBERS = (0, 1, 2, 5, 100, -1, 2**31, 2**64)
_KEYS = (
    "\x02c",
    '\x02"',
    "\x02%",
    "\x02z",
    "\x02[",
    "\x02w",
    "\x02G",
    "\x02B",
    "q",
    "\x1b[A",
    "text\r",
)
_OPENING = (
    "set -g default-command 'exec cat' ; set -g exit-empty off ; set -g detach-on-destroy off ; "
    "new -d -s b -n one ; neww -t b: -n two ; new -d -s a -n one ; splitw -t a: ; neww -t a: -n two"
)


class Soak:
    def __init__(self, mux, rng):
        self.mux, self.rng, self.terminals, self.ids = mux, rng, [], {}
        self.calls = [
            each["properties"]
            for each in _REQUESTS["oneOf"]
            if not each["properties"]["method"]["const"].startswith(_LEFT_OUT)
        ]

    def value(self, shape, name=""):
        rng = self.rng
        if "$ref" in shape:
            return self.value(_REQUESTS["$defs"][shape["$ref"].rpartition("/")[2]], name)
        if choices := shape.get("oneOf") or shape.get("anyOf"):
            return self.value(rng.choice(choices), name)
        if choices := shape.get("enum") or ("const" in shape and [shape["const"]]):
            return rng.choice(choices)
        kind = shape.get("type")
        kind = rng.choice(kind) if isinstance(kind, list) else kind
        if kind == "object":
            fields, needed = shape.get("properties", {}).items(), shape.get("required", ())
            return {k: self.value(v, k) for k, v in fields if k in needed or rng.random() < 0.5}
        if kind == "array":
            return [self.value(shape.get("items", {}), name) for _ in range(rng.randrange(3))]
        ids = next((ids for word, ids in self.ids.items() if word in name and ids), _TEXTS)
        pools = {"string": ids, "integer": _NUMBERS, "number": (0.3, *_NUMBERS), "null": [None]}
        return rng.choice(pools.get(kind, (True, False)))

    def call(self):
        panes = self.mux.api("pane.list")["panes"]
        self.ids = {k: [each[f"{k}_id"] for each in panes] for k in ("pane", "tab", "workspace")}
        self.ids["target"] = self.ids["pane"]
        for call in self.rng.choices(self.calls, k=5):
            with suppress(CodedError):
                self.mux.api(call["method"]["const"], **self.value(call["params"]))

    def command(self):
        moves = (command_fuzz.GAME.move(self.rng) for _ in range(5))
        self.mux.run("source", "-", stdin="\n".join(moves))

    def attach(self):
        self.terminals.append(self.mux.terminal("attach"))
        if len(self.terminals) > 3:
            self.terminals.pop(0).close()

    def use_terminal(self):
        for terminal in self.terminals:
            terminal.resize(self.rng.randint(2, 200), self.rng.randint(2, 60))
            terminal.type("".join(self.rng.choices(_KEYS, k=3)))

    def flood(self):
        self.mux.run("splitw", "-d", self.rng.choice(["seq 50000", "head -c 99999 /dev/urandom"]))

    def upgrade(self):
        self.mux("upgrade")

    def clear(self):
        while self.terminals:
            self.terminals.pop().close()
        for session in self.mux("ls", "-F#{session_id}").split():
            self.mux.run("kill-session", "-t", session)
        self.mux("source", "-", stdin=_OPENING)

    def play(self, seconds, upgrades):
        moves = self.call, self.command, self.attach, self.use_terminal, self.flood, self.upgrade
        deadline, count = time.monotonic() + seconds, 0
        while time.monotonic() < deadline:
            self.rng.choices(moves, (30, 30, 3, 15, 3, upgrades))[0]()
            if (count := count + 1) % 60 == 0:
                self.clear()
        self.clear()
        return count


def main(seconds="300", seed="1"):
    """The first half has upgrades. The second has none, so that any growth shows."""
    with Server() as mux:
        mux("start", ";", "source", "-", stdin=_OPENING)
        soak = Soak(mux, random.Random(int(seed)))
        for part in range(8):
            moves = soak.play(float(seconds) / 8, upgrades=part < 4)
            if "Traceback" in mux.log:
                sys.exit(mux.log)
            server, keeper = (psutil.Process(pid) for pid in (server_pid(mux), keeper_pid(mux)))
            children = keeper.children() + server.children()
            wait_until(lambda each=children: not any(map(_is_zombie, each)))
            print(
                f"{moves} moves; descriptors {server.num_fds()} + {keeper.num_fds()}; "
                f"MiB {server.memory_info().rss >> 20} + {keeper.memory_info().rss >> 20}",
                flush=True,
            )


def _is_zombie(process):
    with suppress(psutil.NoSuchProcess):
        return process.status() == psutil.STATUS_ZOMBIE
    return False


if __name__ == "__main__":
    main(*sys.argv[1:])
