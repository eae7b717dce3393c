"""The second table of `versus`: long histories, long lines, and work that others must not feel.

A figure in "ms cpu" is the processor time of the server and its client. One in "ms echo" is the
slowest echo in another pane meanwhile.
"""

import base64
import contextlib
import itertools
import random
import re
import shutil
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from compat.bench.driving import (
    COLUMNS,
    ROWS,
    UNIQUE_KEYS,
    Mux,
    Terminal,
    milliseconds,
    processor_time,
)
from compat.bench.real_streams import SOURCE

Figures = dict[tuple[str, str], float]  # by name and unit
_END = "QZQZ"


def _printing(mux: Mux, name: str, make: Callable[[], str]) -> str:
    """A command that prints a stream, which is made only once."""
    path = mux.streams / name
    if not path.exists():
        path.write_text(make())
    return f"cat {path}; printf '\\033[m\\n{_END}'; sleep 600"


def _coloured_log(mux: Mux, lines: int) -> str:
    """In 200 colours; one line in eight is longer than the pane is wide."""

    def make() -> str:
        rng = random.Random(lines)
        return "".join(
            f"{n:06} \x1b[38;5;{16 + n % 200}mrequest\x1b[m /api/items/{rng.getrandbits(20)} "
            f"\x1b[1mtook\x1b[m {rng.randrange(999)} ms{' and more' * (12 * (n % 8 == 0))}\n"
            for n in range(lines)
        )

    return _printing(mux, f"log-{lines}", make)


def _wait_for_ends(mux: Mux, panes: int = 1) -> None:
    deadline = time.monotonic() + 600
    while mux.run("list-panes", "-a", "-F", f"#{{?#{{C:{_END}}},y,}}").count("y") < panes:
        if time.monotonic() > deadline:
            raise TimeoutError("a pane never printed all that it had")
        time.sleep(0.2)


def _start(mux: Mux, limit: int, command: str = "") -> None:
    """Session 0 has a pane that echoes, and session `big` the command."""
    mux.start("echo READY; cat")
    mux.run("set-option", "-g", "history-limit", str(limit))
    if command:
        mux.run("new-session", "-d", "-s", "big", "-x", str(COLUMNS), "-y", str(ROWS), command)
        _wait_for_ends(mux)


@contextlib.contextmanager
def _watching(mux: Mux, session: str = "$0", shown: str = "READY") -> Iterator[Terminal]:
    with mux.attached() as terminal:
        terminal.wait_for("READY")
        if session != "$0":
            mux.run("switch-client", "-t", session)
            terminal.wait_for(shown)
        terminal.drain(2)  # for the checkpoints of what came before
        yield terminal


def _cost(mux: Mux, terminal: Terminal, steps: list[Callable[[], object]], pause: float) -> float:
    pids = mux.own_pids() | {terminal.pid}
    before = processor_time(pids)
    for step in steps:
        step()
        terminal.drain(pause)
    used = before
    while (now := processor_time(pids)) > used + 1:  # until all of it has been done
        used = now
        terminal.drain(0.3)
    return now - before


def _slowest_echo(terminal: Terminal, action: Callable[[], object]) -> float:
    def press(key: str) -> None:
        terminal.type(key)
        terminal.wait_for(key)
        terminal.type("\x15")

    slowest, keys = 0.0, itertools.cycle(UNIQUE_KEYS)
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(lambda: (action(), time.sleep(0.3)))
        while not running.done():
            slowest = max(slowest, milliseconds(partial(press, next(keys))))
            terminal.drain(0.005)
    running.result()
    return slowest


def wheel(mux: Mux) -> Figures:
    """150 steps up through a coloured history."""
    _start(mux, 50_000, _coloured_log(mux, 33_000))
    mux.run("set-option", "-g", "mouse", "on")
    with _watching(mux, "big", _END) as terminal:
        cost = _cost(mux, terminal, [partial(terminal.type, "\x1b[<64;10;10M")] * 150, 0.025)
        assert mux.run("display", "-p", "-t", "big:", "#{scroll_position}") == "745"
    return {("wheel", "ms cpu"): cost}


def editor(mux: Mux) -> Figures:
    """300 `C-e` in one half of a split: in nvim, or else in vim."""
    program = "nvim" if shutil.which("nvim") else "vim"
    _start(mux, 2000)
    command = f"{program} -u NONE -N -n -i NONE -R -c 'syntax on | set number' {SOURCE}"
    with _watching(mux) as terminal:
        mux.run("split-window", "-h", command)
        terminal.wait_for("import")
        terminal.drain(1)
        cost = _cost(mux, terminal, [partial(terminal.type, "\x05")] * 300, 0.02)
    return {(f"{program}-scroll", "ms cpu"): cost}


