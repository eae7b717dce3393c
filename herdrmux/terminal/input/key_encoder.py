"""Keys and mouse reports to the bytes that a program in a pane expects."""

from collections.abc import Set
from typing import NamedTuple

from herdrmux.terminal import modes
from herdrmux.terminal.input.keys import (
    CTRL,
    KEYPAD_KEYS,
    LETTER_KEYS,
    META,
    SHIFT,
    SUPER,
    TILDE_KEYS,
    Key,
    Mouse,
    xterm_parameter,
)
from herdrmux.terminal.input.kitty_keys import encode_kitty_key

_LETTERS = {name: final for final, name in LETTER_KEYS.items()}
_NUMBERS = {name: number for number, name in TILDE_KEYS.items()}
_KEYPAD = {name: final for final, name in KEYPAD_KEYS.items()}
# What a VT100 keyboard sends for Ctrl with a key that is not a letter.
_CONTROL_PUNCTUATION = {
    **dict(zip("1!9(0)=+;:'\",<.>", "119900=+;;'',,..", strict=True)),
    **dict(zip(" 234567/-8?", "\0\0\x1b\x1c\x1d\x1e\x1f\x1f\x1f\x7f\x7f", strict=True)),
    **{char: char for char in "\r\n\t"},
}
_LEGACY_CONTROL_KEYS = " /2345678"


class KeyboardMode(NamedTuple):
    modes: Set[int]
    extended_level: int = 0  # modifyOtherKeys
    csi_u: bool = False
    backspace: str = "\x7f"
    kitty_flags: int = 0


def encode_key(key: Key, keyboard: KeyboardMode) -> str:
    """Empty if the key cannot be expressed in the pane's mode."""
    if keyboard.kitty_flags and (text := encode_kitty_key(key, keyboard.kitty_flags)):
        return text
    name, modifiers = key
    if modifiers & SUPER:
        return ""
    if name == "BSpace":
        name = keyboard.backspace if not modifiers & ~META else "\x7f"
    elif name == "BTab":
        if keyboard.extended_level < 2:
            return "\x1b[Z"
        name, modifiers = "\t", modifiers | SHIFT
    elif len(name) > 1:
        return _named_key(name, modifiers, keyboard.modes)
    if not modifiers:
        return name
    if keyboard.extended_level == 2 or (keyboard.extended_level and not _has_legacy_form(key)):
        parameter = xterm_parameter(modifiers)
        if keyboard.csi_u:
            return f"\x1b[{ord(name)};{parameter}u"
        return f"\x1b[27;{parameter};{ord(name)}~"
    if modifiers & CTRL and name.isascii():
        fallback = "\b" if name == "\x7f" else chr(ord(name) & 0x1F) if name >= "@" else ""
        name = _CONTROL_PUNCTUATION.get(name, fallback)
    return "\x1b" + name if modifiers & META and name else name


def _has_legacy_form(key: Key) -> bool:
    if key.modifiers & CTRL:
        return len(key.name) == 1 and (key.name in _LEGACY_CONTROL_KEYS or "@" <= key.name <= "~")
    return bool(key.modifiers & META)


def _named_key(name: str, modifiers: int, mode: Set[int]) -> str:
    if name in _KEYPAD:
        text = "\n" if name == "KPEnter" else name[2:]
        return "\x1b" * bool(modifiers & META) + (
            f"\x1bO{_KEYPAD[name]}" if modes.KEYPAD in mode else text
        )
    if modifiers and name in _LETTERS:
        return f"\x1b[1;{xterm_parameter(modifiers)}{_LETTERS[name]}"
    if name in _NUMBERS:
        suffix = f";{xterm_parameter(modifiers)}" if modifiers else ""
        return f"\x1b[{_NUMBERS[name]}{suffix}~"
    if name in _LETTERS:
        application = name[0] == "F" or modes.CURSOR_KEYS in mode
        return ("\x1bO" if application else "\x1b[") + _LETTERS[name]
    return name if name[0] == "\x1b" else ""


def encode_mouse(mouse: Mouse, mode: Set[int]) -> bytes:
    """A report at a position within the pane; empty if the program did not ask for its kind."""
    if mouse.is_motion:
        wanted = modes.MOUSE_MOTION in mode or (modes.MOUSE_DRAGS in mode and mouse.button)
    else:
        wanted = not modes.MOUSE_TRACKING.isdisjoint(mode)
    if not wanted:
        return b""
    if modes.MOUSE_SGR in mode:
        return f"\x1b[<{mouse.code};{mouse.x + 1};{mouse.y + 1}{'Mm'[mouse.released]}".encode()
    code = 3 if mouse.released else mouse.code
    values = (code + 32, mouse.x + 33, mouse.y + 33)
    if modes.MOUSE_UTF8 in mode:
        return b"\x1b[M" + "".join(map(chr, values)).encode() if max(values) < 0x800 else b""
    return b"\x1b[M" + bytes(min(value, 0xFF) for value in values)
