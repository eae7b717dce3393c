"""One pane as a stream of frames, for `terminal attach` and `terminal session`."""

import base64
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count

from herdrmux.api.context import Api, Peer
from herdrmux.api.lookup import find_terminal
from herdrmux.api.pane_io.keys import send
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt16
from herdrmux.errors import CodedError, UserError
from herdrmux.model.operations.layouts import (
    MAX_WINDOW_SIZE,
    resize_window,
    set_manual_size,
    set_zoom,
)
from herdrmux.model.operations.panes import select_pane
from herdrmux.model.operations.sizing import fit_windows
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal.input.key_encoder import encode_mouse
from herdrmux.terminal.input.keys import Mouse
from herdrmux.view.ansi_frames import AnsiFrames

_FRAME_SECONDS = 1 / 60
_writers: dict[Pane, Peer] = {}


@method("terminal.stream", "terminal_stream", "pane_id", streams=True, own=True)
def stream(
    api: Api,
    *,
    target: str,
    cols: UInt16 | None,
    rows: UInt16 | None,
    control: bool = False,
    takeover: bool = False,
) -> str:
    """Send a frame whenever a pane's screen changes. With `control`, be its one writer."""
    pane, peer, numbers = find_terminal(api.world, target), api.peer, count(1)
    frames, most = AnsiFrames(pane), (cols, rows)
    if control:
        if pane in _writers and not takeover:
            raise CodedError("terminal_busy", f"{target} has a writer; --takeover replaces it")
        if earlier := _writers.get(pane):
            _close(earlier, "taken over")
        peer.cleanup.enter_context(_writing(api.world, pane, peer))
        if cols and rows:
            resize(api, target=target, cols=cols, rows=rows)
        most = None, None

    def look() -> None:
        if pane.closed:
            peer.say_last({"type": "terminal.closed", "reason": "the pane closed"})
            return
        width, height = (
            min(most[0] or pane.width, pane.width),
            min(most[1] or pane.height, pane.height),
        )
        text, is_full = frames.next(width, height)
        if text:
            data = base64.b64encode(text.encode(errors="replace")).decode()
            about = {"encoding": "ansi", "width": width, "height": height, "full": is_full}
            peer.push({"type": "terminal.frame", "seq": next(numbers), **about, "bytes": data})

    look()
    peer.cleanup.enter_context(api.watches.following(pane, look, True, _FRAME_SECONDS))
    return pane.herdr_id


def _close(peer: Peer, reason: str) -> None:
    peer.cleanup.close()
    peer.say_last({"type": "terminal.closed", "reason": reason})


@contextmanager
def _writing(world: World, pane: Pane, peer: Peer) -> Iterator[None]:
    """Its window gets its size and zoom back afterwards."""
    window, _writers[pane] = pane.window, peer
    policy, zoomed = window.options.own.get("window-size"), window.zoomed
    size, manual_size = (window.width, window.height), window.manual_size
    try:
        yield
    finally:
        del _writers[pane]
        if not window.closed:
            window.options.unset("window-size")
            window.options.own |= {"window-size": policy} if policy else {}
            window.manual_size = manual_size
            resize_window(world, window, *size)
            set_zoom(world, window, zoomed)
            fit_windows(world)


@method("terminal.resize", own=True)
def resize(api: Api, *, target: str, cols: UInt16, rows: UInt16) -> None:
    """Give a pane that has a writer this size, zooming it if it shares its tab."""
    world, pane = api.world, find_terminal(api.world, target)
    if pane not in _writers or not (0 < cols <= MAX_WINDOW_SIZE and 0 < rows <= MAX_WINDOW_SIZE):
        raise UserError(f"only a pane's writer resizes it, to at most {MAX_WINDOW_SIZE} each way")
    select_pane(world, pane)
    set_zoom(world, pane.window, True)
    set_manual_size(world, pane.window, cols, rows)


@method("terminal.input", own=True)
def take_input(api: Api, *, target: str, bytes: str) -> None:
    """Write bytes, given in base64, to a pane's program."""
    try:
        data = base64.b64decode(bytes, validate=True)
    except ValueError:
        raise UserError("bytes is not base64") from None
    send(find_terminal(api.world, target), data.decode(errors="surrogateescape"))


@method("terminal.mouse", own=True)
def take_mouse(
    api: Api, *, target: str, code: UInt16, column: UInt16, row: UInt16, released: bool = False
) -> None:
    """Report the mouse, by xterm's button code, if the pane's program asks for that."""
    pane = find_terminal(api.world, target)
    report = encode_mouse(Mouse(code, column, row, released), pane.screen.mode)
    send(pane, report.decode(errors="surrogateescape"))
