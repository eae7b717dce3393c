"""The size and mode of a terminal, and the input that waits in it."""

import fcntl
import os
import struct
import termios
from contextlib import suppress
from io import FileIO
from typing import NamedTuple


class TtySize(NamedTuple):
    columns: int
    rows: int
    cell_width: int = 0
    cell_height: int = 0


def get_size(descriptor: int) -> TtySize:
    packed = fcntl.ioctl(descriptor, termios.TIOCGWINSZ, bytes(8))
    rows, columns, width, height = struct.unpack("HHHH", packed)
    columns, rows = columns or 80, rows or 24
    return TtySize(columns, rows, width // columns, height // rows)


def set_size(descriptor: int, size: TtySize) -> None:
    width, height = size.columns * size.cell_width, size.rows * size.cell_height
    packed = struct.pack("HHHH", size.rows, size.columns, min(width, 0xFFFF), min(height, 0xFFFF))
    fcntl.ioctl(descriptor, termios.TIOCSWINSZ, packed)


def _peek_at(tty: str) -> FileIO:
    return open(os.open(tty, os.O_RDONLY | os.O_NOCTTY | os.O_NONBLOCK), "rb", 0)


def unread_input(tty: str) -> int:
    """How many bytes its program has yet to read."""
    try:
        with _peek_at(tty) as terminal:
            return int(struct.unpack("i", fcntl.ioctl(terminal, termios.FIONREAD, bytes(4)))[0])
    except OSError:
        return 0


def is_line_mode(tty: str) -> bool:
    """Whether its program gets whole lines, not single keys."""
    try:
        with _peek_at(tty) as terminal:
            return bool(termios.tcgetattr(terminal)[3] & termios.ICANON)
    except (OSError, termios.error):
        return False


def set_line_mode(tty: str) -> None:
    with suppress(OSError, termios.error), _peek_at(tty) as terminal:
        settings = termios.tcgetattr(terminal)
        settings[0] |= termios.ICRNL
        settings[1] |= termios.OPOST | termios.ONLCR
        settings[3] |= termios.ICANON | termios.ECHO | termios.ISIG | termios.IEXTEN
        termios.tcsetattr(terminal, termios.TCSANOW, settings)
