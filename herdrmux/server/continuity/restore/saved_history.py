"""A pane's history in a snapshot: blocks, each written once, and the newest rows as text."""

from collections.abc import Callable
from typing import Any, NamedTuple

from herdrmux.model.saving.outline import PaneOutline
from herdrmux.terminal.capture import CaptureOptions, capture
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.line import Line
from herdrmux.terminal.state import load_state, save_screen
from herdrmux.terminal.storage.blocks import Block

_AS_TEXT = CaptureOptions(styles=True, join_wrapped=True)
_MISSING = "herdrmux: the history before this line is missing or damaged\n"


class HistoryCopy(NamedTuple):
    """Any thread may read it."""

    screen: dict[str, Any]
    blocks: dict[str, bytes]  # by id, the oldest first

    @classmethod
    def of(cls, emulator: Emulator) -> "HistoryCopy":
        screen, blocks = save_screen(emulator)
        return cls(screen, {block.id: block.data for block in blocks})

    def newest_text(self) -> str:
        """What no block holds yet. Under a full-screen program, the rows that it hides."""
        screen = load_state(self.screen).screen
        shown = screen.main_screen.lines if screen.main_screen else screen.rows()
        return _text([*screen.rows(-screen.history.size, 0), *shown]).rstrip()


def whole_history(pane: PaneOutline, read_block: Callable[[str], bytes]) -> str:
    lines: list[Line] = []
    head = ""
    for block_id in pane.history_blocks:
        try:
            lines += Block.load(read_block(block_id)).lines()
        except (OSError, ValueError):
            lines, head = [], _MISSING
    return head + (_text(lines) + "\x1b[m\x0f" if lines else "") + pane.history


def _text(lines: list[Line]) -> str:
    return capture(lines, max(len(line.text) for line in lines), _AS_TEXT)
