"""One pane's screen as the sequences that draw it on a terminal of its own."""

from herdrmux.model.pane import Pane
from herdrmux.terminal import modes
from herdrmux.terminal.capture import CaptureOptions, capture

# The modes that decide how keys, pastes and the mouse are spelled.
INPUT_MODES = (1, 1000, 1002, 1003, 1004, 1006, 2004)
_STYLED = CaptureOptions(styles=True)


class AnsiFrames:
    def __init__(self, pane: Pane) -> None:
        self._pane = pane
        self._rows: list[str] = []
        self._size, self._ending = (0, 0), ""

    def next(self, width: int, height: int) -> tuple[str, bool]:
        """What has changed, if anything, and whether that is the whole screen."""
        screen, is_full = self._pane.screen, (width, height) != self._size
        lines = list(screen.rows())[:height]
        rows = [capture([line], min(width, screen.columns), _STYLED)[:-1] for line in lines]
        rows += [""] * (height - len(rows))
        text = "".join(
            f"\x1b[{y + 1}H\x1b[2K{row}\x1b[m\x0f"
            for y, row in enumerate(rows)
            if is_full or row != self._rows[y]
        )
        is_on = {number: modes.private(number) in screen.mode for number in (*INPUT_MODES, 25)}
        ending = f"\x1b[{screen.cursor.y + 1};{screen.cursor.x + 1}H" + "".join(
            f"\x1b[?{number}{'lh'[is_on[number]]}"
            for number in sorted(is_on, key=is_on.__getitem__)
        )
        has_changed = text or ending != self._ending
        self._rows, self._size, self._ending = rows, (width, height), ending
        return ("\x1b)0" * is_full + text + ending if has_changed else ""), is_full
