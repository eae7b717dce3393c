"""Bytes from a program in, a screen and signals out."""

import codecs
import re

from herdrmux.terminal import bulk
from herdrmux.terminal.dispatch import ERASE, PEN, SequenceDispatcher, Step
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.signals import Signal
from herdrmux.terminal.style_table import PLAIN_PEN

STEP_CACHE_SIZE = 8192
_LONGEST_CACHED = 128
# The palette is only renewed between slices, and must not run out of ids within one.
_SLICE = 1 << 18

# Each alternative also matches a sequence that is cut short, so that none of it is drawn as text.
_AFTER_ESCAPE = "|".join(
    (
        r"\[[^\x18\x1a\x1b@-~]{0,256}+[@-~]?",
        r"\][^\x07\x18\x1a\x1b]*+\x07?",
        r"P(?:[^\x1b]++|\x1b[^\\])*+(?:\x1b\\?)?",
        r"[_k^X][^\x18\x1a\x1b]*+",
        r"[ -/]{0,8}+[0-~]?",
    )
)
_FINISHED = re.compile(
    r"[^\x1b].*|\x1b(?:\[.*[@-~]|\].*\x07|P(?:[^\x1b]++|\x1b[^\\])*+\x1b\\"
    r"|[ -/]+[0-~]|[0-OQ-WYZ\\`-jl-~])",
    re.DOTALL,
)


def _tokenizer(after_line_break: str) -> re.Pattern[str]:
    # Starting with a character class lets `re` skip plain text at C speed. The usual kind of
    # sequence comes first and is matched with no nested choice, which saves a third of the time.
    usual = r"(?<=\x1b)\[[0-?]{0,256}+[@-~]"
    others = rf"(?<=\x1b)(?:{_AFTER_ESCAPE})|(?<=\r)\n{after_line_break}"
    return re.compile(rf"([\x00-\x1f\x7f](?:{usual}|{others}|))")


_split = _tokenizer("").split
_split_keeping_lines = _tokenizer(f"(?:(?:{bulk.LINE_PATTERN}){{4,}}+)?").split


class Emulator:
    def __init__(self, columns: int, lines: int, history_limit: int = 0) -> None:
        self.screen = Screen(columns, lines, history_limit)
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.pending = ""  # a control sequence that has not ended yet
        self._signals: list[Signal] = []
        self._dispatcher = SequenceDispatcher(self.screen, self._signals.append)
        self._steps: dict[str, Step] = {}

    def feed(self, data: bytes) -> list[Signal]:
        for start in range(0, len(data), _SLICE):
            self._feed_text(self.decoder.decode(data[start : start + _SLICE]))
            self.screen.bound_palette()
        signals = self._signals[:]
        self._signals.clear()
        return signals

    def abandon_sequence(self) -> None:
        """Give up on a control string that never ended, so that output shows again."""
        self.pending = ""

    def _feed_text(self, text: str) -> None:
        parts = _split_keeping_lines(self.pending + text)
        self.pending = ""
        if len(parts) > 1 and not parts[-1] and not _FINISHED.fullmatch(parts[-2]):
            self.pending = self._bounded(parts[-2])
            del parts[-2:]
        self._run(parts)

    def _bounded(self, unfinished: str) -> str:
        """An oversized string becomes one that means nothing, and still ends where it would."""
        if len(unfinished) <= self.screen.settings.max_string_length + 4:
            return unfinished
        escapes = len(unfinished) - len(unfinished.rstrip("\x1b"))
        opener = unfinished[:2] if unfinished[1] in "]P" else "\x1bX"
        return f"{opener}!" + "\x1b" * (escapes % 2)

    def _run(self, parts: list[str]) -> None:
        # The hot loop: `parts` alternates text and control sequences, and ends with text.
        # Text, colours, jumps and erasures make up most of what full-screen programs print, so
        # their simple cases are done here, on local copies of the cursor and pen, with no call.
        screen, steps, cursor = self.screen, self._steps, self.screen.cursor
        rows, pens = screen.grid.text, screen.grid.pens
        columns, lines = screen.columns, screen.lines
        x, y, pen, simple = cursor.x, cursor.y, screen.pen, screen.is_simple
        pieces = iter(parts)
        for text, sequence in zip(pieces, pieces, strict=False):
            if text:
                size, row = len(text), rows[y]
                end = x + size
                if end < columns and simple and text.isascii() and row.isascii():
                    rows[y] = f"{row[:x].ljust(x)}{text}{row[end:]}"
                    row = pens[y]
                    pens[y] = f"{row[:x].ljust(x)}{pen.id * size}{row[end:]}"
                    x = end
                else:
                    cursor.x, cursor.y, screen.pen = x, y, pen
                    screen.draw(text)
                    x, y = cursor.x, cursor.y
            try:
                shortcut, action = steps[sequence]
            except KeyError:
                shortcut, action = self._bind(sequence)
            if shortcut is PEN:
                pen = pen[sequence]
                continue
            if shortcut is ERASE:
                row = rows[y]
                fits = 0 < x < columns and len(row) <= columns and len(pens[y]) <= columns
                if fits and pen.eraser == PLAIN_PEN and row.isascii():
                    rows[y], pens[y] = row[:x].ljust(len(row)), pens[y][:x]
                    continue
            elif shortcut is not None and simple and shortcut[0] < lines and shortcut[1] < columns:
                y, x = shortcut
                continue
            cursor.x, cursor.y, screen.pen = x, y, pen
            action()
            x, y, pen, simple = cursor.x, cursor.y, screen.pen, screen.is_simple
        cursor.x, cursor.y, screen.pen = x, y, pen
        if parts[-1]:
            screen.draw(parts[-1])

    def _bind(self, sequence: str) -> Step:
        if sequence[0] == "\r" and len(sequence) > 2:
            return None, lambda: self._print_lines(sequence)
        step = self._dispatcher.bind(sequence)
        if len(sequence) <= _LONGEST_CACHED:
            if len(self._steps) >= STEP_CACHE_SIZE:
                self._steps.clear()
            self._steps[sequence] = step
        return step

    def _print_lines(self, lines: str) -> None:
        """Print line by line until the screen starts to scroll, then the rest at once."""
        start = 0
        while start < len(lines):
            end = lines.index("\n", start) + 1
            self._run(_split(lines[start:end]))
            start = end
            if start < len(lines) and bulk.is_ready(self.screen):
                if not bulk.print_lines(self.screen, lines[start:]):
                    self._run(_split(lines[start:]))
                return
