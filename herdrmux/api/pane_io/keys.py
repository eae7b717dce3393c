"""herdr's key names, and text on its way into a pane."""

import re
from collections.abc import Iterable

from herdrmux.errors import CodedError
from herdrmux.language.key_names import is_mouse_key, parse_key
from herdrmux.model.operations.input import spell_key
from herdrmux.model.operations.panes import is_running
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.terminal import modes
from herdrmux.terminal.input.keys import CTRL, META, SHIFT, SUPER, Key

# What a program may leave unread before it is sent no more.
MAX_UNREAD_INPUT = 16 << 20

_MODIFIERS = {
    **dict.fromkeys(("ctrl", "control"), CTRL),
    **dict.fromkeys(("alt", "option", "meta"), META),
    **dict.fromkeys(("cmd", "command", "super", "hyper"), SUPER),
    "shift": SHIFT,
}
_NAMES = {
    "return": "Enter",
    "esc": "Escape",
    "backspace": "BSpace",
    "bs": "BSpace",
    "minus": "-",
    "plus": "+",
    "comma": ",",
    "period": ".",
    "slash": "/",
    "backslash": "\\",
    "quote": "'",
    "double_quote": '"',
    "semicolon": ";",
    "colon": ":",
    "percent": "%",
    "ampersand": "&",
    "backtick": "`",
}
_PASTE_END = re.compile("(\x1b\\[|\x9b)0*201~")


def parse_herdr_key(text: str) -> Key:
    """tmux's names count too."""
    words = [word.strip() or word for word in re.split(r"\+(?=.)", text)]
    name = _NAMES.get(words[-1].lower(), words[-1])
    key = Key(name) if len(name) == 1 else parse_key(name)
    held = [_MODIFIERS.get(word.lower(), 0) for word in words[:-1]]
    is_typed = key and not is_mouse_key(key) and not re.fullmatch(r"None|Any|User\d+", key.name)
    if key is None or not is_typed or not all(held):
        raise CodedError("invalid_key", f"unsupported key {text[:80]}")
    name, modifiers = key.name, key.modifiers | sum(set(held))
    if name == "\t" and modifiers == SHIFT:
        return Key("BTab")
    if len(name) == 1 and name.isalpha() and modifiers & CTRL:
        return Key(name.lower()[0], modifiers)
    if len(name) == 1 and name.isalpha() and modifiers & SHIFT:
        return Key(name.upper()[0], modifiers & ~SHIFT)
    return Key(name, modifiers)


def spell_keys(world: World, pane: Pane, names: Iterable[str]) -> str:
    keys = map(parse_herdr_key, names)
    return "".join(key.text or spell_key(world, pane.screen, key) for key in keys)


def takes_pastes(pane: Pane) -> bool:
    return modes.BRACKETED_PASTE in pane.screen.mode


def check_paste(text: str, code: str) -> None:
    if _PASTE_END.search(text):
        raise CodedError(code, "the text holds the sequence that ends a paste; nothing was sent")


def as_paste(pane: Pane, text: str) -> str:
    if not text or not takes_pastes(pane):
        return text
    check_paste(text, "invalid_params")
    return f"\x1b[200~{text}\x1b[201~"


def check_takes_input(pane: Pane, code: str = "pane_send_failed") -> None:
    if pane.process is None or not is_running(pane):
        raise CodedError(code, f"pane {pane.herdr_id} has no running program")
    if pane.input_off:
        raise CodedError(code, f"input to pane {pane.herdr_id} is turned off")
    if pane.process.backlog > MAX_UNREAD_INPUT:
        raise CodedError(code, f"the program in pane {pane.herdr_id} is not reading its input")


def send(pane: Pane, text: str) -> None:
    """To this pane's program alone, whatever mode covers it."""
    check_takes_input(pane)
    pane.write(text)
