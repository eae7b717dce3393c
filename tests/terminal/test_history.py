"""Blocks of history: saving each once, and rewrapping them when they are looked at."""

import json
import random

import pytest

from compat.bench.versus import STREAMS
from herdrmux.terminal.capture import CaptureOptions, capture
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.state import load_state, save_screen, save_state
from herdrmux.terminal.storage.blocks import Block
from herdrmux.terminal.storage.scrollback import Scrollback

LINK = "\x1b]8;;http://a/\x1b\\a\tlink\x1b]8;;\x1b\\\r\n"


def print_lines(emulator, count, seed=1):
    rng = random.Random(seed)
    makers = [STREAMS["plain"], STREAMS["colour"], STREAMS["unicode"], lambda _: LINK]
    for _ in range(count // 50):
        emulator.feed("".join(rng.choice(makers)(rng) for _ in range(50)).encode())
    return emulator


def shown(emulator):
    screen = emulator.screen
    return [(row.runs(0, screen.columns), row.flags) for row in screen.rows(-screen.history.size)]


def joined(emulator):
    screen = emulator.screen
    options = CaptureOptions(join_wrapped=True)
    return capture(screen.rows(-screen.history.size), screen.columns, options).rstrip()


def reloaded(saved, blocks=None):
    blocks = [Block.load(block.data) for block in (saved.blocks if blocks is None else blocks)]
    return load_state(json.loads(json.dumps(saved.data)), {block.id: block for block in blocks})


@pytest.mark.parametrize("limit", [100, 700, 5000])
@pytest.mark.parametrize("width", [None, 40])
def test_a_screen_comes_back_from_its_data_and_blocks(limit, width):
    emulator = print_lines(Emulator(80, 10, limit), 1000)
    emulator.screen.resize(10, width)
    copy = reloaded(save_screen(emulator))
    assert shown(copy) == shown(emulator) == shown(load_state(save_state(emulator)))
    assert copy.screen.history.total == emulator.screen.history.total


def test_blocks_keep_their_ids_through_output_saving_and_resizing():
    emulator = print_lines(Emulator(80, 10, 50_000), 3000)
    before = {block.id: block.data for block in save_screen(emulator).blocks}
    print_lines(emulator, 1000, seed=2).screen.resize(10, 50)
    after = {block.id: block.data for block in save_screen(reloaded(save_screen(emulator))).blocks}
    assert len(before) > 8 and before.items() < after.items()


def test_a_compressed_history_is_smaller_and_reads_the_same():
    emulator, twin = (print_lines(Emulator(80, 10, 5000), 1500) for _ in range(2))
    history = emulator.screen.history
    while history.has_new_blocks:
        history.compress_a_block()
    assert history.stored_size < twin.screen.history.stored_size / 2
    for each in (emulator, twin):
        each.screen.resize(10, 50)
    assert shown(reloaded(save_screen(emulator))) == shown(twin)


def test_history_starts_after_a_block_that_is_missing():
    emulator = print_lines(Emulator(80, 10, 5000), 1500)
    saved = save_screen(emulator)
    lost = sum(len(block.flags) for block in saved.blocks[:2])
    assert shown(reloaded(saved, saved.blocks[:1] + saved.blocks[2:])) == shown(emulator)[lost:]


def test_the_newest_rows_alone_can_be_saved():
    emulator = print_lines(Emulator(80, 10, 5000), 3000)
    newest = shown(reloaded(save_screen(emulator, 600)))
    assert 600 < len(newest) < 1200 and newest == shown(emulator)[-len(newest) :]


@pytest.mark.parametrize("damage", [lambda data: data[:-1], lambda data: data[:9], bytes.swapcase])
def test_a_damaged_block_is_refused(damage):
    block = save_screen(print_lines(Emulator(80, 10, 5000), 500)).blocks[0]
    with pytest.raises(ValueError, match="block of history"):
        Block.load(damage(block.data))


def test_resizes_that_nobody_looks_at_give_what_those_that_are_read_give():
    read, unread = (print_lines(Emulator(80, 10, 50_000), 1500) for _ in range(2))
    for emulator in (read, unread):
        emulator.feed("终x".encode() * 30_000)  # one line of many blocks, into the screen
    text = joined(read)
    for width in (33, 200, 61, 80):
        read.screen.resize(10, width)
        unread.screen.resize(10, width)
        assert joined(read) == text
        assert unread.screen.history.size == read.screen.history.size
    assert shown(unread) == shown(read)


@pytest.mark.parametrize("number", [0, 1, 255, 700, 1195, 1199])
def test_a_line_is_found_again_after_rewrapping(number):
    emulator = Emulator(20, 10, 50_000)
    emulator.feed("".join(f"{n:<4}{'x' * (n % 50)}\r\n" for n in range(1200)).encode())
    copy = Scrollback.copy_of(emulator.screen)
    y = next(y for y in range(copy.last_row) if copy.line(y).text.startswith(f"{number:<4}"))
    for width in (7, 90, 31):
        y = copy.rewrap(width, y)
        assert copy.line(y).text.startswith(f"{number:<4}")
