import random

from herdrmux.console.painter import Painter
from herdrmux.terminal.style import PLAIN, Run, Style
from herdrmux.wire.frames import FrameReader, frame
from herdrmux.wire.row_frames import changes, rows_frame
from herdrmux.wire.screen_protocol import TerminalState
from herdrmux.wire.scrolling import Scroll


def test_a_frame_of_rows_reads_as_any_other_frame_does():
    odd = Run('"\\终\U0001f642\udcff', 6, Style(1, 2, 3, 4, 'id=";http://é/'))
    many = [Run(str(number), 4, PLAIN) for number in range(5000)]
    message = [(0, [odd, odd]), (3, []), (4, many)], TerminalState((1, 2), title="é"), None
    assert FrameReader().feed(rows_frame(*message)) == FrameReader().feed(
        frame(("frame", *message))
    )


def rows_of(numbers):
    return [[Run(f"{number:4}", 4, Style(number % 3))] for number in numbers]


def test_a_scroll_sends_only_the_new_rows_to_a_client_that_accepts_it():
    old, new = rows_of([*range(20), 99]), rows_of([*range(2, 22), 99])
    changed, scroll = changes(old, new, may_scroll=True)
    assert ([y for y, _ in changed][:2], len(changed), scroll.lines) == ([18, 19], 3, 2)
    assert changes(old, new, may_scroll=False) == (list(enumerate(new[:20])), None)


def test_a_client_ends_with_the_rows_of_the_server_however_they_move():
    rng, painter, numbers, scrolls = random.Random(1), Painter(print), [0] * 24, 0
    old = rows_of(numbers)
    painter.rows = FrameReader().feed(frame(old))[0]
    for _ in range(1000):
        top, bottom = rng.randrange(8), 24 - rng.randrange(8)
        region, fresh = numbers[top:bottom], rng.choices(range(30), k=rng.randint(1, 7))
        moved = rng.choice([region[len(fresh) :] + fresh, fresh + region[: -len(fresh)]])
        numbers[top:bottom] = moved
        numbers[rng.randrange(24)] = rng.randrange(30)
        new = [a if a == b else b for a, b in zip(old, rows_of(numbers), strict=True)]
        changed, scroll = changes(old, new, may_scroll=True)
        [[_, rows, state, height, *more]] = FrameReader().feed(
            rows_frame(changed, TerminalState(), None, scroll)
        )
        painter.update(rows, TerminalState(*state), height, *(Scroll(*each) for each in more))
        assert frame(painter.rows) == frame(new)
        old, scrolls = new, scrolls + len(more)
    assert scrolls > 300
