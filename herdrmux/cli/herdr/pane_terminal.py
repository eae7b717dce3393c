"""One pane on the whole of this terminal."""

import base64
import os
import re
import signal
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager

from herdrmux.cli.herdr.connection import ApiClient
from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.herdr.pane_stream import PaneStream

_PREFIX, _LEAVE = b"\x02", b"q"
_PASTE_MARKER = re.compile(rb"(\x1b\[20[01]~)")
_OPEN, _CLOSE = b"\x1b[?1049h", b"\x1b[m\x1b[?1;1000;1002;1003;1004;1006;2004l\x1b[?25h\x1b[?1049l"


class PaneTerminal:
    def __init__(self, api: ApiClient, target: str, takeover: bool) -> None:
        cols, rows = os.get_terminal_size(0)
        size = {"cols": cols, "rows": rows}
        self._stream = PaneStream(api, target=target, control=True, takeover=takeover, **size)
        self._has_prefix = self._is_pasting = False

    def run(self) -> str:
        self._signals, waker = os.pipe()
        os.set_blocking(waker, False)
        signal.set_wakeup_fd(waker)
        for number in (signal.SIGWINCH, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda *_: None)
        with _whole_terminal():
            return self._stream.run(_draw, {0: self._read_keys, self._signals: self._read_signals})

    def _read_signals(self) -> bool:
        is_resize = set(os.read(self._signals, 256)) == {signal.SIGWINCH}
        if is_resize:
            self._stream.resize(*os.get_terminal_size(0))
        return is_resize

    def _read_keys(self) -> bool:
        data, passed = os.read(0, 1 << 16), b""
        for piece in _PASTE_MARKER.split(data):
            self._is_pasting = piece == b"\x1b[200~" or (self._is_pasting and piece != b"\x1b[201~")
            if self._is_pasting:
                passed += piece
                continue
            for key in (piece[at : at + 1] for at in range(len(piece))):
                had_prefix, self._has_prefix = (
                    self._has_prefix,
                    key == _PREFIX and not self._has_prefix,
                )
                if had_prefix and key == _LEAVE:
                    self._stream.type(passed)
                    return False
                passed += (
                    b"" if self._has_prefix else _PREFIX * (had_prefix and key != _PREFIX) + key
                )
        self._stream.type(passed)
        return bool(data)


def _draw(frame: Json) -> None:
    _write(b"\x1b[2J" * frame["full"] + base64.b64decode(frame["bytes"]))


def _write(data: bytes) -> None:
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()


@contextmanager
def _whole_terminal() -> Iterator[None]:
    found = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)
    _write(_OPEN)
    try:
        yield
    finally:
        _write(_CLOSE)
        termios.tcsetattr(0, termios.TCSANOW, found)
