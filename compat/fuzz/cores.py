"""The compiled core beside the Python one, and under AddressSanitizer.

    python -m compat.fuzz.cores compare [SEED [COUNT]]    random streams, cut differently for each
    python -m compat.fuzz.cores recordings FOLDER         the asciicasts in it
    python -m compat.fuzz.cores sanitize [SECONDS]        needs gcc's libasan

Each core also takes up, in the middle of a case, what the other has saved.
"""

import json
import os
import pickle
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from compat.recorded import streams
from compat.recorded.commands import read_cases
from compat.recorded.screens import unescape
from herdrmux.native import CHOICE_VARIABLE, core_folder
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.state import load_state, save_screen
from herdrmux.terminal.storage.blocks import Block

ROOT = Path(__file__).parents[2]
_CHARACTERS = (
    "ab ~\t终端é│🙂❤☝👩💻\u0301\u0301\u200b\u200d\u200d\ufe0f\u3164\x7f\x80\x81\x9b"
    "\U0001f3fd\U0001f1e9\U0001f1ea\U00020000\U00040000\U000e0100\U0010ffff"
)
_NUMBERS = ["", "0", "00", "1", "2", "02", "3", "4", "5", "7", "38", "48", "58", "255", "256"]
_OTHERS = [
    *("\x1b(0", "\x1b(B", "\x1b)0", "\x0e", "\x0f", "\x0f", "\x1bc", "\x1b#8", "\x1bH", "\x1b[3g"),
    *("\x1b]8;id=1;http://a/\x1b\\", "\x1b]8;;\a", "\x1b]2;tïtle\a", "\x1b]133;A\a", "\x1b[6n"),
    *("\x1bPtmux;\x1b\x1b\\x\x1b\\", "\x1b_title\x1b\\", "\x1b[?2026h", "\x1b[?2026l", "\x1b[3J"),
    *("\x1b[?7h", "\x1b[?7h", "\x1b[r", "\x1b[m", "\x1b[34l", "\x1b[34h", "\x1b[?12;25h", "\a"),
    *("\x1b[" + "1" * 300 + "m", "\x1b" + " " * 9 + "x", "\x1b[1\n;2\x18", "\x1b[2\r;3H"),
    *("\x1b[" + ";" * 22 + "1m", "\x1b[" + ";" * 23 + "1m", "\x1b[" + ":" * 63 + "m"),
]
_NOISE = [b"\x1b", b"\x1b[", b"\x1b]", b"\x1bP", b"\x1b\\", b";", b":", b"?", b"9" * 12, b"\a"]


class Case(NamedTuple):
    name: str
    size: tuple[int, int, int]  # columns, rows and the history's limit
    steps: list  # bytes to print, or columns and rows to resize to


def _piece(rng):
    kind = rng.randrange(20)
    if kind < 9:
        return streams.random_output(rng).encode()
    if kind < 12:
        return "".join(rng.choices(_CHARACTERS, k=rng.choice([1, 3, 8, 300]))).encode()
    if kind < 16:
        pool = [*_NUMBERS, str(rng.randrange(110)), str(10 ** rng.randrange(30))]
        text = "".join(rng.choice(pool) + rng.choice(";;;:") for _ in range(rng.randint(1, 7)))
        text = rng.choice(["", "", "38;5;", "48;2;", "58:2:", "38:5:", "4:"]) + text[:-1]
        return f"\x1b[{text}{rng.choice('m' * 20 + 'ABCDEFGHJKLMPSTXZbdfr@`')}x".encode()
    if kind < 18:
        return rng.choice(_OTHERS).encode()
    if kind < 19:
        lines = (f"\x1b[3{n % 8}m{'word 终' * (n % 5)}\x1b[m\r\n" for n in range(rng.randrange(60)))
        return "".join(lines).encode()
    return b"".join(rng.choice([*_NOISE, rng.randbytes(3), rng.randbytes(3)]) for _ in range(6))


def random_case(seed):
    rng, steps = random.Random(seed), []

    def size():
        return rng.choice([1, 2, 3, 20, 20, 33, 70, 130]), rng.randint(1, 8)

    for _ in range(6):
        steps.append(b"".join(_piece(rng) for _ in range(rng.randrange(80))))
        steps += [size()] * (rng.random() < 0.4)
    return Case(f"seed {seed}", (*size(), rng.choice([0, 30, 2000])), steps)


def recorded_cases():
    for path in sorted(streams.CASES.glob("*.txt")):
        for name, lines in read_cases(path).items():
            steps = [
                unescape(line[2:]) if line[0] == "p" else tuple(map(int, line[2:].split("x")))
                for line in (step.line for step in lines)
                if line[:2] in ("p ", "r ")
            ]
            yield Case(name, (20, 5, 2000), steps)


def _outcome(emulator, signals):
    screen = emulator.screen
    rows = [
        (row.plain(), row.runs(0, screen.columns), row.runs(1, 3), row.flags)
        for row in screen.rows(-screen.history.size)
    ]
    cursors = screen.cursor_now(), screen.saved_cursor
    state = screen.mode.copy(), screen.margins, repr(screen.declared), screen.history.restorable
    return rows, cursors, state, emulator.pending, signals


def _follow(emulator, steps, rng):
    """What each step leaves, with its bytes cut at random."""
    outcomes = []
    for step in steps:
        signals = []
        if isinstance(step, bytes):
            edges = sorted(rng.choices(range(len(step) + 1), k=rng.choice([0, 3, 200])))
            for start, end in zip([0, *edges], [*edges, None], strict=True):
                signals += emulator.feed(step[start:end])
        else:
            emulator.screen.resize(step[1], step[0])
        outcomes.append(_outcome(emulator, signals))
    return outcomes


