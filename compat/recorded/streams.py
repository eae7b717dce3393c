r"""Stream cases: bytes printed in a pane of tmux 3.6a, and what it made of them.

    python -m compat.recorded.streams record TMUX [CASE_FILE ...]
    python -m compat.recorded.streams compare TMUX FILE ...    at each marker, or at the end
    python -m compat.recorded.streams fuzz TMUX [SEED [COUNT]]

A case is `== name`, then steps on a pane of 20x5: `p TEXT` prints (Python's escapes apply),
`r 10x4` resizes, and `s` captures screen and history with the cursor and modes.
"""

import json
import os
import random
import sys
from pathlib import Path

from compat.harness import HERDRMUX, Server
from compat.recorded.commands import Step, read_cases, render
from compat.recorded.screens import describe_row, unescape
from herdrmux.terminal.emulator import Emulator

CASES = Path(__file__).parent / "stream_cases"
_STATE = (
    "cursor=#{cursor_x},#{cursor_y} visible=#{cursor_flag} shape=#{cursor_shape} "
    "history=#{history_size} alternate=#{alternate_on} "
    "region=#{scroll_region_upper},#{scroll_region_lower} modes=#{insert_flag}#{origin_flag}"
    "#{wrap_flag}#{keypad_cursor_flag}#{keypad_flag} mouse=#{mouse_standard_flag}"
    "#{mouse_button_flag}#{mouse_all_flag}#{mouse_sgr_flag} title=#{pane_title}"
)
_STYLES = ("0", "1", "31", "42", "4:3", "7", "22", "38;5;99", "48;2;1;2;3", "49")
# Prints each file named on the FIFO, and knows from the answer to a query when it has been read.
_PRINTER = r"""
import os, sys, tty
tty.setraw(0)
while True:
    with open("requests") as requests:
        data = requests.buffer.read()
    sys.stdout.buffer.write(data + b"\x1b[5n")
    sys.stdout.buffer.flush()
    heard = b""
    while b"\x1b[0n" not in heard:
        heard += os.read(0, 4096)
    with open("done", "w"):
        pass
"""


class Pane:
    """A pane that prints what it is given."""

    def __init__(self, server, columns, rows):
        self.server = server
        for name in ("requests", "done"):
            (server.home / name).unlink(missing_ok=True)
            os.mkfifo(server.home / name)
        size = ("-x", str(columns), "-y", str(rows))
        self.id = server("new", "-dP", "-F", "#{pane_id}", *size, sys.executable, "-Sc", _PRINTER)
        server("select-pane", "-t", self.id, "-T", "none")

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.server("set", "-s", "exit-empty", "off", ";", "kill-session", "-t", self.id)

    def print(self, data):
        (self.server.home / "requests").write_bytes(data)
        (self.server.home / "done").read_bytes()

    def resize(self, columns, rows):
        self.server("resize-window", "-t", self.id, "-x", str(columns), "-y", str(rows))

    def capture(self, flags):
        """The rows, history included, then a line of state."""
        words = ("capture-pane", flags, "-S", "-", "-t", self.id)
        return self.server(*words, ";", "display", "-p", "-t", self.id, _STATE).split("\n")


def as_cells(captured, width):
    """A capture as it looks, so that where a style is switched off makes no difference."""
    *rows, state = captured
    emulator = Emulator(width, len(rows))
    # The capture spells overline as tmux does, and shifts in and out of line drawing.
    emulator.feed(b"\x1b)0" + "\r\n".join(rows).replace("5:3", "53").encode())
    return [describe_row(line, width) for line in emulator.screen.rows()] + [state]


def play(steps, server):
    played = []
    with Pane(server, 20, 5) as pane:
        for step in steps:
            kind, text, answer = step.line[:1], step.line[2:], []
            if kind == "p":
                pane.print(unescape(text))
            elif kind == "r":
                pane.resize(*map(int, text.split("x")))
            elif kind == "s":
                *rows, state = pane.capture("-pe")
                joined = pane.capture("-pJ")[:-1]
                answer = [f"> {row!r}" for row in rows] + [f"! {joined!r}", f"? {state}"]
            played.append(Step(step.line, answer))
    return played


def record(tmux, *files):
    with Server(tmux, ("-f", "/dev/null")) as server:
        for path in map(Path, files or sorted(CASES.glob("*.txt"))):
            cases = read_cases(path).items()
            path.write_text("".join(render(name, play(steps, server)) for name, steps in cases))


