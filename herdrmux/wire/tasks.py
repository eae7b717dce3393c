"""The words for a task that the server, the command line and the screens share."""

from collections.abc import Sequence

_NAMED_FILES = 8


def some(files: Sequence[str]) -> str:
    more = len(files) - _NAMED_FILES
    return ", ".join(files[:_NAMED_FILES]) + f" and {more} more" * (more > 0)


def describe_conflict(other: str, files: Sequence[str]) -> str:
    return f"conflicts with {other}: {some(files)}"


def visible(line: str) -> str:
    """A file's or a program's text, with whatever could act on a terminal or hide spelled out."""
    return line if line.isprintable() else "".join(map(_spelled, line.expandtabs(4)))


def _spelled(char: str) -> str:
    if char.isprintable():
        return char
    return f"^{chr(ord(char) ^ 0x40)}" if char < " " or char == "\x7f" else f"<U+{ord(char):04X}>"
