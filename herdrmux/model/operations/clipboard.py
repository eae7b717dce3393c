"""The clipboard of a client's terminal, and what programs in panes may do with it (OSC 52)."""

import base64

from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.buffers import set_buffer
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal.terminfo import expand

# The terminal may ask its user first; an answer later than this is not taken for ours.
ANSWER_SECONDS = 30.0
_SELECTIONS = "cpqs01234567"


def send_to_clipboard(client: Client, data: bytes, selection: str = "") -> None:
    _send(client, selection, base64.b64encode(data).decode())


def _send(client: Client, selection: str, payload: str) -> None:
    if template := client.terminal.capabilities.get("Ms"):
        client.connection.send_to_terminal(expand(template, selection, payload))


def request_clipboard(world: World, client: Client, pane: Pane | None = None) -> None:
    """The terminal's answer goes to the pane, or without one into a new buffer."""
    client.terminal.clipboard_requests[pane and pane.id] = world.clock() + ANSWER_SECONDS
    _send(client, "", "?")


def receive_clipboard(world: World, client: Client, encoded: str) -> None:
    """An answer that nobody is waiting for is dropped."""
    requests, client.terminal.clipboard_requests = client.terminal.clipboard_requests, {}
    data = _decoded(encoded)
    for pane_id, deadline in requests.items():
        if not data or world.clock() > deadline:
            continue
        if pane_id is None:
            set_buffer(world, data)
        elif pane_id in world.panes:
            world.panes[pane_id].write(_answer("", data, "\x1b\\"))


def serve_program(world: World, pane: Pane, request: str) -> None:
    """`request` is "selection;base64", or "selection;?" with its terminator to read.

    A program reads the newest buffer, never the terminal's own clipboard.
    """
    if world.server_options.text("set-clipboard") != "on":
        return
    named, _, payload = request.partition(";")
    selection = "".join(dict.fromkeys(filter(_SELECTIONS.__contains__, named)))
    if payload.startswith("?"):
        newest = world.buffers.top
        pane.write(_answer(selection[:1], newest.data if newest else b"", payload[1:]))
    elif data := _decoded(payload):
        set_buffer(world, data)
        for client in world.viewers(pane.window):
            send_to_clipboard(client, data, selection)
        world.publish(EventName.PANE_SET_CLIPBOARD, pane=pane)


def _answer(selection: str, data: bytes, terminator: str) -> str:
    return f"\x1b]52;{selection};{base64.b64encode(data).decode()}{terminator}"


def _decoded(payload: str) -> bytes:
    try:
        return base64.b64decode(payload.replace(" ", ""), validate=True)
    except ValueError:
        return b""
