"""The part of a window that a client shows."""

from typing import NamedTuple

from herdrmux.model.client import Client
from herdrmux.terminal import modes


class Viewport(NamedTuple):
    x: int
    y: int
    width: int
    height: int
    is_partial: bool


def viewport(client: Client) -> Viewport:
    """A window larger than the client follows its cursor."""
    width, height = client.window_size
    window = client.session.current.window if client.session else None
    if window is None or (window.width <= width and window.height <= height):
        return Viewport(0, 0, width, height, False)
    if client.pan is not None and client.pan[0] == window.id:
        _, x, y = client.pan
        x, y = max(min(x, window.width - width), 0), max(min(y, window.height - height), 0)
        return Viewport(x, y, width, height, True)
    pane = window.active
    if modes.CURSOR_VISIBLE not in pane.screen.mode:
        return Viewport(0, 0, width, height, True)
    x = _follow(pane.x + pane.screen.cursor.x, width, window.width)
    return Viewport(
        x, _follow(pane.y + pane.screen.cursor.y, height, window.height), width, height, True
    )


def _follow(cursor: int, shown: int, whole: int) -> int:
    if cursor < shown:
        return 0
    return max(whole - shown, 0) if cursor > whole - shown else cursor - shown // 2
