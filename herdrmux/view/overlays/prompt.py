"""Questions in the status line."""

import re
from collections.abc import Callable

from herdrmux.language.key_names import key_name
from herdrmux.language.styled_text import styled_width
from herdrmux.model.client import Client, Overlay, Picture
from herdrmux.model.operations.clients import set_overlay, set_prompt
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.input.keys import BACKSPACE, CTRL, Key, Mouse, Paste
from herdrmux.terminal.width import text_width
from herdrmux.view.format_draw import draw_format
from herdrmux.view.overlays.line_editor import LineEditor
from herdrmux.view.rows import cut, fit, text_row
from herdrmux.view.status import message_row, option_style

# Called once, when the prompt has left the client: with None if it was cancelled.
OnAnswer = Callable[[str | None], None]

_CONTROLS = re.compile("[\x00-\x1f\x7f]")
_MOST_CHARACTERS_PER_CELL = 8


class Prompt(Overlay):
    """`label` may hold `#[style]`; `text` is the answer so far. Both are already expanded."""

    def __init__(
        self, context: FormatContext, label: str, on_answer: OnAnswer, text: str = ""
    ) -> None:
        self._context, self._world = context, context.world
        self._label, self._on_answer = label, on_answer
        self._line = LineEditor(text, len(text))
        self._answer: str | None = None
        self._style_option = "message-style"
        self._placeholder = ""  # drawn at the cursor

    def open(self, client: Client) -> None:
        set_overlay(self._world, client, None)
        set_prompt(self._world, client, self)

    def take(self, event: Key | Mouse | Paste, client: Client) -> bool:
        if isinstance(event, Paste):
            return all(self.take(Key(char), client) for char in event.text[:1])
        return isinstance(event, Mouse) or self._press(event, client)

    def _press(self, key: Key, client: Client) -> bool:
        """False lets the key go on."""
        raise NotImplementedError

    def _finish(self, client: Client, answer: str | None) -> None:
        self._answer = answer
        set_prompt(self._world, client, None)

    def close(self) -> None:
        self._on_answer(self._answer)

    def draw(self, client: Client) -> list[Picture]:
        width, line = client.terminal.width, self._line
        style = option_style(self._context.at(Target(client.session)), self._style_option)
        start = min(styled_width(self._label), width)
        before = self._shown_before(line.cursor, width)
        after = _visible(line.text[line.cursor :][: width * _MOST_CHARACTERS_PER_CELL])
        scrolled = max(start + text_width(before) + 1 - width, 0)
        text = text_row(before + self._placeholder + after, style)
        label = draw_format(self._label, start, style).row if start else []
        row = fit(label + cut(text, scrolled, scrolled + width - start), width, style)
        return [Picture(0, message_row(client), [row])]

    def cursor(self, client: Client) -> tuple[int, int]:
        return self._column_of(self._line.cursor, client), message_row(client)

    def _column_of(self, position: int, client: Client) -> int:
        width = client.terminal.width
        column = styled_width(self._label) + text_width(self._shown_before(position, width))
        return min(column, width - 1)

    def _shown_before(self, position: int, width: int) -> str:
        """No more than could be on the screen, so that a huge paste draws as fast as a word."""
        return _visible(self._line.text[:position][-width * _MOST_CHARACTERS_PER_CELL :])


class KeyPrompt(Prompt):
    """The answer is the name of the first key."""

    def _press(self, key: Key, client: Client) -> bool:
        self._finish(client, key_name(key))
        return True


class CharacterPrompt(Prompt):
    """The answer is the first character. Enter is "\\r", and Escape is "\\x1b"."""

    def _press(self, key: Key, client: Client) -> bool:
        if char := character_of(key):
            self._finish(client, None if self._line.text else char)
        return True


class NumberPrompt(Prompt):
    """The first key that is not a digit ends it, and goes on to do its usual work."""

    def _press(self, key: Key, client: Client) -> bool:
        digit = without_keypad(key).text
        if digit.isascii() and digit.isdigit():
            self._line.insert(digit)
            return True
        self._finish(client, self._line.text)
        return False


def without_keypad(key: Key) -> Key:
    if not key.name.startswith("KP") or key.modifiers:
        return key
    return Key("\r" if key.name == "KPEnter" else key.name[2:])


def character_of(key: Key) -> str:
    """What a plain terminal sends for the key, if that is one character."""
    name, modifiers = without_keypad(key)
    if name == BACKSPACE.name:
        return "\x7f"
    if len(name) > 1:
        return ""
    return chr(ord(name) & 0x1F) if modifiers & CTRL and name.isascii() else name


def _visible(text: str) -> str:
    return _CONTROLS.sub(lambda control: "^" + chr(ord(control[0]) ^ 0x40), text)
