"""Rows that have scrolled off the screen, packed in blocks."""

import zlib
from bisect import bisect_right
from collections.abc import Iterator

from herdrmux.terminal.line import WRAPPED, Line
from herdrmux.terminal.palette import Palette

BLOCK_ROWS = 256
# Older rows are seldom read, so their pens, which repeat a lot, are compressed.
_RECENT_ROWS = 2500
_ANY_CODE = "surrogatepass"


class Block:
    """Rows joined by line breaks."""

    __slots__ = ("flags", "palette", "stored_pens", "text")

    def __init__(self, text: str, pens: str, flags: bytearray, palette: Palette) -> None:
        self.text, self.flags, self.palette = text, flags, palette
        self.stored_pens: str | bytes = pens

    @property
    def pens(self) -> str:
        pens = self.stored_pens
        return pens if isinstance(pens, str) else zlib.decompress(pens).decode(errors=_ANY_CODE)

    def compress(self) -> bool:
        """False if it was compressed already."""
        if isinstance(self.stored_pens, bytes):
            return False
        self.stored_pens = zlib.compress(self.stored_pens.encode(errors=_ANY_CODE), 1)
        return True

    def lines(self) -> list[Line]:
        rows = zip(self.text.split("\n"), self.pens.split("\n"), self.flags, strict=True)
        return [Line(text, pens, flags, self.palette) for text, pens, flags in rows]


class History:
    """The newest rows stay loose, in the screen's palette, until there are enough for a block."""

    def __init__(self, palette: Palette, limit: int) -> None:
        self.limit = limit
        self.size = 0
        self.total = 0  # rows ever added; a stable number for a row is `total - size + index`
        self.restorable = 0  # rows that a taller screen may take back
        self._palette = palette
        self._blocks: list[Block] = []
        self._block_starts: list[int] = []
        self._text: list[str] = []
        self._pens: list[str] = []
        self._flags = bytearray()
        self._unpacked: tuple[Block, list[Line]] | None = None

    def scroll_in(self, text: list[str], pens: list[str], flags: bytes | bytearray) -> None:
        """Add rows. As in tmux, a full history loses its oldest tenth at a time."""
        count = len(text)
        size, limit = self.size + count, self.limit
        if size > limit:
            step = max(limit // 10, 1)
            drops = -(-(size - limit) // step)
            size -= min(drops, count) * step
        self._text += text
        self._pens += pens
        self._flags += flags
        self.total += count
        self.size = max(size, 0)
        self.restorable = min(self.restorable + count, self.size)
        if len(self._text) >= BLOCK_ROWS:
            self._pack()

    def extend(self, lines: list[Line]) -> None:
        """Add rows whatever the limit: a resize must lose nothing."""
        for line in lines:
            text, pens = self._palette.adopt(line.text, line.pens, line.palette)
            self._text.append(text)
            self._pens.append(pens)
            self._flags.append(line.flags)
        self.total += len(lines)
        self.size += len(lines)
        if len(self._text) >= BLOCK_ROWS:
            self._pack()

    def pop(self, count: int) -> list[Line]:
        """Take back the newest rows, oldest first."""
        count = min(count, self.size)
        while len(self._text) < count:
            self._reopen_last_block()
        keep = len(self._text) - count
        lines = list(self.lines(self.size - count, self.size))
        del self._text[keep:], self._pens[keep:], self._flags[keep:]
        self.total -= count
        self.size -= count
        self.restorable = max(self.restorable - count, 0)
        return lines

    def clear(self) -> None:
        self.size = self.restorable = 0
        self._blocks, self._block_starts, self._unpacked = [], [], None
        self._text, self._pens, self._flags = [], [], bytearray()

    @property
    def stored_cells(self) -> int:
        packed = sum(len(block.text) + len(block.stored_pens) for block in self._blocks)
        return packed + sum(map(len, (*self._text, *self._pens)))

    def line(self, index: int) -> Line:
        """Row `index`, counted from the oldest."""
        loose = index - self.size + len(self._text)
        if loose >= 0:
            return Line(self._text[loose], self._pens[loose], self._flags[loose], self._palette)
        number = self.total - self.size + index
        position = bisect_right(self._block_starts, number) - 1
        block = self._blocks[position]
        if self._unpacked is None or self._unpacked[0] is not block:
            self._unpacked = block, block.lines()
        return self._unpacked[1][number - self._block_starts[position]]

    def lines(self, start: int, end: int) -> Iterator[Line]:
        return map(self.line, range(start, end))

    def unwrap_last(self) -> None:
        """The row after the newest one was cleared, so that one no longer continues."""
        if self._flags:
            self._flags[-1] &= ~WRAPPED
        elif self._blocks:
            self._blocks[-1].flags[-1] &= ~WRAPPED
            self._unpacked = None

    def take_blocks(self) -> list[Block]:
        """Empty the history and return what it held."""
        blocks = self.blocks()
        self.total -= self.size
        self.clear()
        return blocks

    def blocks(self) -> list[Block]:
        """Exactly the rows held, oldest first."""
        self._pack()
        if self._blocks and (dead := self.total - self.size - self._block_starts[0]) > 0:
            first = self._blocks[0]
            text, pens = first.text.split("\n", dead)[-1], first.pens.split("\n", dead)[-1]
            self._blocks[0] = Block(text, pens, first.flags[dead:], first.palette)
            self._block_starts[0] += dead
        return list(self._blocks)

    def append_block(self, block: Block) -> None:
        self._pack()
        self._blocks.append(block)
        self._block_starts.append(self.total)
        self.total += len(block.flags)
        self.size += len(block.flags)

    def switch_palette(self, palette: Palette) -> None:
        """Let go of the screen's old palette, keeping only the entries that rows still use."""
        self._pack()
        kept = Palette()
        for block in self._blocks:
            if block.palette is self._palette:
                block.text, block.stored_pens = kept.adopt(block.text, block.pens, block.palette)
                block.palette = kept
        self._palette, self._unpacked = palette, None

    def _pack(self) -> None:
        oldest = self.total - self.size
        loose_start = self.total - len(self._text)
        for start in range(max(oldest - loose_start, 0), len(self._text), BLOCK_ROWS * 2):
            rows = slice(start, start + BLOCK_ROWS * 2)
            text, pens = "\n".join(self._text[rows]), "\n".join(self._pens[rows])
            self._blocks.append(Block(text, pens, self._flags[rows], self._palette))
            self._block_starts.append(loose_start + start)
        self._text, self._pens, self._flags = [], [], bytearray()
        dead = bisect_right(self._block_starts, oldest) - 1 if self.size else len(self._blocks)
        if dead > 0:
            del self._blocks[:dead], self._block_starts[:dead]
        old = bisect_right(self._block_starts, self.total - _RECENT_ROWS) - 2
        while old >= 0 and self._blocks[old].compress():
            old -= 1

    def _reopen_last_block(self) -> None:
        block = self._blocks.pop()
        self._block_starts.pop()
        text, pens = self._palette.adopt(block.text, block.pens, block.palette)
        self._text[:0] = text.split("\n")
        self._pens[:0] = pens.split("\n")
        self._flags[:0] = block.flags
