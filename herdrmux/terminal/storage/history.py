"""Rows that have scrolled off the screen, in blocks that are rewrapped when they are looked at."""

from __future__ import annotations

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice
from typing import NamedTuple

from herdrmux.terminal.line import WRAPPED, Line
from herdrmux.terminal.storage.blocks import Block
from herdrmux.terminal.storage.palette import Palette
from herdrmux.terminal.storage.rows import ENDS_LINE, Rows, count_rewrapped, line_extents

BLOCK_ROWS = 256
# In a flood, most rows are dropped before they are this old, and so are never packed.
_UNPACKED_ROWS = 2500


class Part(NamedTuple):
    """One block as it is, or with `width`, blocks of whole lines that are yet to be rewrapped."""

    blocks: tuple[Block, ...]
    rows: int
    width: int = 0

    @classmethod
    def of(cls, block: Block) -> Part:
        return cls((block,), len(block.flags))

    @property
    def line_ends(self) -> int:
        return sum(block.flags.translate(ENDS_LINE).count(1) for block in self.blocks)


class History:
    """The newest rows stay loose, in the screen's palette, until there are enough for a block.

    Outside the emulator, use `size`, `total`, `limit`, `clear` and `compress_a_block`.
    """

    def __init__(self, palette: Palette, limit: int) -> None:
        self.limit = limit
        self.size = 0
        self.total = 0  # rows ever added; a stable number for a row is `total - size + index`
        self.restorable = 0  # rows that a taller screen may take back
        self.has_new_blocks = False  # some may not be compressed
        self._palette = palette
        self._parts: list[Part] = []
        self._starts: list[int] = []  # the stable number of each part's first row
        self._text: list[str] = []
        self._style_ids: list[str] = []
        self._flags = bytearray()
        self._packed_until = 0
        self._to_compress: list[Block] = []
        self._opened: dict[Block, Rows] = {}

    def scroll_in(self, text: list[str], style_ids: list[str], flags: bytes | bytearray) -> None:
        """Add rows. As in tmux, a full history loses its oldest tenth at a time."""
        count = len(text)
        size, limit = self.size + count, self.limit
        if size > limit:
            step = max(limit // 10, 1)
            drops = -(-(size - limit) // step)
            size -= min(drops, count) * step
        self.size = max(size, 0)
        self.restorable = min(self.restorable + count, self.size)
        self._add(text, style_ids, flags)

    def extend(self, rows: Rows) -> None:
        """Add rows whatever the limit: a resize must lose nothing."""
        self.size += len(rows.flags)
        self._add(*Rows.joined([rows], self._palette)[:3])

    def pop(self, count: int) -> Rows:
        """Take back the newest rows."""
        count = min(count, self.size)
        while len(self._text) < count:
            self._reopen_last_block()
        keep = len(self._text) - count
        rows = self._loose(keep)
        del self._text[keep:], self._style_ids[keep:], self._flags[keep:]
        self.total -= count
        self.size -= count
        self.restorable = max(self.restorable - count, 0)
        return rows

    def clear(self) -> None:
        self.size = self.restorable = 0
        self._parts, self._starts, self._opened, self._to_compress = [], [], {}, []
        self._text, self._style_ids, self._flags = [], [], bytearray()

    @property
    def stored_size(self) -> int:
        packed = sum(block.stored_size for part in self._parts for block in part.blocks)
        return packed + sum(map(len, (*self._text, *self._style_ids)))

    def compress_a_block(self) -> int:
        """Returns about how many bytes that has freed."""
        if not self._to_compress:
            blocks = (block for part in self._parts for block in part.blocks)
            self._to_compress = list(islice((b for b in blocks if not b.is_compressed), 64))
        if not self._to_compress:
            self.has_new_blocks = False
            return 0
        block = self._to_compress.pop()
        before = block.stored_size
        block.compress()
        return before - block.stored_size

    def line(self, index: int) -> Line:
        """Row `index`, counted from the oldest."""
        loose = index - self.size + len(self._text)
        if loose >= 0:
            return Line(
                self._text[loose], self._style_ids[loose], self._flags[loose], self._palette
            )
        first, block = self.block_at(index)
        if block not in self._opened:
            # Two are kept, since a view may lie across them.
            self._opened = dict([*self._opened.items()][-1:]) | {block: block.rows()}
        return self._opened[block].line(index - first)

    def block_at(self, index: int) -> tuple[int, Block]:
        """The block that holds a row, and the index of its first, which may have been dropped."""
        if index >= self.size - len(self._text):
            self._seal(len(self._text))
        number = self._oldest + index
        while self._parts[position := bisect_right(self._starts, number) - 1].width:
            self._settle(position)
        return self._starts[position] - self._oldest, self._parts[position].blocks[0]

    @property
    def goes_on(self) -> bool:
        """Whether the newest row's line goes on in the screen."""
        if self._flags or not self.size:
            return bool(self.size and self._flags[-1] & WRAPPED)
        return self._parts[-1].blocks[-1].goes_on

    def unwrap_last(self) -> None:
        """The row after the newest one was cleared, so that one no longer continues."""
        if self.goes_on:
            if not self._flags:
                self._reopen_last_block()
            self._flags[-1] &= ~WRAPPED

    def switch_palette(self, palette: Palette) -> None:
        """Let go of the screen's old palette."""
        self._seal(len(self._text))
        self._pack(len(self._parts))
        self._palette, self._opened = palette, {}

    # Another width

    def rewrap(self, width: int) -> None:
        """Only the rows are counted now."""
        self._tidy()
        oldest, parts = self._oldest, []
        blocks: list[Block] = []
        for part in self._parts:
            blocks += part.blocks
            if len(blocks) == 1 and blocks[0].fits(width):
                parts.append(Part.of(blocks.pop()))
            elif not blocks[-1].goes_on or part is self._parts[-1]:
                flags = b"".join([block.flags for block in blocks])
                rows = count_rewrapped("\n".join([b.cells() for b in blocks]), flags, width)
                parts.append(Part(tuple(blocks), rows, width))
                blocks = []
        self._set_parts(parts, oldest)
        if parts and parts[-1].rows < BLOCK_ROWS:  # or each resize would leave a small block
            self._reopen_last_block()

    def lines_ended_before(self, index: int) -> int:
        """Unlike the number of a row, this does not depend on the width."""
        self._tidy()
        if index >= self.size:
            return sum(part.line_ends for part in self._parts)
        first, block = self.block_at(index)
        earlier = self._parts[: bisect_right(self._starts, self._oldest + first) - 1]
        inside = block.flags[: index - first].translate(ENDS_LINE).count(1)
        return sum(part.line_ends for part in earlier) + inside

    def row_after_lines(self, count: int) -> int:
        """The index of the row after `count` line ends, of which there must be that many."""
        self._tidy()
        position = 0
        while count:
            part = self._parts[position]
            if (ends := part.line_ends) < count:
                count, position = count - ends, position + 1
            elif part.width:
                self._settle(position)
            else:
                _, end = next(islice(line_extents(part.blocks[0].flags), count - 1, None))
                return self._starts[position] - self._oldest + end
        return 0

    # Saving and copying

    def contents(self) -> tuple[list[Part], Rows]:
        """The first part may start with rows that have been dropped."""
        self._drop_dead_parts()
        return self._parts[:], self._loose(max(len(self._text) - self.size, 0))

    def fill(self, parts: Sequence[Part], loose: Rows, size: int, total: int) -> None:
        """Take up another's `contents`, or the newest of them."""
        self._set_parts(parts, total - len(loose.flags) - sum(part.rows for part in parts))
        self.extend(loose)
        self.size = min(self.size, size)

    def blocks(self) -> Iterator[Block]:
        """Exactly the rows held, oldest first, at today's width."""
        self._tidy()
        index = 0
        while index < self.size:
            _, block = self.block_at(index)
            index += len(block.flags)
            yield block

    @property
    def _oldest(self) -> int:
        return self.total - self.size

    def _loose(self, start: int, end: int | None = None) -> Rows:
        flags = bytes(self._flags[start:end])
        return Rows(self._text[start:end], self._style_ids[start:end], flags, self._palette)

    def _add(self, text: list[str], style_ids: list[str], flags: bytes | bytearray) -> None:
        self._text += text
        self._style_ids += style_ids
        self._flags += flags
        self.total += len(text)
        if len(self._text) >= BLOCK_ROWS:
            # Blocks that end where lines do can be rewrapped one at a time.
            whole = self._flags.translate(ENDS_LINE).rfind(1) + 1
            self._seal(whole if len(self._text) - whole < BLOCK_ROWS // 2 else len(self._text))

    def _seal(self, count: int) -> None:
        """Make blocks of the oldest loose rows."""
        first = self.total - len(self._text)
        dead = min(max(self._oldest - first, 0), count)
        for part in _as_parts(self._loose(dead, count)):
            self._parts.append(part)
            self._starts.append(first + dead)
            first += part.rows
            self.has_new_blocks = True
        del self._text[:count], self._style_ids[:count], self._flags[:count]
        self._drop_dead_parts()
        self._pack(bisect_right(self._starts, self.total - _UNPACKED_ROWS) - 1)

    def _pack(self, end: int) -> None:
        """The parts before a position, as far back as they may be unpacked."""
        start = bisect_right(self._starts, self._packed_until) - 1
        for part in self._parts[max(start, 0) : max(end, 0)]:
            for block in part.blocks:
                block.pack()
        if end > 0:
            self._packed_until = self._starts[end - 1]

    def _drop_dead_parts(self) -> None:
        is_all_loose = self.size <= len(self._text)
        dead = len(self._parts) if is_all_loose else bisect_right(self._starts, self._oldest) - 1
        if dead > 0:
            del self._parts[:dead], self._starts[:dead]

    def _tidy(self) -> None:
        """Leave no row loose, and none that has been dropped."""
        self._seal(len(self._text))
        if self._parts and self._starts[0] < self._oldest:
            first, block = self.block_at(0)
            self._drop_dead_parts()
            self._parts[0] = Part.of(Block.of(block.rows().cut(-first)))
            self._starts[0] = self._oldest

    def _set_parts(self, parts: Sequence[Part], oldest: int) -> None:
        self._parts, self._opened, self._packed_until = list(parts), {}, oldest
        *self._starts, self.total = accumulate((part.rows for part in parts), initial=oldest)
        self.size, self.has_new_blocks = self.total - oldest, bool(parts)

    def _settle(self, position: int) -> None:
        part = self._parts[position]
        pieces = [block.rows() for block in part.blocks]
        rows = pieces[0] if len(pieces) == 1 else Rows.joined(pieces, Palette())
        parts = _as_parts(rows.rewrapped(part.width))
        for each in parts:
            each.blocks[0].pack()
        self.has_new_blocks = True
        sizes = (each.rows for each in parts[:-1])
        self._parts[position : position + 1] = parts
        self._starts[position : position + 1] = accumulate(sizes, initial=self._starts[position])

    def _reopen_last_block(self) -> None:
        if self._parts[-1].width:
            self._settle(len(self._parts) - 1)
        self._starts.pop()
        rows = Rows.joined([self._parts.pop().blocks[0].rows()], self._palette)
        self._text[:0], self._style_ids[:0], self._flags[:0] = rows[:3]


def _as_parts(rows: Rows) -> list[Part]:
    parts, start, ends = [], 0, rows.flags.translate(ENDS_LINE)
    while start < len(ends):
        end = start + 2 * BLOCK_ROWS
        if end < len(ends):
            end = ends.rfind(1, start + BLOCK_ROWS, end) + 1 or end
        parts.append(Part.of(Block.of(rows.cut(start, end))))
        start = end
    return parts
