"""The screen protocol's message "frame". Most of its runs were in the frame before, so the JSON of
each is kept."""

from collections.abc import Iterable
from itertools import compress, count
from json.encoder import encode_basestring_ascii as quoted
from operator import is_not, ne

from herdrmux.terminal.style import Run
from herdrmux.wire.frames import as_json
from herdrmux.wire.screen_protocol import TerminalState
from herdrmux.wire.scrolling import Scroll, find_scroll

_MOST_KEPT = 4096


class _EncodedRuns(dict[Run, str]):
    def __missing__(self, run: Run) -> str:
        if len(self) >= _MOST_KEPT:
            self.clear()
        text, cells, (fg, bg, underline, attrs, link) = run
        self[run] = f"[{quoted(text)},{cells},[{fg},{bg},{underline},{attrs},{quoted(link)}]]"
        return self[run]


_encoded = _EncodedRuns().__getitem__


def changes(
    old: list[list[Run]], new: list[list[Run]], may_scroll: bool
) -> tuple[list[tuple[int, list[Run]]], Scroll | None]:
    """The rows that a client with `old` still lacks after the scroll, and that scroll."""
    remade = list(compress(count(), map(is_not, old, new)))
    if may_scroll and (scroll := find_scroll(old, new, remade)):
        return list(compress(enumerate(new), map(ne, scroll.applied(old, []), new))), scroll
    return [(y, new[y]) for y in remade if new[y] != old[y]], None


def rows_frame(
    rows: Iterable[tuple[int, list[Run]]],
    state: TerminalState,
    height: int | None,
    scroll: Scroll | None = None,
) -> bytes:
    """The same as `frame(("frame", rows, state, height))`, with any scroll as a last field."""
    changed = ",".join([f"[{y},[{','.join(map(_encoded, row))}]]" for y, row in rows])
    rest = as_json((state, height, scroll) if scroll else (state, height))
    body = f'["frame",[{changed}],{rest[1:]}'.encode()
    return len(body).to_bytes(4, "big") + body
