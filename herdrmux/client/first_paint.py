"""The first picture, drawn before the event loop and all else is imported."""

import _socket
from contextlib import suppress
from typing import Any, NamedTuple

from herdrmux.client.terminal import UserTerminal
from herdrmux.console.painter import Painter
from herdrmux.system.connections.sockets import dial
from herdrmux.system.tty import TtySize
from herdrmux.wire import screen_protocol, tmux_protocol
from herdrmux.wire.frames import FrameReader, frame
from herdrmux.wire.screen_protocol import InputSettings, TerminalState

# A server that is busy for longer is waited for with signals and keys heeded.
_PATIENCE_SECONDS = 0.2


class Greeted(NamedTuple):
    """A connection to this machine's server, which has been greeted."""

    connection: _socket.socket
    size: TtySize  # as the server was told
    frames: FrameReader
    unhandled: list[Any]


def greeting(token: str, size: TtySize) -> bytes:
    hello = frame(("hello", screen_protocol.VERSION, token, size))
    return tmux_protocol.message(tmux_protocol.SWITCH_TO_SCREEN) + hello


def paint_first(
    terminal: UserTerminal, painter: Painter, socket_path: str, token: str
) -> Greeted | None:
    """Whatever goes wrong is left for the client proper to find."""
    try:
        greeted = Greeted(dial(socket_path), terminal.size(), FrameReader(), [])
        request = greeting(token, greeted.size) + frame(("terminfo", terminal.terminfo))
        greeted.connection.sendall(request)
    except OSError:
        return None
    messages = greeted.unhandled
    greeted.connection.settimeout(_PATIENCE_SECONDS)
    with suppress(OSError):
        while all(each[0] in ("settings", "widgets") for each in messages):
            if not (data := greeted.connection.recv(1 << 16)):
                break
            messages += greeted.frames.feed(data)
    names = [each[0] for each in messages]
    if "frame" in names and {*names[: (end := names.index("frame"))]} <= {"settings", "widgets"}:
        *outdated, latest = (each for each in messages[:end] if each[0] == "settings")
        _, rows, state, height = messages.pop(end)
        terminal.apply(settings := InputSettings(*latest[1:]))
        painter.set_capabilities(dict(settings.capabilities), settings.utf8)
        painter.update(rows, TerminalState(*state), height)
        painter.paint(painter.rows, painter.state)
        for each in outdated:
            messages.remove(each)
    return greeted
