"""A few hundred rows of history as one value, which never changes and needs nothing else."""

from __future__ import annotations

import json
import random
import struct
import zlib
from itertools import accumulate, pairwise
from operator import mul

from herdrmux.terminal.line import WRAPPED, Line
from herdrmux.terminal.palette import Palette
from herdrmux.terminal.rows import Rows
from herdrmux.terminal.style_table import StyleTable

# A checksum of all that follows it, the format's version, the id, and the size of each section.
_HEADER = struct.Struct("=IB8s6I")
_CHECKSUM = struct.Struct("=I")
_VERSION = 1
_FLAGS, _TEXT, _RUN_PENS, _RUN_LENGTHS, _STYLES, _NAMES = range(6)
_ANY_CODE = "surrogatepass"
_ids = random.Random()


class Block:
    """`id` is the same for as long as the block lasts, in whichever server, and no other has it.

    A new block leans on the screen's palette. Asking for `data` packs it, after which any thread
    may read it.
    """

    __slots__ = ("_content", "flags", "id")

    def __init__(self, block_id: str, flags: bytes, content: bytes | tuple[str, str, Palette]):
        self.id, self.flags, self._content = block_id, flags, content

    @classmethod
    def of(cls, rows: Rows, is_named: bool = True) -> Block:
        """Without a name of its own, the same rows always give the same data."""
        content = "\n".join(rows.text), "\n".join(rows.pens), rows.palette
        return cls((_ids.randbytes(8) if is_named else bytes(8)).hex(), rows.flags, content)

    @classmethod
    def load(cls, data: bytes) -> Block:
        """From `data`. Raises ValueError if that is damaged."""
        if len(data) < _HEADER.size:
            raise ValueError("a block of history is cut short")
        checksum, version, block_id, rows, *_ = _HEADER.unpack_from(data)
        if checksum != zlib.crc32(memoryview(data)[_CHECKSUM.size :]):
            raise ValueError("a block of history is damaged")
        if version != _VERSION:
            raise ValueError(f"a block of history has version {version}, not {_VERSION}")
        return cls(block_id.hex(), data[_HEADER.size : _HEADER.size + rows], data)

    @property
    def data(self) -> bytes:
        if not isinstance(self._content, bytes):
            self._content = self._packed(*self._content)
        return self._content

    def pack(self) -> None:
        self._content = self.data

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

    def text_palette(self) -> Palette:
        """Enough of the palette to decode `cells`."""
        if not isinstance(content := self._content, bytes):
            return content[2]
        return Palette(clusters=json.loads(bytes(_sections(content)[_NAMES]))[1])

    def rows(self) -> Rows:
        if isinstance(content := self._content, bytes):
            sections = _sections(content)
            links, clusters = json.loads(bytes(sections[_NAMES]))
            run_pens = str(sections[_RUN_PENS], "utf-8", _ANY_CODE)
            pens = "".join(map(mul, run_pens, sections[_RUN_LENGTHS]))
            palette = Palette(StyleTable(bytes(sections[_STYLES]), links), clusters)
        else:
            _, pens, palette = content
        return Rows(self.cells().split("\n"), pens.split("\n"), self.flags, palette)

    def lines(self) -> list[Line]:
        return self.rows().lines()

    def _packed(self, text: str, pens: str, palette: Palette) -> bytes:
        run_pens, run_lengths, styles, links = palette.styles.pack(pens)
        sections = (
            self.flags,
            text.encode(errors=_ANY_CODE),
            run_pens.encode(errors=_ANY_CODE),
            run_lengths,
            styles,
            json.dumps([links, palette.clusters_in(text)]).encode(),
        )
        header = _HEADER.pack(0, _VERSION, bytes.fromhex(self.id), *map(len, sections))
        checked = b"".join((header[_CHECKSUM.size :], *sections))
        return _CHECKSUM.pack(zlib.crc32(checked)) + checked


def _sections(data: bytes) -> list[memoryview]:
    edges, view = accumulate(_HEADER.unpack_from(data)[3:], initial=_HEADER.size), memoryview(data)
    return [view[start:end] for start, end in pairwise(edges)]