def resizes(mux: Mux) -> Figures:
    """Ten, of the terminal, with 33,000 lines of history."""
    _start(mux, 50_000, _coloured_log(mux, 33_000))
    with _watching(mux, "big", _END) as terminal:
        steps = [partial(terminal.resize, COLUMNS - 5 * n) for n in range(1, 11)]
        cost = _cost(mux, terminal, steps, 0.4)  # tmux passes on one each quarter of a second
    return {("resizes", "ms cpu"): cost}


def stalls(mux: Mux) -> Figures:
    """With 100,000 coloured lines in a pane that nobody watches."""
    _start(mux, 200_000, _coloured_log(mux, 100_000))
    with _watching(mux) as terminal:

        def stall(*words: str) -> float:
            return _slowest_echo(terminal, partial(mux.run, *words, "-t", "big:"))

        figures = {
            ("stall-capture", "ms echo"): stall("capture-pane", "-peJ", "-S", "-"),
            ("stall-resize", "ms echo"): stall("resize-window", "-x", "70"),
        }
        mux.run("copy-mode", "-t", "big:", ";", "send", "-t", "big:", "-N", "900", "-X", "page-up")
        return figures | {("stall-copy-resize", "ms echo"): stall("resize-window", "-x", "100")}


def true_colour(mux: Mux) -> Figures:
    """400,000 cells, each of its own colour. Memory is what they add, and what then stays."""
    cells = (f"\x1b[38;2;{n >> 16};{n >> 8 & 255};{n & 255}mx" for n in range(400_000))
    command = _printing(mux, "true-colour", lambda: "".join(cells))
    _start(mux, 50_000)
    with _watching(mux) as terminal:
        before = mux.memory()
        steps = [partial(mux.run, "new-window", command), partial(terminal.wait_for, _END)]
        cost = _cost(mux, terminal, steps, 0)
        terminal.drain(2)
        added = mux.memory() - before
        mux.run("kill-window")
        terminal.drain(2)
        return {
            ("true-colour", "ms cpu"): cost,
            ("true-colour-memory", "MiB"): added,
            ("true-colour-left", "MiB"): mux.memory() - before,
        }


def clipboard(mux: Mux) -> Figures:
    """From Enter until one OSC 52 of 750 kB has been taken whole, while someone types elsewhere."""
    text = random.Random(0).randbytes(375_000).hex()
    sequence = f"\x1b]52;c;{base64.b64encode(text.encode()).decode()}\a"
    _start(mux, 2000)
    mux.run("set-option", "-s", "set-clipboard", "on")
    mux.run("new-session", "-d", "-s", "big", "read x; " + _printing(mux, "52", lambda: sequence))
    mux.run("set-hook", "-g", "pane-set-clipboard", "wait-for -S copied")
    with _watching(mux) as terminal:
        times = []
        copy = partial(mux.run, "send-keys", "-t", "big:", "Enter", ";", "wait-for", "copied")
        _slowest_echo(terminal, lambda: times.append(milliseconds(copy)))
    assert mux.run("show-buffer") == text
    return {("clipboard", "ms"): times[0]}


def long_line(megabytes: int, mux: Mux) -> Figures:
    """One resize, with a single line of that size."""
    line = _printing(mux, f"line-{megabytes}", lambda: "0123456789" * 100_000 * megabytes)
    _start(mux, 200_000, line)
    with _watching(mux, "big", _END) as terminal:
        cost = _cost(mux, terminal, [partial(terminal.resize, COLUMNS - 20)], 1.5)
    return {(f"line-{megabytes}mb", "ms cpu"): cost}


def upgrade(panes: int, mux: Mux) -> Figures:
    """With 100,000 lines in each pane. The pause is as the server logs it; tmux has none."""
    _start(mux, 200_000)
    if "upgrade-server" not in mux.run("list-commands", "upgrade-server", check=False):
        return {}
    mux.add_windows(panes, _coloured_log(mux, 100_000))
    _wait_for_ends(mux, panes)
    time.sleep(2)
    sizes, before = mux.run("list-panes", "-a", "-F", "#{history_size}"), mux.memory()
    mux.run("upgrade-server")
    time.sleep(2)
    assert mux.run("list-panes", "-a", "-F", "#{history_size}") == sizes
    logs = "".join(path.read_text() for path in Path(mux.env["HOME"]).rglob("*.log"))
    return {
        (f"upgrade-{panes}", "ms"): float(re.findall(r"a pause of ([\d.]+) s", logs)[-1]) * 1000,
        (f"upgrade-{panes}-before", "MiB"): before,
        (f"upgrade-{panes}-after", "MiB"): mux.memory(),
    }


WORK: dict[str, Callable[[Mux], Figures]] = {
    "wheel": wheel,
    "editor": editor,
    "resizes": resizes,
    "stalls": stalls,
    "true-colour": true_colour,
    "clipboard": clipboard,
    "line-1mb": partial(long_line, 1),
    "line-10mb": partial(long_line, 10),
    "upgrade-5": partial(upgrade, 5),
    "upgrade-50": partial(upgrade, 50),
}
