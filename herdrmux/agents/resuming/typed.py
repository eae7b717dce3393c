"""What was typed at an agent that was away, as text. A key that might choose something is lost."""

import re

_KEY = re.compile(r"\x1b\[200~(.*?)(?:\x1b\[201~|\Z)|\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|.", re.DOTALL)
_CONTROL = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]")
_CLEARING = ("\x03", "\x15")


def first_line(keys: str) -> tuple[str, str | None]:
    """The text up to the first Enter, and the keys after that; None if there is no Enter."""
    text = ""
    for found in _KEY.finditer(keys):
        key = found[0]
        if found[1] is not None:
            text += _CONTROL.sub("", re.sub("\r\n?", "\n", found[1]))
        elif key == "\r":
            return text, keys[found.end() :]
        elif key in ("\x7f", "\b"):
            text = text[:-1]
        elif key in _CLEARING:
            text = ""
        elif not _CONTROL.match(key):
            text += key
    return text, None


def all_lines(keys: str) -> list[str]:
    lines: list[str] = []
    while keys:
        line, rest = first_line(keys)
        lines, keys = [*lines, line], rest or ""
    return [line for line in lines if line.strip()]
