"""The size of a terminal."""

import fcntl
import struct
import termios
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
