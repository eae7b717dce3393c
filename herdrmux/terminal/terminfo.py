"""terminfo's strings: their escapes, and filling in their parameters."""

import operator
import re
from collections.abc import Callable

_ESCAPE = re.compile(r"\\([0-3]?[0-7]{1,2}|.)|\^([@-_?])|\$<[0-9.*/]+>", re.DOTALL)
_ESCAPED = dict(zip("Eeabfnrst", "\x1b\x1b\a\b\f\n\r \t", strict=True))
_TOKEN = re.compile(
    r"%(?:p[1-9]|\{[0-9]{1,9}\}|'.'|(?:0?[0-9])?(?:\.[0-9])?[dxXs]|.)|[^%]+", re.DOTALL
)
_OPERATORS: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": lambda a, b: b and a // b,
    "m": lambda a, b: b and a % b,
    "&": operator.and_,
    "|": operator.or_,
    "=": operator.eq,
    "<": operator.lt,
    ">": operator.gt,
}


def unescape(text: str) -> str:
    """A capability as people write it, with `\\E` and `^G`. Requests for padding are dropped."""

    def character(match: re.Match[str]) -> str:
        escaped, control = match.groups("")
        if control:
            return chr(ord(control) ^ 64)
        return chr(int(escaped, 8)) if "0" <= escaped < "8" else _ESCAPED.get(escaped, escaped)

    return _ESCAPE.sub(character, text)


def expand(template: str, *parameters: int | str) -> str:
    """Operations that no capability of ours needs, such as variables, are skipped."""
    stack: list[int | str] = []
    out, skipped_depth = [], 0  # how far into a branch that is not taken

    def number() -> int:
        value = stack.pop() if stack else 0
        return int(value) if isinstance(value, int) else len(value)

    resumes_at_else = False
    for token in _TOKEN.findall(template):
        code = token[1:] if token[0] == "%" else ""
        if skipped_depth:
            ends = code == ";" or (code == "e" and resumes_at_else and skipped_depth == 1)
            skipped_depth += (code == "?") - ends
        elif code in ("", "%"):
            out.append(code or token)
        elif code in ("t", "e"):
            resumes_at_else, skipped_depth = code == "t", int(code == "e" or not number())
        elif code[0] == "p" and code[1:]:
            stack.append(next(iter(parameters[int(code[1]) - 1 :]), 0))
        elif code[0] in "{'" and code[1:]:
            stack.append(int(code[1:-1]) if code[0] == "{" else ord(code[1]))
        elif code[-1] == "s":
            out.append(token % (stack.pop() if stack else ""))
        elif code[-1] in "dxX":
            out.append(token % number())
        elif code in _OPERATORS:
            right = number()
            stack.append(_OPERATORS[code](number(), right))
    return "".join(out)
