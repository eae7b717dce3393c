"""Keys and the other things that a terminal sends."""

from typing import NamedTuple

from herdrmux.stored import stored

# In the order in which tmux sorts bindings.
META = 1
CTRL = 2
SHIFT = 4
SUPER = 8  # only in the kitty protocol; to tmux it is Meta


@stored("name modifiers")
class Key(NamedTuple):
    """`name` is one character (Enter is "\\r"), or tmux's name for a key that has none.

    A key that has no name either goes by the sequence that the terminal sent.
    """

    name: str
    modifiers: int = 0

    @property
    def text(self) -> str:
        """What typing the key writes, if that is a printable character."""
        plain = len(self.name) == 1 and not self.modifiers
        return self.name if plain and self.name >= " " and self.name != "\x7f" else ""


ENTER = Key("\r")
TAB = Key("\t")
ESCAPE = Key("\x1b")
BACKSPACE = Key("BSpace")


class Mouse(NamedTuple):
    """A report in xterm's terms, with the position counted from 0."""

    code: int
    x: int
    y: int
    released: bool

    @property
    def is_motion(self) -> bool:
        return bool(self.code & 32)

    @property
    def button(self) -> int:
        """1 to 11 as X11 counts them (the wheel is 4 and 5); 0 for none."""
        low = self.code & 3
        return 8 + low if self.code & 128 else 4 + low if self.code & 64 else (low + 1) % 4

    @property
    def modifiers(self) -> int:
        return sum(bit for mask, bit in ((4, SHIFT), (8, META), (16, CTRL)) if self.code & mask)


class Paste(NamedTuple):
    """Part of a bracketed paste. Bytes that are not UTF-8 are kept as surrogates."""

    text: str
    starts: bool
    ends: bool


class Focus(NamedTuple):
    gained: bool


class TerminalReply(NamedTuple):
    """The terminal's answer to a query, as it was sent."""

    sequence: str


InputEvent = Key | Mouse | Paste | Focus | TerminalReply


def xterm_modifiers(parameter: int) -> int:
    """Our modifier bits for the number that xterm puts in a key's sequence."""
    bits = max(parameter - 1, 0)
    return (SHIFT if bits & 1 else 0) | (META if bits & 10 else 0) | (CTRL if bits & 4 else 0)


def xterm_parameter(modifiers: int) -> int:
    return 1 + bool(modifiers & SHIFT) + 2 * bool(modifiers & META) + 4 * bool(modifiers & CTRL)


# Keys sent as `CSI final` or `SS3 final`, as `CSI number ~`, and by the keypad as `SS3 final`.
LETTER_KEYS = {
    "A": "Up",
    "B": "Down",
    "C": "Right",
    "D": "Left",
    "H": "Home",
    "F": "End",
    "P": "F1",
    "Q": "F2",
    "R": "F3",
    "S": "F4",
}
TILDE_KEYS = {
    1: "Home",
    2: "IC",
    3: "DC",
    4: "End",
    5: "PPage",
    6: "NPage",
    15: "F5",
    17: "F6",
    18: "F7",
    19: "F8",
    20: "F9",
    21: "F10",
    23: "F11",
    24: "F12",
}
KEYPAD_KEYS = {
    "o": "KP/",
    "j": "KP*",
    "m": "KP-",
    "k": "KP+",
    "M": "KPEnter",
    "n": "KP.",
    **{chr(ord("p") + digit): f"KP{digit}" for digit in range(10)},
}