def pieces_of(path):
    """The size of a file's terminal, and its output cut at each marker."""
    if path.suffix != ".cast":
        return (120, 40), [path.read_bytes()]
    header, *events = map(json.loads, path.read_text().split("\n")[:-1])
    pieces = [b""]
    for _, kind, text in events:
        pieces[-1] += text.encode() if kind == "o" else b""
        pieces += [b""] * (kind == "m")
    return (header["width"], header["height"]), pieces[:-1]


def _differences(theirs, ours):
    pairs = zip(theirs[::-1], ours[::-1], strict=False)
    return "".join([f"\n  tmux     {a!r}\n  herdrmux {b!r}" for a, b in pairs if a != b][:3])


def compare(tmux, *files):
    checked = same_bytes = same_cells = 0
    with Server(tmux, ("-f", "/dev/null")) as reference, Server(HERDRMUX) as candidate:
        for path in map(Path, files):
            size, pieces = pieces_of(path)
            with Pane(reference, *size) as theirs, Pane(candidate, *size) as ours:
                for number, piece in enumerate(pieces, 1):
                    a, b = (pane.print(piece) or pane.capture("-pe") for pane in (theirs, ours))
                    cells = as_cells(a, size[0]), as_cells(b, size[0])
                    checked, same_bytes = checked + 1, same_bytes + (a == b)
                    same_cells += cells[0] == cells[1]
                    if a != b:
                        how = (
                            "looks the same, but is spelled differently"
                            if cells[0] == cells[1]
                            else "DIFFERS"
                        )
                        print(f"{path} at {number}: {how}{_differences(a, b)}")
    print(f"{checked} screens: {same_cells} equal in text, styles and cursor")
    print(f"{same_bytes} equal byte for byte")
    sys.exit(same_cells != checked or not checked)


def random_output(rng, wide=True):
    """One piece of what a program might print."""
    n = rng.choice(["", "0", "1", "2", "3", "7", "30"])
    words = [
        "a",
        "word ",
        "two words",
        "x" * 19,
        "  ",
        *(["终端", "é", "e\u0301", "🙂", "│"] * wide),
    ]
    return rng.choice(
        [
            *(rng.choice(words) for _ in range(8)),
            *("\r\n", "\r\n", "\n", "\r", "\b", "\x1b7", "\x1b8", "\x1bM", "\x1bD", "\x1bE"),
            rng.choice(["\t", "\x1b[4h", "\x1b[4l", "\x1b[4l", f"\x1b[{n}@"]),
            f"\x1b[{n}{rng.choice('ABCDEFGdLMPSTXZ')}",
            f"\x1b[{rng.choice('012')}{rng.choice('JK')}",
            f"\x1b[{rng.randint(0, 6)};{rng.randint(0, 21)}{rng.choice('HHr')}",
            f"\x1b[{rng.choice(_STYLES)}m",
            f"\x1b[{rng.choice(['?6', '?7', '?25', '?1049', '?47'])}{rng.choice('hl')}",
        ]
    )


def fuzz(tmux, seed="1", count="200"):
    """Prints each case that looks different, cut down to the steps that matter."""
    with Server(tmux, ("-f", "/dev/null")) as reference, Server(HERDRMUX) as candidate:

        def outcome(server, steps):
            with Pane(server, 20, 5) as pane:
                width = 20
                for step in steps:
                    if isinstance(step, tuple):
                        pane.resize(width := step[0], step[1])
                    else:
                        pane.print(step.encode())
                return as_cells(pane.capture("-pe"), max(width, 30))

        def differs(steps):
            return outcome(reference, steps) != outcome(candidate, steps)

        differing = 0
        for number in range(int(seed), int(seed) + int(count)):
            rng = random.Random(number)
            steps = [random_output(rng, wide=number % 2) for _ in range(60)]
            for _ in range(0 if number % 2 else number % 3):  # tmux rewraps wide text wrongly
                steps.insert(rng.randrange(60), (rng.randint(4, 30), rng.randint(2, 8)))
            if differs(steps):
                differing += 1
                for size in (16, 4, 1):
                    for at in reversed(range(0, len(steps), size)):
                        shorter = steps[:at] + steps[at + size :]
                        steps = shorter if differs(shorter) else steps
                found = _differences(outcome(reference, steps), outcome(candidate, steps))
                print(f"seed {number}: {steps!r}{found}", flush=True)
    print(f"{differing} of {count} streams differ")
    sys.exit(differing > 0)


if __name__ == "__main__":
    actions = {"record": record, "compare": compare, "fuzz": fuzz}
    actions[sys.argv[1]](*sys.argv[2:]) if sys.argv[2:] else sys.exit(__doc__)
