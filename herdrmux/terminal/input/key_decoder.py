"""Bytes from the user's terminal to keys, mouse reports, pastes and replies."""

import codecs
import re

from herdrmux.terminal.input.keys import (
    BACKSPACE,
    CTRL,
    KEYPAD_KEYS,
    LETTER_KEYS,
    META,
    SHIFT,
    SUPER,
    TILDE_KEYS,
    Focus,
    InputEvent,
    Key,
    Mouse,
    Paste,
    TerminalReply,
    xterm_modifiers,
)
from herdrmux.terminal.input.kitty_keys import PRIVATE_CODES, PRIVATE_KEYS

MAX_PENDING = 4 << 20  # a clipboard reply can be large

_PASTE_START, _PASTE_END = "\x1b[200~", "\x1b[201~"
_SEQUENCE = re.compile(
    r"\x1b(?:\[M...|\[\[[A-E]|\[[0-9]\$|\[(?!M)[0-?]{0,64}[ -/]{0,2}[@-Z\\-~]|O[0-9;]{0,4}[@-~]"
    r"|(?:\][0-9]|P[>01!]|_G)[^\x07\x1b]*+(?:\x07|\x1b\\))",
    re.DOTALL,
)
_BEGINNING = re.compile(
    r"\x1b(?:\[M.{0,2}|\[\[|\[[0-?]{0,64}[ -/]{0,2}|O[0-9;]{0,4}"
    r"|(?:\][0-9]|P[>01!]|_G)[^\x07\x1b]*+\x1b?|[\]P_])?",
    re.DOTALL,
)
# No key begins like this.
_REPORT_BEGINNING = re.compile(r"\x1b(?:\[[<>?]|\][0-9]+;|P>\||P[01][$+]r|_G)")
_KEY = re.compile(r"\x1b([\[O])([0-9:]*)(?:;([0-9:]*))?(?:;([0-9:]*))?([A-Za-z~^$@])")
_NUMERIC_REPORT = re.compile(r"\x1b\[(?:[0-9;]*[tn]|(?!1;[0-9]R)[0-9]+;[0-9]+R)")
_SGR_MOUSE = re.compile(r"\x1b\[<([0-9]+);([0-9]+);([0-9]+)([Mm])")

_TILDE_KEYS = {**TILDE_KEYS, 7: "Home", 8: "End", 11: "F1", 12: "F2", 13: "F3", 14: "F4"}
_SHIFTED_TILDE_KEYS = {n: f"F{key}" for key, n in enumerate((25, 26, 28, 29, 31, 32, 33, 34), 3)}
_RXVT_MODIFIERS = {"~": 0, "$": SHIFT, "^": CTRL, "@": CTRL | SHIFT}
_KEY_RELEASE = "3"


