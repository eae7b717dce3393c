"""How long copy mode takes on a long history, beside tmux 3.6a.

python -m compat.bench.copy_speed TMUX [LINES]

Each figure is the best of a few calls from a shell, with a client attached at 200x50.
The call's own start is included: the first row shows how much that is.
"""

import shlex
import sys
import time

from compat.harness import HERDRMUX, Server

ROUNDS = 3
_BOTTOM = "send -X history-bottom"
# What is done first, what is timed, and a format that is true once it has worked.
_STEPS = {
    "a call that does nothing": ("has", "has", "#{pid}"),
    "open": ("has", "copy-mode", "#{pane_in_mode}"),
    "page up": ("has", "send -X page-up", "#{scroll_position}"),
    "text on every line": (_BOTTOM, "send -X search-backward request", "#{search_present}"),
    "text at the far end": (_BOTTOM, "send -X search-backward oldest", "#{search_present}"),
    "pattern at the far end": (_BOTTOM, "send -X search-backward o[a-z]+t.m", "#{search_present}"),
    "text that is nowhere": (_BOTTOM, "send -X search-backward absent", "#{!:#{search_present}}"),
    "copy everything": (
        f"send -X history-top ; send -X begin-selection ; {_BOTTOM}",
        "send -X copy-selection-and-cancel",
        "#{e|>:#{buffer_size},#{history_size}}",
    ),
}


def _log(count):
    """Coloured, with some lines that are not ASCII and some that wrap."""
    levels = ("\x1b[32mINFO\x1b[m", "\x1b[33mWARN\x1b[m", "DEBUG", "✓ done")
    lines = (
        f"{n:07} {levels[n % 4]} request /api/items/{n * 7919 % 10007} took {n % 977} ms"
        + " and then some more" * (12 * (n % 50 == 0))
        for n in range(count)
    )
    return "\n".join(("oldest marker", *lines, "the end", ""))


def _time(server, terminal, first, timed, worked):
    server(*shlex.split(first))
    terminal.read()
    start = time.perf_counter()
    server(*shlex.split(timed))
    seconds = time.perf_counter() - start
    if server.format(worked) in ("", "0"):
        sys.exit(f"{server.executable}: `{timed}` did not work")
    return seconds


def measure(executable, count):
    with Server(executable) as server:
        (server.home / ".tmux.conf").write_text(
            f"set -g history-limit {count * 2}\nset -s set-clipboard off\n"
        )
        (server.home / "log").write_text(_log(count))
        server("new-session", "-d", "-x", "200", "-y", "49", "cat log -")
        server.wait_for_text("the end")
        terminal = server.terminal("attach", columns=200, rows=50)
        terminal.wait_for("the end")
        rounds = [[_time(server, terminal, *s) for s in _STEPS.values()] for _ in range(ROUNDS)]
    return [min(times) * 1000 for times in zip(*rounds, strict=True)]


def main(tmux, count="100000"):
    theirs, ours = (measure(executable, int(count)) for executable in (tmux, HERDRMUX))
    print(f"{count + ' lines, in ms':26}{'tmux':>8}{'herdrmux':>10}")
    for name, their, our in zip(_STEPS, theirs, ours, strict=True):
        print(f"{name:26}{their:8.0f}{our:10.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:]) if len(sys.argv) in (2, 3) else sys.exit(__doc__)
