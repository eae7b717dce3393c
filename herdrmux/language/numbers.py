"""Whole numbers in arguments, with tmux's words for a bad one."""

import re

from herdrmux.errors import UserError

INT_MAX = 2**31 - 1
UINT_MAX = 2**32 - 1

_INTEGER = re.compile(r"\s*[+-]?[0-9]{1,100}", re.ASCII)


class NumberError(UserError):
    def __init__(self, what: str, reason: str) -> None:
        super().__init__(f"{what} {reason}".strip())
        self.reason = reason


def parse_number(text: str, minimum: int = 0, maximum: int = INT_MAX, what: str = "") -> int:
    if not _INTEGER.fullmatch(text):
        raise NumberError(what, "invalid")
    value = int(text)
    if not minimum <= value <= maximum:
        raise NumberError(what, "too small" if value < minimum else "too large")
    return value


def number_or_none(text: str, minimum: int = 0, maximum: int = INT_MAX) -> int | None:
    return int(text) if _INTEGER.fullmatch(text) and minimum <= int(text) <= maximum else None


def parse_size(
    text: str, whole: int, minimum: int = 0, maximum: int = INT_MAX, what: str = ""
) -> int:
    """A number of cells, or a percentage of `whole`."""
    if text.endswith("%"):
        text = str(whole * parse_number(text[:-1], 0, 100, what) // 100)
    return parse_number(text, minimum, maximum, what)