class KeyDecoder:
    def __init__(self) -> None:
        self.user_keys: dict[str, Key] = {}
        self.erase = "\x7f"
        self.kitty = False  # whether the terminal was asked for that protocol
        self._utf8 = codecs.getincrementaldecoder("utf-8")("surrogateescape")
        self._pending = ""
        self._pasting = False

    @property
    def undecided(self) -> str:
        """Input that may be a key, or the start of a sequence. `flush` settles it."""
        return "" if self._pasting else self._pending

    @property
    def is_pasting(self) -> bool:
        return self._pasting

    @property
    def awaits_report(self) -> bool:
        return _REPORT_BEGINNING.match(self.undecided) is not None

    @property
    def unfinished(self) -> str:
        """All that it has been fed and not yet made events of."""
        return self._pending + self._utf8.getstate()[0].decode(errors="surrogateescape")

    def restore(self, unfinished: str, is_pasting: bool) -> None:
        self._utf8.reset()
        self._pending = self._utf8.decode(unfinished.encode(errors="surrogateescape"))
        self._pasting = is_pasting

    def feed(self, data: bytes) -> list[InputEvent]:
        text = self._utf8.decode(data)
        is_typing = not (self._pending or self._pasting or self.user_keys or self.erase in text)
        if is_typing and text.isprintable():
            return list(map(Key, text))
        self._pending += text
        return self._decode(timed_out=len(self._pending) > MAX_PENDING)

    def flush(self) -> list[InputEvent]:
        """No more is coming, not even the end of a paste."""
        if self._pasting:
            rest, self._pending, self._pasting = self._pending, "", False
            return [Paste(rest, False, True)]
        return self._decode(timed_out=True)

    def _decode(self, timed_out: bool) -> list[InputEvent]:
        text, position = self._pending, 0
        events: list[InputEvent] = []
        while position < len(text):
            if self._pasting or text.startswith(_PASTE_START, position):
                found, end = self._paste(text, position)
            else:
                found, end = self._next(text, position, timed_out)
            if end == position:
                break
            events += found
            position = end
        self._pending = text[position:]
        return events

    def _paste(self, text: str, position: int) -> tuple[list[InputEvent], int]:
        starts = not self._pasting
        position += len(_PASTE_START) * starts
        end = text.find(_PASTE_END, position)
        self._pasting = end < 0
        if end >= 0:
            return [Paste(text[position:end], starts, True)], end + len(_PASTE_END)
        end = text.rfind("\x1b", position)
        if end < 0 or not _PASTE_END.startswith(text[end:]):
            end = len(text)
        return [Paste(text[position:end], starts, False)], end

    def _next(self, text: str, position: int, timed_out: bool) -> tuple[list[InputEvent], int]:
        for sequence, key in self.user_keys.items():
            if text.startswith(sequence, position):
                return [key], position + len(sequence)
        if text[position] != "\x1b":
            return [self._character(text[position])], position + 1
        if match := _SEQUENCE.match(text, position):
            return self._sequence(match[0]), match.end()
        rest = position + 1
        if not timed_out and any(_BEGINNING.fullmatch(text, at) for at in (position, rest)):
            return [], position
        if _REPORT_BEGINNING.match(text, position) and (cut := _BEGINNING.match(text, position)):
            return [], cut.end()  # a report that broke off is not typing
        if rest == len(text):
            return [Key("\x1b")], rest
        if match := _SEQUENCE.match(text, rest):
            events = self._sequence(match[0])
            if len(events) != 1 or not isinstance(events[0], Key) or events[0].name == match[0]:
                return [Key("\x1b")], rest
            key, end = events[0], match.end()
        else:
            key, end = self._character(text[rest]), rest + 1
        return [Key(key.name, key.modifiers | META)], end

    def _character(self, char: str) -> Key:
        if char in (self.erase, "\x7f"):
            return BACKSPACE
        if char >= " " or char in "\t\r\x1b":
            return Key(char)
        return Key(" " if char == "\0" else chr(ord(char) + 64).lower(), CTRL)

    def _sequence(self, sequence: str) -> list[InputEvent]:
        if sequence in ("\x1b[I", "\x1b[O"):
            return [Focus(sequence == "\x1b[I")]
        if sequence.startswith("\x1b[M"):
            code, x, y = (max((ord(char) & 0xFF) - 32, 0) for char in sequence[3:])
            return [Mouse(code, max(x - 1, 0), max(y - 1, 0), code & 0xE3 == 3)]
        if match := _SGR_MOUSE.fullmatch(sequence):
            code, x, y = map(int, match.groups()[:3])
            return [Mouse(code, max(x - 1, 0), max(y - 1, 0), match[4] == "m")]
        if sequence.startswith("\x1b[["):  # the Linux console
            return [Key(f"F{ord(sequence[3]) - 64}")]
        if (match := _KEY.fullmatch(sequence)) and not _NUMERIC_REPORT.fullmatch(sequence):
            return self._function_key(match)
        return [TerminalReply(sequence)]

    def _function_key(self, match: re.Match[str]) -> list[InputEvent]:
        introducer, first, second, third, final = match.groups("")
        parameter, _, event = second.partition(":")
        if event == _KEY_RELEASE:
            return []
        number, held = _leading_number(first), _leading_number(parameter)
        modifiers = xterm_modifiers(held)
        if self.kitty and held and (held - 1) & SUPER:
            modifiers = xterm_modifiers(held - SUPER) | SUPER
        if introducer == "O" and final in KEYPAD_KEYS:
            return [Key(KEYPAD_KEYS[final])]
        if final == "u" or (final == "~" and number == 27):
            return _extended_key(first if final == "u" else third, modifiers)
        if final in _RXVT_MODIFIERS and number in _TILDE_KEYS:
            return [Key(_TILDE_KEYS[number], modifiers | _RXVT_MODIFIERS[final])]
        if final == "~" and number in _SHIFTED_TILDE_KEYS:
            return [Key(_SHIFTED_TILDE_KEYS[number], modifiers | SHIFT)]
        if final in LETTER_KEYS:
            return [Key(LETTER_KEYS[final], modifiers)]
        if final in "abcd":  # rxvt
            return [Key(LETTER_KEYS[final.upper()], CTRL if introducer == "O" else SHIFT)]
        if final == "Z":
            return [Key("BTab", modifiers & ~SHIFT)]
        return [] if match[0] == _PASTE_END else [Key(match[0])]


def _leading_number(field: str) -> int:
    return int(field.partition(":")[0] or 0)


def _extended_key(codes: str, modifiers: int) -> list[InputEvent]:
    """In kitty's form, the key's code is followed by its shifted one and that on a US keyboard."""
    code, shifted, on_us_keyboard = (int(field or 0) for field in f"{codes}::".split(":")[:3])
    if code in PRIVATE_CODES:
        key = PRIVATE_KEYS.get(code)
        return [Key(key.name, key.modifiers | modifiers)] if key else []
    if modifiers & CTRL:
        code = on_us_keyboard if on_us_keyboard and code > 0x7F else code
    elif modifiers & SHIFT and shifted:
        code, modifiers = shifted, modifiers & ~SHIFT
    if not 0 < code < 0x110000 or 0xD800 <= code < 0xE000:
        return []
    char, capital = chr(code), chr(code).upper()
    if char == "\x7f":
        return [Key("BSpace", modifiers)]
    if char == "\t" and modifiers & SHIFT:
        return [Key("BTab", modifiers & ~SHIFT)]
    if modifiers & SHIFT and not modifiers & CTRL and char != capital and len(capital) == 1:
        return [Key(capital, modifiers & ~SHIFT)]
    return [Key(char, 0 if modifiers == SHIFT and char > " " else modifiers)]
