"""Bytes from a program in, a screen and signals out."""

import codecs
import re

from herdrmux.terminal.screen import Screen
from herdrmux.terminal.sequences.dispatch import SequenceDispatcher
from herdrmux.terminal.sequences.scanner import Scanner
from herdrmux.terminal.signals import Signal

# The palette is only renewed between slices, and must not run out of ids within one.
_SLICE = 1 << 18
# A control string that has not ended. The group is an escape that may start its end.
_OPEN_STRING = re.compile(
    r"\x1b(?:\][^\x07\x18\x1a\x1b]*+|P(?:[^\x1b]++|\x1b[^\\])*+(\x1b)?|[_k^X][^\x18\x1a\x1b]*+)"
)


class Emulator:
    def __init__(self, columns: int, lines: int, history_limit: int = 0) -> None:
        self.screen = Screen(columns, lines, history_limit)
        self.decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self.pending = ""
        self._signals: list[Signal] = []
        self._scanner = Scanner(self.screen, SequenceDispatcher(self.screen, self._signals.append))

    @property
    def pending(self) -> str:
        """A control sequence that has not ended yet. `pending_size` is its length."""
        return "".join(self._pending)

    @pending.setter
    def pending(self, sequence: str) -> None:
        self._pending, self.pending_size = [sequence], len(sequence)
        # A long string is scanned once: this stands for it until its end comes.
        self._string_so_far = ""
        if sequence and (string := _OPEN_STRING.fullmatch(sequence)):
            self._string_so_far = sequence[:2] + (string[1] or "")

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
        so_far = self._string_so_far
        if so_far and (string := _OPEN_STRING.fullmatch(so_far + text)):
            self._pending.append(text)
            self.pending_size += len(text)
            self._string_so_far = so_far[:2] + (string[1] or "")
        else:
            if self.pending_size:
                text, self.pending = self.pending + text, ""
            if unfinished := self._scanner.scan(text):
                self.pending = unfinished
        if self.pending_size > self.screen.settings.max_string_length + 4:
            # An oversized string becomes one that means nothing, and still ends where it would.
            opener, escape = self._string_so_far[:2], self._string_so_far[2:]
            self.pending = (opener if opener[1:] in ("]", "P") else "\x1bX") + "!" + escape
