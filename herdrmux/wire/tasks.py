"""The words for a task that the server, the command line and the screens share."""

import re
from collections.abc import Sequence

_NAMED_FILES = 8


def bytes_spelled(text: str) -> str:
    """With each byte that is not UTF-8 as `<E9>`, since JSON cannot carry one."""
    return re.sub("[\udc80-\udcff]", lambda found: f"<{ord(found[0]) & 0xFF:02X}>", text)


def some(files: Sequence[str]) -> str:
    """The first few by name, and how many more there are."""
    more = len(files) - _NAMED_FILES
    return bytes_spelled(", ".join(files[:_NAMED_FILES])) + f" and {more} more" * (more > 0)


def describe_conflict(other: str, files: Sequence[str]) -> str:
    return f"conflicts with {other}: {some(files)}"


def visible(line: str) -> str:
    """A file's or a program's text, with whatever could act on a terminal or hide spelled out."""
    return line if line.isprintable() else "".join(map(_spelled, line.expandtabs(4)))


def _spelled(char: str) -> str:
    if char.isprintable():
        return char
    return f"^{chr(ord(char) ^ 0x40)}" if char < " " or char == "\x7f" else f"<U+{ord(char):04X}>"
