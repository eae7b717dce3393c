"""A few hundred rows of history as one value, which never changes and needs nothing else."""

from __future__ import annotations

import json
import math
import random
import struct
import zlib
from collections.abc import Callable
from itertools import accumulate, pairwise
from operator import mul

from herdrmux.terminal.line import WRAPPED, Line
from herdrmux.terminal.storage.palette import Palette
from herdrmux.terminal.storage.rows import ENDS_LINE, Rows
from herdrmux.terminal.storage.style_table import StyleTable

# A checksum of all that follows it, the form, the id, and the size of each section.
_HEADER = struct.Struct("=IB8s6I")
_CHECKSUM = struct.Struct("=I")
# In the second, all that follows the flags is compressed.
_PLAIN, _COMPRESSED = 1, 2
_TEXT, _RUN_PENS, _RUN_LENGTHS, _STYLES, _NAMES = range(5)  # the sections after the flags
_ANY_CODE = "surrogatepass"
_ids = random.Random()


class Block:
    """`id` is the same for as long as the block lasts, in whichever server, and no other has it.

    A new block leans on the screen's palette. Asking for `data` packs it, after which any thread
    may read it.
    """

    __slots__ = ("_content", "_longest", "flags", "id")

    def __init__(self, block_id: str, flags: bytes, content: bytes | tuple[str, str, Palette]):
        self.id, self.flags, self._content = block_id, flags, content
        self._longest: float | None = None

    @classmethod
    def of(cls, rows: Rows, is_named: bool = True) -> Block:
        """Without a name of its own, the same rows always give the same data."""
        content = "\n".join(rows.text), "\n".join(rows.style_ids), rows.palette
        return cls((_ids.randbytes(8) if is_named else bytes(8)).hex(), rows.flags, content)

    @classmethod
    def load(cls, data: bytes) -> Block:
        """From `data`. Raises ValueError if that is damaged."""
        if len(data) < _HEADER.size:
            raise ValueError("a block of history is cut short")
        checksum, form, block_id, rows, *_ = _HEADER.unpack_from(data)
        if checksum != zlib.crc32(memoryview(data)[_CHECKSUM.size :]):
            raise ValueError("a block of history is damaged")
        if form not in (_PLAIN, _COMPRESSED):
            raise ValueError(f"a block of history has the unknown form {form}")
        return cls(block_id.hex(), data[_HEADER.size : _HEADER.size + rows], data)

    @property
    def data(self) -> bytes:
        if not isinstance(self._content, bytes):
            self._content = self._packed(*self._content)
        return self._content

    def pack(self) -> None:
        self._content = self.data

    @property
    def is_compressed(self) -> bool:
        return isinstance(self._content, bytes) and self._content[_CHECKSUM.size] == _COMPRESSED

    def compress(self) -> None:
        if not self.is_compressed:
            _, _, *fields = _HEADER.unpack_from(self.data)
            rest = zlib.compress(self.data[_HEADER.size + len(self.flags) :], 1)
            self._content = _checked(_HEADER.pack(0, _COMPRESSED, *fields), self.flags, rest)

    def fits(self, width: int) -> bool:
        """Whether each of its lines is one row, and would be at that width."""
        if self._longest is None:
            wraps = 0 in self.flags.translate(ENDS_LINE)
            self._longest = math.inf if wraps else max(map(len, self.cells().split("\n")))
        return self._longest <= width

    @property
    def stored_size(self) -> int:
        content = self._content
        return len(content) if isinstance(content, bytes) else len(content[0]) + len(content[1])

    @property
    def goes_on(self) -> bool:
        """Whether its last line goes on in the row after it."""
        return bool(self.flags[-1] & WRAPPED)

    def cells(self) -> str:
        """The rows' text, joined by line breaks."""
        if not isinstance(content := self._content, bytes):
            return content[0]
        return str(_sections(content)[_TEXT], "utf-8", _ANY_CODE)

    def decodable(self) -> tuple[str, Callable[[str], str]]:
        """`cells`, and what turns any of them into text."""
        if not isinstance(content := self._content, bytes):
            return content[0], content[2].decode
        sections = _sections(content)
        palette = Palette(clusters=json.loads(bytes(sections[_NAMES]))[1])
        return str(sections[_TEXT], "utf-8", _ANY_CODE), palette.decode

    def rows(self) -> Rows:
        if isinstance(content := self._content, bytes):
            sections = _sections(content)
            links, clusters = json.loads(bytes(sections[_NAMES]))
            text = str(sections[_TEXT], "utf-8", _ANY_CODE)
            run_style_ids = str(sections[_RUN_PENS], "utf-8", _ANY_CODE)
            style_ids = "".join(map(mul, run_style_ids, sections[_RUN_LENGTHS]))
            palette = Palette(StyleTable(bytes(sections[_STYLES]), links), clusters)
        else:
            text, style_ids, palette = content
        return Rows(text.split("\n"), style_ids.split("\n"), self.flags, palette)

    def lines(self) -> list[Line]:
        return self.rows().lines()

    def _packed(self, text: str, style_ids: str, palette: Palette) -> bytes:
        run_style_ids, run_lengths, styles, links = palette.styles.pack(style_ids)
        sections = (
            self.flags,
            text.encode(errors=_ANY_CODE),
            run_style_ids.encode(errors=_ANY_CODE),
            run_lengths,
            styles,
            json.dumps([links, palette.clusters_in(text)]).encode(),
        )
        header = _HEADER.pack(0, _PLAIN, bytes.fromhex(self.id), *map(len, sections))
        return _checked(header, *sections)


def _checked(header: bytes, *sections: bytes) -> bytes:
    body = b"".join((header[_CHECKSUM.size :], *sections))
    return _CHECKSUM.pack(zlib.crc32(body)) + body


def _sections(data: bytes) -> list[memoryview]:
    """Those after the flags."""
    _, form, _, rows, *sizes = _HEADER.unpack_from(data)
    view = memoryview(data)[_HEADER.size + rows :]
    if form == _COMPRESSED:
        view = memoryview(zlib.decompress(view, bufsize=sum(sizes)))
    return [view[start:end] for start, end in pairwise(accumulate(sizes, initial=0))]
