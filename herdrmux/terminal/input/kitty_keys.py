"""The kitty keyboard protocol: its numbers for keys, and keys as a program that asked gets them."""

from herdrmux.terminal.input.keys import LETTER_KEYS, SHIFT, SUPER, TILDE_KEYS, Key, xterm_parameter

DISAMBIGUATE, ALTERNATES, ALL_KEYS, WITH_TEXT = 1, 4, 8, 16
# Not 2, repeats and releases: bindings and modes would leave a pane with half of each pair.
SUPPORTED_FLAGS = DISAMBIGUATE | ALTERNATES | ALL_KEYS | WITH_TEXT

PRIVATE_CODES = range(57344, 63744)
_KEYPAD = (*"0123456789./*-+", "Enter")
_KEYPAD_CODES = {f"KP{key}": code for code, key in enumerate(_KEYPAD, 57399)}
_KEYPAD_MOVES = ("Left", "Right", "Up", "Down", "PPage", "NPage", "Home", "End", "IC", "DC")
# The other private codes are locks, lone modifiers and media keys.
PRIVATE_KEYS = {
    **{code: Key(f"F{code - 57375}", SHIFT) for code in range(57376, 57388)},
    **{code: Key(name) for name, code in _KEYPAD_CODES.items()},
    **{code: Key(name) for code, name in enumerate(_KEYPAD_MOVES, 57417)},
    57414: Key("\r"),  # as terminals send it outside the keypad's application mode
    57415: Key("="),
}

# A key's number and final character. F3 has no letter, since `CSI R` reports the cursor.
_FUNCTION_KEYS = {
    **{name: (number, "~") for number, name in TILDE_KEYS.items()},
    **{name: (1, final) for final, name in LETTER_KEYS.items()},
    **{name: (code, "u") for name, code in _KEYPAD_CODES.items()},
    "F3": (13, "~"),
}
# These stay plain, so that `reset` can be typed after a program has crashed.
_PLAIN_UNLESS_MODIFIED = "\r\t\x7f"


def encode_kitty_key(key: Key, flags: int) -> str | None:
    """None if the key keeps its usual bytes under these flags."""
    name, modifiers = key
    if name == "BTab":
        name, modifiers = "\t", modifiers | SHIFT
    elif name == "BSpace":
        name = "\x7f"
    if not flags & (DISAMBIGUATE | ALL_KEYS):
        return None
    if len(name) == 1:
        return _character(name, modifiers, flags)
    types_text = name.startswith("KP") and len(name) == 3 and not modifiers
    if name not in _FUNCTION_KEYS or (types_text and not flags & ALL_KEYS):
        return None
    number, final = _FUNCTION_KEYS[name]
    if modifiers:
        return f"\x1b[{number};{_parameter(modifiers)}{final}"
    return f"\x1b[{number if number > 1 else ''}{final}"


def _character(char: str, modifiers: int, flags: int) -> str | None:
    is_text = char.isprintable() and not modifiers & ~SHIFT
    is_plain = is_text or (char in _PLAIN_UNLESS_MODIFIED and not modifiers)
    if (is_plain and not flags & ALL_KEYS) or not (char.isprintable() or char in "\r\t\x1b\x7f"):
        return None
    base, shifted = char.lower()[0], char.upper()[0]
    modifiers |= SHIFT if base != char else 0
    code = str(ord(base))
    if flags & ALTERNATES and modifiers & SHIFT and shifted != base:
        code += f":{ord(shifted)}"
    fields = [code, _parameter(modifiers), str(ord(char)) * (is_text and bool(flags & WITH_TEXT))]
    return f"\x1b[{';'.join(fields).rstrip(';')}u"


def _parameter(modifiers: int) -> str:
    return str(xterm_parameter(modifiers) + (modifiers & SUPER)) if modifiers else ""