def play(case):
    """The outcomes, and what was saved half-way."""
    rng, half = random.Random(f"{case.name} {core_folder() is None}"), len(case.steps) // 2
    emulator = Emulator(*case.size)
    outcomes = _follow(emulator, case.steps[:half], rng)
    data, blocks = save_screen(emulator)
    saved = json.dumps(data), [block.data for block in blocks]
    return outcomes + _follow(emulator, case.steps[half:], rng), saved


def resume(case, saved):
    blocks = {block.id: block for block in map(Block.load, saved[1])}
    emulator = load_state(json.loads(saved[0]), blocks)
    return _follow(emulator, case.steps[len(case.steps) // 2 :], random.Random(case.name))


def _serve():
    assert core_folder() is None
    requests = [(Case(*case), saved) for case, saved in pickle.load(sys.stdin.buffer)]
    pickle.dump([(*play(case), resume(case, saved)) for case, saved in requests], sys.stdout.buffer)


def differences(cases):
    """A line for each case in which the cores disagree."""
    assert core_folder() is not None, "the compiled core is not in use"
    ours = [play(case) for case in cases]
    answer = subprocess.run(
        [sys.executable, "-m", "compat.fuzz.cores", "serve"],
        input=pickle.dumps(
            [(tuple(case), saved) for case, (_, saved) in zip(cases, ours, strict=True)]
        ),
        env=os.environ | {CHOICE_VARIABLE: "python"},
        cwd=ROOT,
        stdout=subprocess.PIPE,
        check=True,
    )
    found = []
    for case, (compiled, _), theirs in zip(cases, ours, pickle.loads(answer.stdout), strict=True):
        python, saved, resumed = theirs
        rest = compiled[len(case.steps) // 2 :]
        for what, left, right in (
            ("compiled and Python", compiled, python),
            ("compiled, and handed to Python", rest, resumed),
            ("compiled, and taken from Python", rest, resume(case, saved)),
        ):
            if left != right:
                found.append(f"{case.name}, {what}: {_first_difference(left, right)}")
                break
    return found


def _first_difference(left, right, path=""):
    if type(left) in (list, tuple) and len(left) == len(right) and len(path) < 6:
        at = next(n for n in range(len(left)) if left[n] != right[n])
        return _first_difference(left[at], right[at], f"{path}{at}.")
    return f"at {path}\n  {left!a:.400}\n  {right!a:.400}"


def _report(batches):
    count = failures = 0
    for cases in batches:
        for line in differences(cases):
            print(line, flush=True)
            failures += 1
        count += len(cases)
    print(f"{count} cases, {failures} different")
    sys.exit(failures > 0)


def compare(seed="1", count="1000"):
    seeds = range(int(seed), int(seed) + int(count))
    _report(list(map(random_case, seeds[at : at + 100])) for at in range(0, len(seeds), 100))


def recordings(folder):
    casts = ((path, *streams.pieces_of(path)) for path in sorted(Path(folder).rglob("*.cast")))
    _report([[Case(str(path), (*size, 2000), pieces) for path, size, pieces in casts]])


def _hammer(seconds, folder):
    """Streams with bytes changed at random, at sizes that change, read back and saved."""
    assert core_folder().startswith(folder)
    deadline, rng, cases, size = time.monotonic() + float(seconds), random.Random(), 0, 0
    while time.monotonic() < deadline:
        case = random_case(rng.getrandbits(48))
        emulator = Emulator(*case.size)
        for step in case.steps * 4:
            if isinstance(step, bytes):
                data = bytearray(step + rng.randbytes(rng.choice([0, 500])))
                for at in rng.choices(range(len(data)), k=rng.choice([0, 30])) if data else ():
                    data[at] = rng.choice([rng.randrange(256), *b"\x1b[;:0129"])
                at = rng.randint(0, len(data))
                emulator.feed(bytes(data[:at]))
                emulator.feed(bytes(data[at:]))
                size += len(data)
            else:
                emulator.screen.resize(rng.randint(1, 9), rng.choice([step[0], 63, 64, 65]))
            for row in emulator.screen.rows():
                row.runs(rng.randrange(5), rng.randrange(140))
        data, blocks = save_screen(emulator)
        copy = load_state(data, {block.id: Block.load(block.data) for block in blocks})
        assert copy.screen.text() == emulator.screen.text(), case.name
        cases += 1
    print(f"{cases} cases of {size >> 20} MiB in all, and no report")


def sanitize(seconds="60"):
    flags = "-O1 -g -fsanitize=address,undefined -fno-sanitize-recover=all"
    asking = ["cc", "-print-file-name=libasan.so"]
    library = subprocess.run(asking, capture_output=True, text=True, check=True).stdout.strip()
    with tempfile.TemporaryDirectory() as folder:
        building = [sys.executable, ROOT / "hatch_build.py", folder]
        subprocess.run(building, env=os.environ | {"CFLAGS": flags}, check=True)
        env = os.environ | {"LD_PRELOAD": library, "ASAN_OPTIONS": "detect_leaks=0"}
        env |= {"PYTHONPATH": folder, "PYTHONMALLOC": "malloc"}
        fuzzing = [sys.executable, "-m", "compat.fuzz.cores", "hammer", seconds, folder]
        sys.exit(subprocess.run(fuzzing, env=env, cwd=ROOT).returncode)


if __name__ == "__main__":
    actions = {"compare": compare, "recordings": recordings, "sanitize": sanitize}
    actions |= {"serve": _serve, "hammer": _hammer}
    actions[sys.argv[1]](*sys.argv[2:]) if sys.argv[1:] else sys.exit(__doc__)
