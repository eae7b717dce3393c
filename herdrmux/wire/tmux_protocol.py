"""tmux's client protocol, version 8.

The launcher imports this on every call, so it imports nothing but `sys`.
"""

import sys

VERSION = 8
HEADER_SIZE = 16
MAX_MESSAGE = 16384
MAX_BODY = MAX_MESSAGE - HEADER_SIZE

MSG_VERSION = 12
IDENTIFY_FLAGS, IDENTIFY_TERM, IDENTIFY_TTY = 100, 101, 102
IDENTIFY_STDIN, IDENTIFY_ENVIRON, IDENTIFY_DONE, IDENTIFY_PID = 104, 105, 106, 107
IDENTIFY_CWD, IDENTIFY_FEATURES, IDENTIFY_STDOUT = 108, 109, 110
IDENTIFY_LONG_FLAGS, IDENTIFY_TERMINFO = 111, 112
COMMAND, DETACH, DETACH_KILL, EXIT, EXITED, EXITING = 200, 201, 202, 203, 204, 205
READY, RESIZE, SHELL, SHUTDOWN, EXEC, FLAGS = 207, 208, 209, 210, 217, 218
READ_OPEN, READ_DATA, READ_DONE, READ_CANCEL = 300, 301, 302, 307
WRITE_OPEN, WRITE_DATA, WRITE_READY, WRITE_CLOSE = 303, 304, 305, 306
# Ours: the rest of this connection speaks the screen protocol.
SWITCH_TO_SCREEN = 0x484D
# Ours: the one word of the command that a bare `herdrmux` sends.
ATTACH_OR_CREATE = "\x01attach-or-create"

FLAG_LOGIN = 0x2
FLAG_CONTROL = 0x2000
FLAG_CONTROL_CONTROL = 0x4000
FLAG_UTF8 = 0x10000
FLAG_WAIT_EXIT = 0x200000000

# In the order of their bits in IDENTIFY_FEATURES.
FEATURES = (
    *("256", "bpaste", "ccolour", "clipboard", "hyperlinks", "cstyle", "extkeys", "focus"),
    *("ignorefkeys", "margins", "mouse", "osc7", "overline", "rectfill", "RGB", "sixel"),
    *("strikethrough", "sync", "title", "usstyle"),
)

_HAS_DESCRIPTOR = 1 << 31


class ProtocolError(Exception):
    pass


def pack_ints(*values: int) -> bytes:
    return b"".join([(value & 0xFFFFFFFF).to_bytes(4, sys.byteorder) for value in values])


def unpack_int(data: bytes, position: int = 0) -> int:
    """The int at `position`, counted in ints."""
    return int.from_bytes(data[4 * position : 4 * position + 4], sys.byteorder, signed=True)


def message(kind: int, body: bytes = b"", has_descriptor: bool = False) -> bytes:
    length = HEADER_SIZE + len(body) | _HAS_DESCRIPTOR * has_descriptor
    return pack_ints(kind, length, VERSION, -1) + body


def stream_messages(kind: int, stream: int, data: bytes) -> bytes:
    """Data for a stream, in as many messages as it takes."""
    step, head = MAX_BODY - 4, pack_ints(stream)
    return b"".join(
        [message(kind, head + data[at : at + step]) for at in range(0, len(data), step)]
    )


class MessageReader:
    def __init__(self) -> None:
        self.unread = bytearray()

    def feed(self, data: bytes) -> None:
        self.unread += data

    def next(self) -> tuple[int, int, bytes] | None:
        """The next whole message's kind, protocol version and body."""
        header = bytes(self.unread[:HEADER_SIZE])
        if len(header) < HEADER_SIZE:
            return None
        length = unpack_int(header, 1) & 0xFFFF
        if not HEADER_SIZE <= length <= MAX_MESSAGE:
            raise ProtocolError(f"message of {length} bytes")
        if len(self.unread) < length:
            return None
        body = bytes(self.unread[HEADER_SIZE:length])
        del self.unread[:length]
        return unpack_int(header), unpack_int(header, 2) & 0xFF, body
