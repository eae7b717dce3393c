"""Keys as configs and commands spell them."""

import re
from functools import lru_cache

from herdrmux.terminal.input.keys import CTRL, META, SHIFT, Key

ANY = Key("Any")
NO_KEY = Key("None")
MAX_USER_KEYS = 1000

_BUTTONS = (1, 2, 3, 6, 7, 8, 9, 10, 11)
_MOUSE_ACTIONS = (
    "MouseMove",
    *(f"Mouse{action}{n}" for action in ("Down", "Up", "Drag", "DragEnd") for n in _BUTTONS),
    *("WheelUp", "WheelDown"),
    *(f"{count}Click{n}" for count in ("Second", "Double", "Triple") for n in _BUTTONS),
)
_MOUSE_PLACES = (
    *("Pane", "Status", "StatusLeft", "StatusRight", "StatusDefault"),
    *("ScrollbarUp", "ScrollbarSlider", "ScrollbarDown", "Border"),
)
MOUSE_KEYS = tuple(action + place for action in _MOUSE_ACTIONS for place in _MOUSE_PLACES)

# In the order in which `list-keys` prints them.
_NAMED = (
    *("FocusIn", "FocusOut", "Any", "PasteStart", "PasteEnd"),
    *MOUSE_KEYS,
    "BSpace",
    *(f"F{number}" for number in range(1, 13)),
    *("IC", "DC", "Home", "End", "NPage", "PPage", "BTab", "Up", "Down", "Left", "Right"),
    *(f"KP{key}" for key in (*"/*-789+456123", "Enter", "0", ".")),
)
_RANKS = {name: rank for rank, name in enumerate(_NAMED)}
_C0 = (
    "NUL SOH STX ETX EOT ENQ ASC BEL BS HT LF VT FF CR SO SI "
    "DLE DC1 DC2 DC3 DC4 NAK SYN ETB CAN EM SUB ESC FS GS RS US"
)
_CHARACTER_NAMES = {
    **{chr(code): f"[{name}]" for code, name in enumerate(_C0.split())},
    "\t": "Tab",
    "\r": "Enter",
    "\x1b": "Escape",
    " ": "Space",
    "\x7f": "C-?",
}
_BY_NAME = {
    **{name.lower(): name for name in _NAMED},
    **{name.lower(): char for char, name in _CHARACTER_NAMES.items()},
    "insert": "IC",
    "delete": "DC",
    "pagedown": "NPage",
    "pgdn": "NPage",
    "pageup": "PPage",
    "pgup": "PPage",
}
_MODIFIERS = {"c": CTRL, "m": META, "s": SHIFT}


@lru_cache(maxsize=1024)
def parse_key(text: str) -> Key | None:
    if text.lower() == "none":
        return NO_KEY
    if re.fullmatch("0x[0-9a-fA-F]{1,6}", text):
        code = int(text, 16)
        return Key(chr(code)) if code < 0x110000 and not 0xD800 <= code < 0xE000 else None
    modifiers = 0
    if len(text) > 1 and text[0] == "^":
        modifiers, text = CTRL, text[1:].lower() if len(text) == 2 else text[1:]
    while len(text) > 1 and text[1] == "-":
        if text[0].lower() not in _MODIFIERS:
            return None
        modifiers, text = modifiers | _MODIFIERS[text[0].lower()], text[2:]
    if len(text) == 1:
        return Key(text, modifiers) if text >= " " else None
    if (user := re.fullmatch("User([0-9]{1,4})", text)) and int(user[1]) <= MAX_USER_KEYS:
        return Key(f"User{int(user[1])}", modifiers)
    name = _BY_NAME.get(text.lower())
    return None if name is None else Key(name, modifiers)


def key_name(key: Key) -> str:
    prefix = "".join(
        f"{letter.upper()}-" for letter, bit in _MODIFIERS.items() if key.modifiers & bit
    )
    name = _CHARACTER_NAMES.get(key.name, key.name)
    return "Unknown" if name[0] == "\x1b" else prefix + name


def key_order(key: Key) -> tuple[int, int, int]:
    name = key.name
    if name in _RANKS:
        return key.modifiers, 1, _RANKS[name]
    if len(name) > 1:
        return key.modifiers, 2, int(name.removeprefix("User"))
    if name.isascii():
        return key.modifiers, 0, ord(name)
    return key.modifiers, 3, int.from_bytes(name.encode(errors="surrogateescape"), "little")


def is_mouse_key(key: Key) -> bool:
    return key.name.startswith(("Mouse", "Wheel", "SecondClick", "DoubleClick", "TripleClick"))
