import random

from herdrmux.console.painter import Painter
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.style import PLAIN
from herdrmux.wire.screen_protocol import TerminalState

WIDTH, HEIGHT = 20, 24


def row(number):
    style = list(PLAIN._replace(bg=number % 8))
    text = f"line {number}" if number % 5 else ""
    return [[text.ljust(12), 12, style], [" " * (WIDTH - 12), WIDTH - 12, list(PLAIN)]]


class Screen:
    def __init__(self, **capabilities):
        self.emulator, self.written = Emulator(WIDTH, HEIGHT), ""
        self.painter = Painter(self._write)
        self.painter.set_capabilities({"colors": "8", **capabilities}, True)

    def _write(self, text):
        self.written = text
        self.emulator.feed(text.encode())

    def show(self, numbers):
        old = self.painter.rows
        changed = [(y, row(n)) for y, n in enumerate(numbers) if old[y : y + 1] != [row(n)]]
        self.painter.update(changed, TerminalState((3, 4)), None if old else HEIGHT)
        self.painter.paint(self.painter.rows, self.painter.state)
        screen = self.emulator.screen
        return [screen.row(y).runs(0, WIDTH) for y in range(HEIGHT)], screen.cursor.y


def test_rows_that_have_moved_are_not_sent_again():
    screen = Screen()
    screen.show([*range(100, 123), 1])
    for first in (103, 98):
        screen.show([*range(first, first + 23), 1])
        assert "line 111" not in screen.written and f"line {first - 2}" not in screen.written


def test_a_terminal_that_is_scrolled_ends_as_one_that_is_not():
    rng, scrolled, redrawn = random.Random(1), Screen(), Screen(**{"csr@": ""})
    numbers, scrolls = list(range(HEIGHT)), 0
    for _ in range(300):
        top, bottom = rng.randrange(8), HEIGHT - rng.randrange(8)
        region, fresh = numbers[top:bottom], [rng.randrange(99) for _ in range(rng.randint(1, 7))]
        moved = rng.choice([region[len(fresh) :] + fresh, fresh + region[: -len(fresh)]])
        numbers[top:bottom] = moved
        numbers[rng.randrange(HEIGHT)] = rng.randrange(99)
        assert scrolled.show(numbers) == redrawn.show(numbers)
        assert "\x1b[r" not in redrawn.written
        scrolls += "\x1b[r" in scrolled.written
    assert scrolls > 150
