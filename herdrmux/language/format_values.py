"""The operations that format modifiers apply to values."""

import math
import operator
import re
import time
from collections.abc import Callable

from herdrmux.language.numbers import number_or_none
from herdrmux.terminal.colours import components, parse_colour

_SHELL_SPECIAL = re.compile(r"""[|&;<>()$`\\"'*?\[# =%]""")
_DECIMAL = re.compile(r"\s*[+-]?(?:[0-9]+(?:\.[0-9]*)?|\.[0-9]+)(?:[eE][+-]?[0-9]+)?", re.ASCII)
_HEXADECIMAL = re.compile(r"\s*[+-]?0[xX][0-9a-fA-F]{1,100}", re.ASCII)
_OPERATORS: dict[str, Callable[[float, float], float]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": math.fmod,
    "m": math.fmod,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "==": lambda a, b: abs(a - b) < 1e-9,
    "!=": lambda a, b: abs(a - b) > 1e-9,
}
_DAY = 24 * 3600


def parse_real(text: str) -> float | None:
    """A number as C reads one. Empty text is 0."""
    if _HEXADECIMAL.fullmatch(text):
        return float.fromhex(text)
    return float(text or 0) if not text or _DECIMAL.fullmatch(text) else None


def arithmetic(arguments: list[str], left: str, right: str) -> str:
    """`#{e|operator|flags|precision:left,right}`; empty if anything is wrong with it."""
    name, flags, digits = (*arguments, "", "")[:3]
    floating, a, b = "f" in flags, parse_real(left), parse_real(right)
    precision = number_or_none(digits, 0, 100) if digits else 2 * floating
    if name not in _OPERATORS or len(arguments) > 3 or precision is None or a is None or b is None:
        return ""
    settle: Callable[[float], float] = float if floating else math.trunc
    try:
        return f"{settle(_OPERATORS[name](settle(a), settle(b))):.{precision}f}"
    except (ArithmeticError, ValueError):
        return ""


def character(code: str) -> str:
    number = number_or_none(code, 32, 126)
    return "" if number is None else chr(number)


def colour_as_hex(name: str) -> str:
    colour = parse_colour(name)
    parts = None if colour is None else components(colour)
    return bytes(parts).hex() if parts else ""


def base_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2] or path[:1] or "."


def directory_name(path: str) -> str:
    head, slash, _ = path.rstrip("/").rpartition("/")
    return head.rstrip("/") or ("/" if slash or path.startswith("/") else ".")


def quote_for_shell(text: str) -> str:
    return _SHELL_SPECIAL.sub(r"\\\g<0>", text)


def strftime(template: str, moment: float) -> str:
    raw = template.replace("\0", "")
    # strftime rejects the surrogates that stand for bytes which are not UTF-8.
    pieces = re.split("([\udc80-\udcff]+)", raw)
    pieces[::2] = [time.strftime(piece, time.localtime(moment)) for piece in pieces[::2]]
    return "".join(pieces)


def pretty_time(moment: float, now: float, seconds: bool = False) -> str:
    """As short as its age allows."""
    then, today, age = time.localtime(moment), time.localtime(max(now, moment)), now - moment
    months = (today.tm_year - then.tm_year) * 12 + today.tm_mon - then.tm_mon
    if age < _DAY:
        template = "%H:%M:%S" if seconds else "%H:%M"
    elif months == 0 or age < 28 * _DAY:
        template = "%a%d"
    else:
        template = "%d%b" if months < 12 else "%h%y"
    return time.strftime(template, then)
