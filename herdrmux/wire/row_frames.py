"""The screen protocol's message "frame". Most of its runs were in the frame before, so the JSON of
each is kept."""

import json
from collections.abc import Iterable
from json.encoder import encode_basestring_ascii as quoted

from herdrmux.terminal.style import Run
from herdrmux.wire.screen_protocol import TerminalState

_MOST_KEPT = 4096


class _EncodedRuns(dict[Run, str]):
    def __missing__(self, run: Run) -> str:
        if len(self) >= _MOST_KEPT:
            self.clear()
        text, cells, (fg, bg, underline, attrs, link) = run
        self[run] = f"[{quoted(text)},{cells},[{fg},{bg},{underline},{attrs},{quoted(link)}]]"
        return self[run]


_encoded = _EncodedRuns().__getitem__


def rows_frame(
    rows: Iterable[tuple[int, list[Run]]], state: TerminalState, height: int | None
) -> bytes:
    """The same as `frame(("frame", rows, state, height))`."""
    changed = ",".join([f"[{y},[{','.join(map(_encoded, row))}]]" for y, row in rows])
    body = f'["frame",[{changed}],{json.dumps((state, height))[1:]}'.encode()
    return len(body).to_bytes(4, "big") + body
