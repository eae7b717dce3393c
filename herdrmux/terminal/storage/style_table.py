"""Styles by pen id, and their packed form."""

from __future__ import annotations

import re
import struct

from herdrmux.terminal.compiled import prefer_compiled
from herdrmux.terminal.style import PLAIN, Style

# A space, so that `ljust` pads a row's text and its style ids alike. Other ids count up from it.
PLAIN_PEN = " "

# Foreground, background, underline colour, attributes, and a position in a list of links.
_PACKED_STYLE = struct.Struct("=5i")
_RUN = re.compile(r"((.)\2{0,254})", re.DOTALL)


@prefer_compiled
class StyleTable(dict[str, Style]):
    def __init__(self, packed: bytes = b"", links: list[str] | None = None) -> None:
        self._ids: dict[Style, str] = {}
        self.intern(PLAIN)
        for fg, bg, underline_colour, attrs, link in _PACKED_STYLE.iter_unpack(packed):
            self.intern(Style(fg, bg, underline_colour, attrs, (links or [""])[link]))

    def intern(self, style: Style) -> str:
        pen = self._ids.get(style)
        if pen is None:
            pen = self._ids[style] = chr(ord(PLAIN_PEN) + len(self))
            self[pen] = style
        return pen

    def adopt(self, style_ids: str, source: StyleTable) -> str:
        """Style ids of another table as those of this one. Line breaks pass through."""
        return style_ids.translate(
            {ord(old): self.intern(source[old]) for old in set(style_ids) - {"\n"}}
        )

    def pack(self, style_ids: str) -> tuple[str, bytes, bytes, list[str]]:
        """Pens as runs: the id of each and its length. Then a table of just those ids, as the
        constructor takes it. Line breaks pass through."""
        runs = _RUN.findall(style_ids)
        run_style_ids = "".join([pen for _, pen in runs])
        used = dict.fromkeys(PLAIN_PEN + run_style_ids.replace("\n", ""))
        links = {"": 0}
        packed = b"".join(
            _PACKED_STYLE.pack(*self[pen][:4], links.setdefault(self[pen].link, len(links)))
            for pen in used
        )
        renumbered = {ord(pen): code for code, pen in enumerate(used, ord(PLAIN_PEN))}
        lengths = bytes([len(run) for run, _ in runs])
        return run_style_ids.translate(renumbered), lengths, packed, list(links)
