"""Searching a long history in bulk finds what looking at each row would."""

import random

import pytest

from herdrmux.language.patterns import required_text
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.storage.history import BLOCK_ROWS
from herdrmux.view.modes.copy import search as searching
from herdrmux.view.modes.copy.cursor import Cursor
from herdrmux.view.modes.copy.document import Document, Point
from herdrmux.view.modes.copy.matching import Matcher


def document_of(lines, width):
    emulator = Emulator(width, 3, history_limit=10_000)
    for line in lines:
        emulator.feed(f"{line}\r\n".encode())
    return Document.copy_of(emulator.screen)


def joined(rng, pieces, most):
    return "".join(rng.choices(pieces, k=rng.randint(1, most)))


@pytest.mark.parametrize(
    ("pattern", "text"),
    [
        ("error.*timeouts?", "timeout"),
        ("^a[bcd]+long{2}", "lon"),
        ("x(either|other)yz", "yz"),
        ("either|other", ""),
        (r"\bword\b", "word"),
    ],
)
def test_the_text_that_a_pattern_needs(pattern, text):
    assert required_text(pattern) == text


def test_no_row_with_a_match_is_passed_over():
    rng, matched = random.Random(0), 0
    for _ in range(60):
        lines = [joined(rng, ("ab", *"B \t日", "e\u0301"), most=12) for _ in range(4)]
        document = document_of(lines, width=7)
        rows = range(document.last_row + 1)
        for _ in range(20):
            text = joined(rng, (*"abB 日.*?|()^$", "[ab]", "{2}", "e\u0301"), most=4)
            matcher = Matcher(document, text, regex=rng.random() < 0.8)
            expected = {y for y in rows if any(matcher.in_row(y))}
            assert expected <= set(matcher.likely_rows(rows)), (text, lines)
            matched += bool(expected)
    assert matched > 100


@pytest.mark.parametrize("text", ["needle", "ne+dle"])
def test_a_match_may_wrap_from_one_block_of_history_into_the_next(text):
    count = BLOCK_ROWS * 2
    document = document_of(["first", *["1234567needle"] * count], width=10)
    matcher = Matcher(document, text, regex=True)
    rows = matcher.likely_rows(range(document.last_row + 1))
    starts = [match.start for y in rows for match in matcher.in_row(y)]
    assert starts == [Point(1 + 2 * n, 7) for n in range(count)]


def test_a_pattern_that_backtracks_for_ever_is_given_up(monkeypatch):
    monkeypatch.setattr(searching, "FINDING_SECONDS", 0.02)
    cursor = Cursor(document_of(["a" * 70], width=80), Point(1, 0), is_vi=lambda: True)
    search = searching.Search(cursor, "(a*)*[b]", regex=True)
    assert not search.find(forward=False, wrap=True)
    assert search.timed_out
    assert cursor.point == Point(1, 0)
