"""Import random servers of a real tmux, and compare.

    python -m compat.fuzz.importing TMUX [SEED [COUNT]]

It ends by timing the import of 100 panes with 2,000 lines each.
"""

import random
import sys
import time

from compat import harness
from compat.harness import Server, wait_until

NAMES = (
    "work",
    "two words",
    "it's",
    'say "x"',
    "#x ##y",
    "a;b",
    "tab\there",
    "日本語 é",
    "-dash",
    "$HOME",
)
PRINTER = r"""
i=0; while [ $i -lt $1 ]; do i=$((i+1))
printf '\033[3%dmline %d\033[m 字 %0*d\n' $((i%8)) $i $((i%5*30)) 0; done
printf '\033]2;printed %s\007' "$1"; exec cat
"""
SHAPE = (
    "#S|#{session_group}|#I|#W|#{window_layout}|#{window_zoomed_flag}#{window_active}"
    "#{window_last_flag}#{window_id}|#P#{pane_active}#{pane_last}|#{pane_current_path}|#T"
)


def settle(tmux):
    wait_until(
        lambda: all("printed" in title for title in tmux("lsp", "-aF#T").split("\n")), timeout=120
    )


def grow(tmux, chance, most_sessions=10, most_panes=100):
    (tmux.home / "print").write_text(PRINTER)
    for name in NAMES:
        (tmux.home / f"d{name}").mkdir()

    def program():
        folder = str(tmux.home / f"d{chance.choice(NAMES)}").replace("#", "##")
        return "-c", folder, "sh", str(tmux.home / "print"), str(chance.choice((0, 3, 40, 300)))

    def some(kind, name):
        return chance.choice(
            tmux(f"list-{kind}", *["-a"] * (kind != "sessions"), f"-F#{{{name}}}").split("\n")
        )

    for name in chance.sample(NAMES, chance.randint(1, most_sessions)):
        size = f"-x{chance.randint(60, 200)}", f"-y{chance.randint(20, 60)}"
        grouped = tmux.socket.exists() and chance.random() < 0.2
        how = (
            ("-t", some("sessions", "session_id"))
            if grouped
            else (*size, "-n", "first", *program())
        )
        tmux("new", "-d", "-s", name, *how)
    for _ in range(chance.randint(1, most_panes - most_sessions)):
        pane, session = some("panes", "pane_id"), some("sessions", "session_id")
        place = f"{session}:{chance.randrange(30)}"
        making = ("neww", "-t", place, "-n", chance.choice(NAMES), *program())
        splitting = ("splitw", "-t", pane, chance.choice(("-h", "-v", "-hb", "-vf")), *program())
        tmux.run(*chance.choice((making, splitting, splitting)))
        changes = (
            ("selectp", "-t", pane),
            ("resizep", "-t", pane, chance.choice(("-Z", "-L", "-D"))),
            ("selectl", "-t", pane, chance.choice(("tiled", "main-vertical"))),
            ("selectw", "-t", pane),
            ("linkw", "-d", "-s", pane, "-t", place),
        )
        tmux.run(*chance.choice(changes))
    settle(tmux)


def text_of(server, pane):
    lines = server("capture-pane", "-peJ", "-S-", "-t", pane).split("\n")
    # Versions spell a return to plain text differently, and may put it on the next line.
    spelled = "\n".join(line.rstrip() for line in lines).replace("\x1b[0m", "\x1b[39m")
    return spelled.replace("\x1b[49m", "").rstrip()


def listing(tmux):
    """All that can be asked of it."""
    panes = tmux("lsp", "-aF", "#D").split("\n")
    asked = (["lsk"], ["show", "-g"], ["show", "-gw"], ["show", "-s"], ["lsb"], ["showenv", "-g"])
    shape = tmux("lsp", "-aF", f"{SHAPE}|#D|#{{pane_pid}}|#{{pane_width}}x#{{pane_height}}")
    return [shape, *(tmux(*words) for words in asked), *(text_of(tmux, pane) for pane in panes)]


def import_from(mux, tmux, *flags):
    return mux("import", "--tmux", tmux.executable, "--socket-path", str(tmux.socket), *flags)


def compare(program, seed, **sizes):
    """The number of panes. Raises AssertionError at a difference."""
    with Server(program, ["-f/dev/null"]) as tmux, Server() as mux:
        grow(tmux, random.Random(seed), **sizes)
        before = listing(tmux)
        import_from(mux, tmux)
        assert listing(tmux) == before, "tmux has changed"
        for ours, theirs in zip(
            *(each("lsp", "-aF", SHAPE).split("\n") for each in (mux, tmux)), strict=True
        ):
            assert ours == theirs, f"\n{ours}\n{theirs}"
        panes = set(tmux("lsp", "-aF#D").split("\n"))
        for pane in panes:
            ours, theirs = text_of(mux, pane), text_of(tmux, pane)
            assert ours.startswith(theirs), f"{pane}\n{ours[-300:]!r}\n{theirs[-300:]!r}"
        return len(panes)


def seconds_for_100_panes(program):
    with Server(program, ["-f/dev/null"]) as tmux, Server() as mux:
        (tmux.home / "print").write_text(PRINTER)
        tmux(
            "start",
            ";",
            "set",
            "-g",
            "history-limit",
            "5000",
            ";",
            "new",
            "-d",
            "-x200",
            "sh print 2000",
        )
        for _ in range(99):
            tmux("neww", "sh print 2000")
        settle(tmux)
        started = time.monotonic()
        import_from(mux, tmux)
        return time.monotonic() - started


def main(program, seed="1", count="10"):
    harness.PATIENCE = 90  # one command imports 100 panes
    for number in range(int(seed), int(seed) + int(count)):
        print(f"seed {number}: {compare(program, number)} panes are the same", flush=True)
    print(f"100 panes of 2,000 lines: {seconds_for_100_panes(program):.1f} s")


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
