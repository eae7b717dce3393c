"""The kinds of value that an option holds: how each is read from text and shown."""

import re
from dataclasses import dataclass
from enum import Enum
from typing import Any

from herdrmux.errors import UserError
from herdrmux.language.key_names import key_name, parse_key
from herdrmux.language.numbers import INT_MAX, NumberError, parse_number
from herdrmux.language.styles import parse_style
from herdrmux.terminal.colours import NONE, colour_name, parse_colour


class Scope(Enum):
    SERVER = "server"
    SESSION = "session"
    WINDOW = "window"
    PANE = "pane"  # a window option that a pane may override


class Kind:
    is_text = False  # can be appended to, and is quoted when shown

    def parse(self, text: str) -> Any:
        return text

    def show(self, value: Any) -> str:
        return str(value)

    def toggle(self, value: Any) -> Any:
        """What `set-option` with no value sets."""
        raise UserError("empty value")


@dataclass(frozen=True)
class Text(Kind):
    pattern: str = ""
    is_text = True

    def parse(self, text: str) -> str:
        if self.pattern and not re.fullmatch(self.pattern, text):
            raise UserError(f"value is invalid: {text}")
        return text


class StyleText(Text):
    def parse(self, text: str) -> str:
        if "#{" not in text and parse_style(text) is None:
            raise UserError(f"invalid style: {text}")
        return text


@dataclass(frozen=True)
class Number(Kind):
    minimum: int = 0
    maximum: int = INT_MAX

    def parse(self, text: str) -> int:
        try:
            return parse_number(text, self.minimum, self.maximum)
        except NumberError as error:
            raise UserError(f"value is {error.reason}: {text}") from None


class Switch(Kind):
    def parse(self, text: str) -> bool:
        if text.lower() not in ("1", "on", "yes", "0", "off", "no"):
            raise UserError(f"bad value: {text}")
        return text.lower() in ("1", "on", "yes")

    def show(self, value: bool) -> str:
        return "on" if value else "off"

    def toggle(self, value: bool) -> bool:
        return not value


class Choice(Kind):
    def __init__(self, choices: str) -> None:
        self.choices = choices.split()

    def parse(self, text: str) -> str:
        if text not in self.choices:
            raise UserError(f"unknown value: {text}")
        return text

    def toggle(self, value: str) -> str:
        first, second = self.choices[:2]
        return {first: second, second: first}.get(value, value)


class Colour(Kind):
    def parse(self, text: str) -> int:
        colour = parse_colour(text)
        if colour is None:
            raise UserError(f"bad colour: {text}")
        return colour

    def show(self, value: int) -> str:
        return colour_name(value)


class KeyName(Kind):
    def parse(self, text: str) -> Any:
        key = parse_key(text)
        if key is None:
            raise UserError(f"bad key: {text}")
        return key

    def show(self, value: Any) -> str:
        return key_name(value)


class Commands(Kind):
    """Holds a parsed command list. Parsing needs the server, so whoever sets it does that."""


@dataclass(frozen=True)
class Option:
    """`default` is spelled as a user would set it; a tuple makes the option an array."""

    name: str
    scope: Scope
    kind: Kind
    default: str | tuple[str, ...]
    doc: str
    separators: str = " ,"  # between the items of an array that is set in one go
    is_hook: bool = False
    differs: str = ""  # from tmux 3.6a, for the manual

    @property
    def is_array(self) -> bool:
        return isinstance(self.default, tuple)

    def default_value(self) -> Any:
        if isinstance(self.default, tuple):
            return dict(enumerate(map(self.kind.parse, self.default)))
        if isinstance(self.kind, Colour) and self.default == "none":
            return NONE
        return self.kind.parse(self.default)


TEXT, STYLE, NUMBER, FLAG, COLOUR, KEY = (
    Text(),
    StyleText(),
    Number(),
    Switch(),
    Colour(),
    KeyName(),
)
ALERT_ACTION = Choice("none any current other")
ALERT_DISPLAY = Choice("off on both")
BOX_LINES = Choice("single double heavy simple rounded padded none")
CURSOR_STYLE = Choice("default blinking-block block blinking-underline underline blinking-bar bar")
