"""Text made safe to print, or to be read back by the parser."""

import re

_NAMED = {"\a": "a", "\b": "b", "\t": "t", "\n": "n", "\v": "v", "\f": "f", "\r": "r", "\\": "\\"}
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f\\\\\udc80-\udcff]")


def escape_unprintable(text: str, keep: str = "") -> str:
    """C-style escapes for controls, backslashes and bytes that are not UTF-8, except `keep`."""

    def escape(match: re.Match[str]) -> str:
        char = match[0]
        return char if char in keep else "\\" + _NAMED.get(char, f"{ord(char) & 0xFF:03o}")

    return _UNPRINTABLE.sub(escape, text)


def quote(text: str) -> str:
    """One argument, quoted as tmux quotes it in `list-keys` and `show-options`."""
    if not text:
        return "''"
    mark = '"' if any(char in text for char in " #';${}%") else "'" if '"' in text else ""
    if len(text) == 1 and text != " " and (mark or text == "~"):
        return "\\" + text
    escaped = escape_unprintable(text)
    if mark == '"':
        escaped = re.sub(r'"|\$(?=[A-Za-z_{])', r"\\\g<0>", escaped)
    if mark != "'" and escaped.startswith("~"):
        escaped = "\\" + escaped
    return mark + escaped + mark


def fill_template(template: str, value: str, number: int = 1) -> str:
    """Put a prompt's answer in place of `%1` (or its number) and of the first `%%`.

    With a further `%`, the answer is escaped for use inside double quotes.
    """
    used_double = False

    def replace(match: re.Match[str]) -> str:
        nonlocal used_double
        if match[1] == "%":
            if used_double:
                return match[0]
            used_double = True
        return re.sub(r'["\\$;~]', r"\\\g<0>", value) if match[2] else value

    return re.sub(f"%(%|{number})(%?)", replace, template)
