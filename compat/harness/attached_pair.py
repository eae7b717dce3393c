"""tmux 3.6a and herdrmux attached side by side, to compare their screens as they go."""

import difflib
import time
from contextlib import ExitStack, contextmanager

from compat.harness import HERDRMUX, Server
from compat.recorded.screens import snapshot

_AGREEMENT_SECONDS = 4


class Pair:
    def __init__(self, servers, terminals):
        self.servers, self.terminals = servers, terminals

    def run(self, *words):
        for server in self.servers:
            server.run(*words)

    def differences(self):
        """The rows that differ, tmux's first; empty as soon as the screens agree twice running."""
        deadline, agreed = time.monotonic() + _AGREEMENT_SECONDS, 0
        while agreed < 2 and time.monotonic() < deadline:
            time.sleep(0.1)
            theirs, ours = map(snapshot, self.terminals)
            agreed = agreed + 1 if theirs == ours else 0
        return "\n".join(difflib.unified_diff(theirs, ours, "tmux", "herdrmux", n=0, lineterm=""))


@contextmanager
def attached_pair(tmux, config, columns, rows):
    with ExitStack() as stack:
        servers = [stack.enter_context(Server(each)) for each in (tmux, HERDRMUX)]
        for server in servers:
            (server.home / ".tmux.conf").write_bytes(config)
        words = ("new-session", "-s", "work", "-n", "one", "-c", "/usr", "cat")
        terminals = [server.terminal(*words, columns=columns, rows=rows) for server in servers]
        for terminal in terminals:
            terminal.wait_until(lambda each=terminal: each.read() or b"\x1b[?25l" in each.received)
        yield Pair(servers, terminals)
