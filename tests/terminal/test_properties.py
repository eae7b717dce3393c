"""Seeded properties of the emulator."""

import json
import random

import pytest

from compat.bench.versus import STREAMS
from compat.recorded.streams import random_output
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.state import load_state, save_state

SEEDS = range(25)
STRINGS = ["\x1b]2;tïtle\a", "\x1b]8;;http://a/\x1b\\", "\x1b]8;;\a", "\x1bPq#0\x1b\\", "\x1b[6n"]
RARE = [
    "\t",
    "\x1b(0",
    "\x1b(B",
    "\x1b[4h",
    "\x1b[4l",
    "\x1b[2@",
    "❤\ufe0f",
    "👩\u200d💻",
    "\x1b[3b",
]


def stream(rng, pieces=300):
    makers = [random_output] * 12 + [STREAMS["colour"], lambda rng: rng.choice(STRINGS + RARE)]
    makers.append(lambda rng: "".join(STREAMS["unicode"](rng) for _ in range(6)))
    return "".join(rng.choice(makers)(rng) for _ in range(pieces)).encode()


def outcome(emulator):
    screen, grid = emulator.screen, emulator.screen.grid
    lines = [(line.runs(0, screen.columns), line.flags) for line in grid.lines(-grid.history.size)]
    return lines, screen.cursor_now(), screen.mode, screen.margins, screen.declared


def fed(pieces, columns=20):
    emulator = Emulator(columns, 5, 50)
    signals = [signal for piece in pieces for signal in emulator.feed(piece)]
    return outcome(emulator), signals


def cut(data, rng, count):
    edges = sorted(rng.sample(range(len(data)), count))
    return [data[start:end] for start, end in zip([0, *edges], [*edges, None], strict=True)]


def noise(rng):
    pieces = [b"\x1b", b"\x1b[", b"\x1b]", b"\x1bP", b"\x1b\\", b";", b":", b"?", b"9" * 12, b"\a"]
    return b"".join(
        rng.choice([*pieces, *[rng.randbytes(rng.randint(1, 4))] * 9]) for _ in range(2000)
    )


@pytest.mark.parametrize("seed", SEEDS)
def test_a_stream_cut_anywhere_gives_the_same_screen(seed):
    rng = random.Random(seed)
    data = stream(rng)
    whole = fed([data])
    assert fed(cut(data, rng, 40)) == whole
    assert fed([data[at : at + 1] for at in range(len(data))]) == whole


@pytest.mark.parametrize("name", STREAMS)
@pytest.mark.parametrize("columns", [2, 33, 120])
def test_lines_printed_in_bulk_equal_lines_printed_one_by_one(name, columns):
    rng = random.Random(columns)
    pieces = [STREAMS[name](rng).encode() for _ in range(80)]
    assert fed([b"".join(pieces)], columns) == fed(pieces, columns)


@pytest.mark.parametrize(
    "rare", ["‘", "│", "终", "e\u0301", "\u200b", "\x9b", "❤\ufe0f", "\x1b[41m"]
)
def test_a_log_with_erasures_and_a_few_other_characters_is_the_same_in_bulk(rare):
    line = "\x1b[01m\x1b[Kmain.c:{}:\x1b[m\x1b[K unused {}\x1b[Kname\x1b[m\r\n"
    pieces = [line.format(number, rare).encode() for number in range(30)]
    assert fed([b"".join(pieces)], 33) == fed(pieces, 33)


@pytest.mark.parametrize("seed", SEEDS)
def test_random_bytes_and_sizes_leave_a_sound_screen(seed):
    rng = random.Random(seed)
    emulator = Emulator(20, 5, 50)
    for piece in cut(noise(rng) + stream(rng), rng, 30):
        emulator.feed(piece)
        screen = emulator.screen
        screen.resize(rng.randint(1, 8), rng.randint(1, 30))
        assert 0 <= screen.cursor.x <= screen.columns and 0 <= screen.cursor.y < screen.lines
        widths = [
            sum(run.cells for run in row.runs(0, screen.columns)) for row in screen.grid.lines()
        ]
        assert widths == [screen.columns] * screen.lines


@pytest.mark.parametrize("seed", SEEDS)
def test_state_saved_at_any_byte_goes_on_as_the_original_does(seed):
    rng = random.Random(seed)
    original, copy = Emulator(20, 5, 50), Emulator(20, 5, 50)
    for piece in cut(stream(rng), rng, 25):
        assert copy.feed(piece) == original.feed(piece)
        copy = load_state(json.loads(json.dumps(save_state(copy))))
    assert outcome(copy) == outcome(original)


def test_state_of_another_version_is_refused():
    with pytest.raises(ValueError, match="version 99"):
        load_state(save_state(Emulator(5, 5)) | {"version": 99})


@pytest.mark.parametrize("text", ["端\u200dé", "\x1b[?7l" + "x" * 18 + "a\u200db│终"])
def test_a_joiner_takes_in_the_same_characters_however_they_arrive(text):
    assert fed([text.encode()]) == fed([char.encode() for char in text])
