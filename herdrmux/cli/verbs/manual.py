"""A manual page as plain text, where man(1) may be missing. It reads the roff that ours use."""

import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass

_ESCAPE = re.compile(r"\\(f.|\(..|.)")
_ESCAPED = {"-": "-", "e": "\\", " ": " ", "(dq": '"', "(aq": "'", "(em": "-", "(bu": "*"}
_ALTERNATING = ("BI", "BR", "IB", "IR", "RB", "RI")
_MARGIN, _ENTRY_MARGIN = " " * 4, " " * 8


@dataclass
class ManualEntry:
    """A heading, an entry with its description, or a paragraph."""

    kind: str  # the request that began it: SH, SS, TP, PP or EX
    head: str = ""
    body: str = ""

    def lines(self, width: int) -> Iterator[str]:
        if self.kind in ("SH", "SS"):
            yield "  " * (self.kind == "SS") + self.head
        elif self.kind == "TP":
            yield from _wrap(self.head, width, _MARGIN)
        if self.kind == "EX":
            yield from textwrap.indent(self.body, _ENTRY_MARGIN).splitlines()
        else:
            yield from _wrap(self.body, width, _ENTRY_MARGIN if self.kind == "TP" else _MARGIN)


def _wrap(text: str, width: int, margin: str) -> list[str]:
    return textwrap.wrap(
        text, width, initial_indent=margin, subsequent_indent=margin, break_on_hyphens=False
    )


def read_passages(page: str) -> list[ManualEntry]:
    passages = [ManualEntry("PP")]
    for line in page.splitlines():
        request, _, rest = line[1:].partition(" ") if line[:1] == "." else ("", "", line)
        if request in ("SH", "SS"):
            passages.append(ManualEntry(request, _text(request, rest)))
        elif request in ("TP", "PP", "EX", "EE"):
            passages.append(ManualEntry(request.replace("EE", "PP")))
        elif request in ("", "B", "I", *_ALTERNATING):
            last = passages[-1]
            if last.kind == "TP" and not last.head:
                last.head = _text(request, rest)
            else:
                last.body += _text(request, rest) + "\n"
    return [passage for passage in passages if passage.head or passage.body]


def _text(request: str, text: str) -> str:
    if request:
        words = (word.strip('"') for word in re.findall(r'"[^"]*"|\S+', text))
        text = ("" if request in _ALTERNATING else " ").join(words)
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], ""), text)


def render(passages: list[ManualEntry], width: int) -> str:
    return "\n\n".join("\n".join(passage.lines(width)) for passage in passages) + "\n"
