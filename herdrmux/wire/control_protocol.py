"""Control mode's text: lines in, and a backlog of lines and pane output out."""

import re
import sys
from collections import deque
from typing import NamedTuple

from herdrmux.wire.tmux_protocol import ProtocolError

OPENING, CLOSING = "\x1bP1000p", "\x1b\\"  # of -CC
MAX_LINE = 16 << 20
# Escaped, this much still fits the 64 KiB that many line readers allow.
_OUTPUT_PER_LINE = 8192
_UNPRINTABLE = re.compile(rb"[\0-\x1f]")
_OCTAL = {bytes([byte]): b"\\%03o" % byte for byte in (*range(32), *b"\\")}


def escape(data: bytes) -> bytes:
    for common in (b"\\", b"\r", b"\n", b"\x1b"):
        data = data.replace(common, _OCTAL[common])
    return _UNPRINTABLE.sub(lambda match: _OCTAL[match[0]], data)


class LineReader:
    def __init__(self) -> None:
        self._partial = bytearray()

    @property
    def unread(self) -> bytes:
        return bytes(self._partial)

    def feed(self, data: bytes) -> list[str]:
        whole, line_break, rest = data.rpartition(b"\n")
        lines = []
        if line_break:
            lines = (self._partial + whole).decode(errors="surrogateescape").split("\n")
            self._partial.clear()
        self._partial += rest
        if len(self._partial) > MAX_LINE:
            raise ProtocolError("command too long")
        return lines


class _Piece(NamedTuple):
    time: float
    pane: int | None  # None for finished text
    data: bytes


class Backlog:
    """What a client has yet to be sent, in order. Pane output is escaped only as it leaves."""

    def __init__(self) -> None:
        self._pieces: deque[_Piece] = deque()
        self.size = self.output_size = 0

    def add_text(self, text: str, now: float) -> None:
        self._add(_Piece(now, None, text.encode(errors="surrogateescape")))

    def add_output(self, pane: int, data: bytes, now: float) -> None:
        for at in range(0, len(data), _OUTPUT_PER_LINE):
            self._add(_Piece(now, pane, data[at : at + _OUTPUT_PER_LINE]))

    def _add(self, piece: _Piece) -> None:
        self._pieces.append(piece)
        self._count(piece, 1)

    def _count(self, piece: _Piece, sign: int) -> None:
        self.size += sign * len(piece.data)
        self.output_size += 0 if piece.pane is None else sign * len(piece.data)

    def age(self, now: float) -> float:
        return now - self._pieces[0].time if self._pieces else 0

    def panes_since(self, time: float) -> set[int]:
        """The panes with output that has waited since then."""
        return {p.pane for p in self._pieces if p.pane is not None and p.time <= time}

    def discard(self, pane: int | None = None) -> None:
        """One pane's output, or every pane's."""
        pieces, self._pieces = self._pieces, deque()
        self.size = self.output_size = 0
        for piece in pieces:
            if piece.pane is None or pane not in (None, piece.pane):
                self._add(piece)

    def peek(self, now: float, with_ages: bool) -> bytes:
        """All that `take` would give."""
        copy = Backlog()
        copy._pieces = self._pieces.copy()
        return copy.take(sys.maxsize, now, with_ages)

    def take(self, about: int, now: float, with_ages: bool) -> bytes:
        """Whole lines, until they come to `about` bytes."""
        taken = bytearray()
        while self._pieces and len(taken) < about:
            time, pane, data = piece = self._pieces.popleft()
            self._count(piece, -1)
            if pane is None:
                taken += data
            elif with_ages:
                age = (now - time) * 1000
                taken += b"%%extended-output %%%d %d : %b\n" % (pane, age, escape(data))
            else:
                taken += b"%%output %%%d %b\n" % (pane, escape(data))
        return bytes(taken)
