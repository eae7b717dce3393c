"""Between the server and an attached client: rows one way, input the other.

Each frame is a list that starts with its name. Only a local client passes a descriptor.
A receiver ignores names that it does not know. docs/contributing/formats.md lists the messages.
"""

from typing import Any, NamedTuple

from herdrmux.stored import stored
from herdrmux.terminal.input.keys import Focus, InputEvent, Key, Mouse, Paste, TerminalReply
from herdrmux.wire.tmux_protocol import ProtocolError

VERSION = 1

# Client flags that `#{client_flags}` does not show.
MERGES = "merges-machines"  # it watches other machines too, so it knows who has waited longest
REMOTE = "visitor"  # its own machine's server tells it of notifications, this one's included

# What a client may name in the message "accepts". It holds until that connection's server changes.
SCROLLS = "scrolls"  # a frame may have a fourth field, a `Scroll` to apply before its rows
LOANS = "loans"  # it answers "borrow" with "lent", and takes its terminal back at "returned"

_EVENTS: dict[str, type[InputEvent]] = {
    "Key": Key,
    "Mouse": Mouse,
    "Paste": Paste,
    "Focus": Focus,
    "Report": TerminalReply,
}
_NAMES = {kind: name for name, kind in _EVENTS.items()}
_FIELD_TYPES = {name: list(kind.__annotations__.values()) for name, kind in _EVENTS.items()}


class TerminalState(NamedTuple):
    """What a frame says besides its rows."""

    cursor: tuple[int, int] | None = None
    cursor_style: int = 0  # as DECSCUSR numbers them
    cursor_colour: int = -1
    mouse_mode: int = 0  # 1000, 1002 or 1003
    title: str | None = None
    directory_url: str = ""


class Widget(NamedTuple):
    """A box that the client fills with prompt_toolkit. Its state and its keys are the server's.

    The message "widgets" holds all that are open. A client skips kinds that it does not know.
    """

    kind: str
    x: int
    y: int
    width: int
    height: int
    content: dict[str, Any]


class InputSettings(NamedTuple):
    """What the server's options ask of the client."""

    escape_time: int = 10
    user_keys: tuple[tuple[int, str], ...] = ()
    focus_events: bool = False
    keyboard: str = ""  # the protocol in which to ask for exact keys: xterm, kitty or none
    capabilities: tuple[tuple[str, str], ...] = ()  # by terminfo's names
    utf8: bool = True


class KeyboardState(NamedTuple):
    """How far the reading of a terminal has got. It goes with a loan, and comes back with it."""

    erase: str
    unfinished: str = ""  # the start of a sequence or of a character
    is_pasting: bool = False
    questions: int = 0  # that the terminal has yet to answer
    asked_at: float = 0.0  # by the machine's monotonic clock


@stored("version name term size environment directory flags words")
class RemoteAttach(NamedTuple):
    """A terminal on another machine, which attaches by the message "attach" and not by a token."""

    version: int
    name: str  # the same when it comes back after a drop
    term: str
    size: tuple[int, ...]
    environment: dict[str, str]
    directory: str
    flags: tuple[str, ...]
    words: tuple[str, ...]  # the command; none attaches, restores or creates


def pack_event(event: InputEvent) -> list[Any]:
    return [_NAMES[type(event)], *event]


def unpack_event(fields: Any) -> InputEvent:
    name = fields[0] if isinstance(fields, list) and fields and isinstance(fields[0], str) else ""
    if list(map(type, fields[1:] if name else ())) != _FIELD_TYPES.get(name):
        raise ProtocolError("malformed input event")
    return _EVENTS[name](*fields[1:])
