"""What a program asks of the world outside its screen."""

from enum import Enum, auto
from typing import NamedTuple


class SignalKind(Enum):
    REPLY = auto()  # text to write back to the program
    BELL = auto()
    TITLE = auto()
    RENAME_WINDOW = auto()
    CLIPBOARD = auto()  # OSC 52's "selection;base64", or "selection;?" and its terminator
    PASSTHROUGH = auto()
    NOTIFICATION = auto()
    RESUME = auto()  # the body of OSC 7577
    KEYBOARD = auto()  # it has asked for other key encodings


class Signal(NamedTuple):
    kind: SignalKind
    text: str = ""
