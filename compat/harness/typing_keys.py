"""What a terminal sends for keys, by tmux's names, and for the mouse."""

import re

from herdrmux.language.key_names import parse_key
from herdrmux.terminal import modes
from herdrmux.terminal.input.key_encoder import KeyboardMode, encode_key

_KEYBOARD = KeyboardMode({modes.KEYPAD}, extended_level=1, csi_u=True)
# Their usual bytes also begin other keys, so only a pause after them would tell.
_UNAMBIGUOUS = {"Escape": "\x1b[27;1u", "M-Escape": "\x1b[27;3u", "M-O": "\x1b[79;3u"}
_AS_XTERM = {"Home": "\x1b[H", "End": "\x1b[F"}
_MOUSE = re.compile(r"((?:[CMS]-)*)([A-Za-z]+)([123]?)@([0-9]+),([0-9]+)")
_MOUSE_MODIFIERS = {"S": 4, "M": 8, "C": 16}
# Each action's code for the first button, and the final letter of each report that it makes.
_MOUSE_ACTIONS = {
    "Down": (0, "M"),
    "Up": (0, "m"),
    "Click": (0, "Mm"),
    "DoubleClick": (0, "MmMm"),
    "TripleClick": (0, "MmMmMm"),
    "Drag": (32, "M"),
    "Move": (35, "M"),
    "WheelUp": (64, "M"),
    "WheelDown": (65, "M"),
}


def bytes_for(word):
    """`word` is a key, such as `C-b`, or a mouse action at a cell, such as `M-Drag1@10,0`."""
    if match := _MOUSE.fullmatch(word):
        held, action, button, x, y = match.groups()
        code, finals = _MOUSE_ACTIONS[action]
        code += int(button or 1) - 1 + sum(_MOUSE_MODIFIERS[letter] for letter in held[::2])
        return "".join(f"\x1b[<{code};{int(x) + 1};{int(y) + 1}{final}" for final in finals)
    key = parse_key(word)
    if key is None:
        raise ValueError(f"no such key: {word}")
    return _UNAMBIGUOUS.get(word) or _AS_XTERM.get(word) or encode_key(key, _KEYBOARD)
