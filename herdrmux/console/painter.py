"""A copy of the rows, written straight to the terminal as they change."""

from collections.abc import Callable
from itertools import compress, count
from operator import ne
from typing import Any

from herdrmux.console.images import Images
from herdrmux.console.row_change import row_change
from herdrmux.console.style_encoder import StyleEncoder
from herdrmux.terminal.colours import components
from herdrmux.terminal.graphics.image_marks import image_mark
from herdrmux.terminal.style import PLAIN
from herdrmux.terminal.terminfo import expand
from herdrmux.terminal.width import cut_cells
from herdrmux.wire.screen_protocol import TerminalState
from herdrmux.wire.scrolling import Scroll, find_scroll

WireRow = list[Any]  # runs, each (text, cells, (fg, bg, underline colour, attributes, link))

_MOUSE_OFF = "\x1b[?1000l\x1b[?1002l\x1b[?1003l\x1b[?1006l"


class Painter:
    def __init__(self, write: Callable[[str], None]) -> None:
        self._write = write
        self.rows: list[WireRow] = []
        self.state = TerminalState()
        self.images = Images()
        self._pens = StyleEncoder({})
        self._sync = ("", "")
        self.forget_terminal()

    def forget_terminal(self) -> None:
        """Something else has drawn on it: the next `paint` draws everything."""
        self._painted: list[WireRow] = []
        self._painted_state = TerminalState(cursor=(0, 0))

    def forget_rows(self) -> None:
        self._painted = []

    def distrust_terminal(self) -> None:
        """Another painter has left it in any state: the next `paint` sets every part of that."""
        self.rows, self._painted = [], []
        self._painted_state = TerminalState(None, cursor_style=-1, cursor_colour=-2, mouse_mode=-1)

    def assume(self, rows: list[WireRow], state: TerminalState) -> None:
        """Another painter has left this on the terminal."""
        self.rows, self.state = rows, state
        self._painted, self._painted_state = self._fitted(rows)[:], state

    def set_capabilities(self, capabilities: dict[str, str], utf8: bool) -> bool:
        """Whether what is on the terminal should be painted again."""
        if (capabilities, utf8) == (self._pens.capabilities, self._pens.utf8):
            return False
        self._pens, sync = StyleEncoder(capabilities, utf8), capabilities.get("Sync", "")
        self._sync, self._painted = (expand(sync, 1), expand(sync, 2)), []
        shown = self._painted_state
        self._painted_state = TerminalState(shown.cursor, mouse_mode=shown.mouse_mode)
        return bool(self.rows)

    def update(
        self,
        changed: list[tuple[int, WireRow]],
        state: TerminalState,
        height: int | None,
        scroll: Scroll | None = None,
    ) -> None:
        """A `height` starts the screen afresh. A `scroll` comes before the changes."""
        if height is not None:
            self.rows, self._painted = [[] for _ in range(height)], []
        elif scroll is not None:
            self.rows = scroll.applied(self.rows, [])
        for y, row in changed:
            self.rows[y] = row
        self.state = state

    def paint(self, rows: list[WireRow], state: TerminalState) -> None:
        """Its own rows and state, with whatever has been laid over them."""
        rows = self.images.make_room(self._fitted(rows))
        painted = self._painted if len(self._painted) == len(rows) else [[]] * len(rows)
        changed, changes = list(compress(count(), map(ne, painted, rows))), []
        may_scroll = (
            self._painted and not self.images.kept and "csr@" not in self._pens.capabilities
        )
        if may_scroll and (scroll := find_scroll(painted, rows, changed)):
            painted, changes = scroll.applied(painted, []), [_scroll_sequence(scroll)]
            changed = list(compress(count(), map(ne, painted, rows)))
        select = None if self._pens.respells else self._pens.select
        changes += [row_change(y, painted[y], rows[y], select, self._run_text) for y in changed]
        text = "".join(changes) + self.images.draw(afresh=not self._painted)
        self._painted = rows[:]
        if len(changes) > 1:  # keep a half-drawn frame, and the cursor's travels, from showing
            text, self._painted_state = (
                "\x1b[?25l" + text,
                self._painted_state._replace(cursor=None),
            )
        text += self._state_change(state)
        if len(changes) > 1:
            text = self._sync[0] + text + self._sync[1]
        self._write(text)

    def _fitted(self, rows: list[WireRow]) -> list[WireRow]:
        """A terminal without `am` may scroll when its last cell is written."""
        if rows and "am@" in self._pens.capabilities:
            return [*rows[:-1], _without_last_cell(rows[-1])]
        return rows

    def _run_text(self, text: str, style: list[Any], erase: bool) -> str:
        if (
            erase
            and tuple(style) == PLAIN
            and text.endswith(" ")
            and "el@" not in self._pens.capabilities
        ):
            text = text.rstrip(" ") + "\x1b[K"
        fg, bg, underline, attrs, link = style
        if self._pens.respells:
            text = self._pens.respelled(text)
        if link and "Hls" in self._pens.capabilities and not image_mark(link):
            text = f"\x1b]8;{link}\x1b\\{text}\x1b]8;;\x1b\\"
        return self._pens.select(fg, bg, underline, attrs) + text

    def _state_change(self, new: TerminalState) -> str:
        old = self._painted_state
        out = self._rare_changes(old, new) if old[1:] != new[1:] else []
        if new.cursor is not None:
            out.append(f"\x1b[{new.cursor[1] + 1};{new.cursor[0] + 1}H")
        if (new.cursor is None) != (old.cursor is None):
            out.append("\x1b[?25l" if new.cursor is None else "\x1b[?25h")
        self._painted_state = new
        return "".join(out)

    def _rare_changes(self, old: TerminalState, new: TerminalState) -> list[str]:
        have, out = self._pens.capabilities, []
        if new.mouse_mode != old.mouse_mode and "kmous@" not in have:
            out.append(_MOUSE_OFF)
            out.append(f"\x1b[?1006h\x1b[?{new.mouse_mode}h" if new.mouse_mode else "")
        for name, before, text in (
            ("tsl", old.title, new.title),
            ("Swd", old.directory_url, new.directory_url),
        ):
            if text != before and text is not None and name in have and "fsl" in have:
                out += [have[name], *filter(str.isprintable, text), have["fsl"]]
        if new.cursor_style != old.cursor_style and "Ss" in have:
            template = have["Ss"] if new.cursor_style else have.get("Se", have["Ss"])
            out.append(expand(template, new.cursor_style))
        if new.cursor_colour != old.cursor_colour and "Cs" in have:
            parts = components(new.cursor_colour)
            out.append(
                expand(have["Cs"], f"rgb:{bytes(parts).hex('/')}") if parts else have.get("Cr", "")
            )
        return out


def _scroll_sequence(scroll: Scroll) -> str:
    """It needs no more than a VT100 has, and leaves the cursor anywhere."""
    top, bottom, lines = scroll
    edge, step = (bottom, "\n") if lines > 0 else (top, "\x1bM")
    return f"\x1b[m\x1b[{top + 1};{bottom + 1}r\x1b[{edge + 1};1H{step * abs(lines)}\x1b[r"


def _without_last_cell(row: WireRow) -> WireRow:
    return row[:-1] + [[cut_cells(text, 0, n - 1), n - 1, style] for text, n, style in row[-1:]]
