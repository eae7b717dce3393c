"""`terminal`: the outer terminal's title, and one pane as a terminal or a stream."""

import json
import os
import sys

from herdrmux.cli.herdr.call import VerbCall, print_json
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Group, Json, Misuse, Subcommand
from herdrmux.cli.herdr.pane_stream import PaneStream
from herdrmux.cli.herdr.values import NUMBER, PANE, TEXT
from herdrmux.errors import CodedError

_BUTTONS = {"left": 0, "middle": 1, "right": 2}
_WHEEL = {"up": 64, "down": 65}
_MOTION = 32
_MOST_NOTCHES = 100


def attach_to(call: VerbCall, target: str) -> None:
    from herdrmux.cli.herdr.pane_terminal import PaneTerminal

    if not (os.isatty(0) and os.isatty(1)):
        raise Misuse("this needs a terminal")
    print(f"[{PaneTerminal(call.api, target, 'takeover' in call.values).run()}]")


def _show(message: Json) -> None:
    print_json(message)
    sys.stdout.flush()


def _observe(call: VerbCall) -> None:
    reason = PaneStream(call.api, **call.values).run(_show, {})
    _show({"type": "terminal.closed", "reason": reason})


def _control(call: VerbCall) -> None:
    stream, unread = PaneStream(call.api, control=True, **call.values), b""

    def read_lines() -> bool:
        nonlocal unread
        data = os.read(0, 1 << 16)
        *lines, unread = (unread + (data or b"\n")).split(b"\n")
        return all(_obey(stream, line) for line in lines if line.strip()) and bool(data)

    _show({"type": "terminal.closed", "reason": stream.run(_show, {0: read_lines})})


def _obey(stream: PaneStream, line: bytes) -> bool:
    """False at a release. A bad line is reported, and the rest go on."""
    try:
        order = json.loads(line)
        kind, place = order["type"], {key: order.get(key, 0) for key in ("column", "row")}
        if kind == "terminal.input" and "bytes" in order:
            stream.call("input", bytes=order["bytes"])
        elif kind == "terminal.input":
            stream.type(order["text"].encode())
        elif kind == "terminal.resize":
            stream.resize(order["cols"], order["rows"])
        elif kind == "terminal.scroll":
            for _ in range(min(order.get("lines", 1), _MOST_NOTCHES)):
                stream.call("mouse", code=_WHEEL[order["direction"]], **place)
        elif kind == "terminal.mouse":
            code = _BUTTONS[order.get("button", "left")] + _MOTION * (order["action"] == "drag")
            stream.call("mouse", code=code, released=order["action"] == "up", **place)
        elif kind != "terminal.release":
            raise ValueError(f"unknown type {kind}")
    except (ValueError, KeyError, TypeError, AttributeError, CodedError) as error:
        print(f"ignored a line: {error!r}", file=sys.stderr)
        return True
    return bool(kind != "terminal.release")


LEAVING = "ctrl+b q leaves, and ctrl+b ctrl+b sends one ctrl+b."
TAKEOVER = Flag("--takeover", None, "replace whoever writes to it now")
_TARGET = Argument("target", PANE, "a terminal's id, a pane's, or an agent's name")
_SIZE = (Flag("--cols", NUMBER, "columns"), Flag("--rows", NUMBER, "rows"))

GROUP = Group(
    "Attach to one pane, stream it, or set the terminal's title",
    [
        Subcommand(
            "attach",
            "Show one pane on this terminal",
            lambda call: attach_to(call, call.values["target"]),
            [_TARGET, TAKEOVER],
            LEAVING,
        ),
        Subcommand(
            "session observe", "Print a pane's frames as JSON lines", _observe, [_TARGET, *_SIZE]
        ),
        Subcommand(
            "session control",
            "The same, and take JSON lines of input",
            _control,
            [_TARGET, TAKEOVER, *_SIZE],
            "Their types: terminal.input (text, or bytes in base64), terminal.resize (cols, rows), "
            "terminal.scroll (direction, lines), terminal.mouse (action, button, column, row) and "
            "terminal.release.",
        ),
        Subcommand(
            "title set",
            "Set the attached terminal's title",
            "client.window_title.set",
            [Argument("title", TEXT, "the title", Count.TEXT)],
        ),
        Subcommand(
            "title clear", "Leave the title to set-titles again", "client.window_title.clear"
        ),
    ],
)
