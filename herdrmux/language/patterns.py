"""POSIX regular expressions and shell patterns, on top of `re`, with a bound on their time."""

import re
import signal
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache

from herdrmux.errors import UserError

MATCH_SECONDS = 0.1

_CLASSES = {
    "alpha": "a-zA-Z\u00c0-\uffff",
    "digit": "0-9",
    "alnum": "a-zA-Z0-9\u00c0-\uffff",
    "upper": "A-Z",
    "lower": "a-z",
    "space": r"\s",
    "blank": r" \t",
    "xdigit": "0-9a-fA-F",
    "punct": r"!-/:-@\[-`{-~",
    "cntrl": r"\x00-\x1f\x7f",
    "print": " -~\u00a0-\U0010ffff",
    "graph": "!-~\u00a1-\U0010ffff",
}
_BRACKET = r"\[[!^]?\]?(?:\[:[a-z]+:\]|[^\]])*+\]"
_REPEAT = re.compile(r"[*+?]|\{[0-9]*,?[0-9]*\}")
_REGEX_PIECE = re.compile(rf"{_BRACKET}|{_REPEAT.pattern}|\\?.", re.DOTALL)
_GLOB_PIECE = re.compile(r"\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\]])*+\]|\\?.", re.DOTALL)
_ANCHORS = {"$": r"\Z", r"\<": r"\b(?=\w)", r"\>": r"\b(?<=\w)"}


class PatternTooSlow(UserError):
    def __init__(self) -> None:
        super().__init__("regular expression takes too long")


@contextmanager
def time_limit(seconds: float = MATCH_SECONDS) -> Iterator[None]:
    """Interrupt a match that backtracks for ever. It holds the GIL, so only a signal can."""

    def interrupt(*_: object) -> None:
        raise PatternTooSlow

    signal.signal(signal.SIGVTALRM, interrupt)
    signal.setitimer(signal.ITIMER_VIRTUAL, seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)


def _bracket(text: str, negators: str) -> str:
    negated = text[1] in negators
    body = re.sub(
        r"\[:([a-z]+):\]|[\\\[\]&~|^]",
        lambda match: _CLASSES.get(match[1], "") if match[1] else "\\" + match[0],
        text[1 + negated : -1],
    )
    return f"[{'^' * negated}{body}]"


def _compile(pattern: str, ignore_case: bool) -> re.Pattern[str] | None:
    try:
        return re.compile(pattern, re.DOTALL | (re.IGNORECASE if ignore_case else 0))
    except (re.error, OverflowError, RecursionError):
        return None


@lru_cache(maxsize=256)
def posix_regex(pattern: str, ignore_case: bool = False) -> re.Pattern[str] | None:
    """None if the pattern is not valid."""
    groups: list[list[str]] = [[]]  # the pieces of each open parenthesis
    for piece in _REGEX_PIECE.findall(pattern):
        pieces = groups[-1]
        if piece == "(":
            groups.append([])
        elif piece == ")" and len(groups) > 1:
            groups.pop()
            groups[-1].append(f"({''.join(pieces)})")
        elif _REPEAT.fullmatch(piece):
            if not pieces or pieces[-1] in ("|", "^"):
                return None
            # `a+?` is `(a+)?` here, and nothing lazy.
            pieces[-1] = f"(?:{pieces[-1]}){piece}"
        else:
            pieces.append(_atom(piece))
    return _compile("".join(groups[0]), ignore_case) if len(groups) == 1 else None


def required_text(pattern: str) -> str:
    """A stretch with no space that every match of the regular expression holds. May be empty."""
    kept, depth = [" "], 0
    for piece in _REGEX_PIECE.findall(pattern):
        depth = max(depth + (piece == "(") - (piece == ")"), 0)
        if piece == "|" and not depth:
            return ""
        if _REPEAT.fullmatch(piece):
            kept[-1] = " "
        kept.append(piece if len(piece) == 1 and piece.isalnum() and not depth else " ")
    return max("".join(kept).split(" "), key=len)


def _atom(piece: str) -> str:
    if piece in _ANCHORS:
        return _ANCHORS[piece]
    if len(piece) == 1:
        return r"\)" if piece == ")" else piece
    if piece[0] == "[":
        return _bracket(piece, "^")
    return piece if piece[1] in "wWsSbB123456789" else re.escape(piece[1])


@lru_cache(maxsize=256)
def _glob(pattern: str, ignore_case: bool) -> re.Pattern[str] | None:
    stretches = [""]
    for piece in _GLOB_PIECE.findall(pattern):
        if piece == "*":
            stretches.append("")
        elif piece[0] == "[" and len(piece) > 2:
            stretches[-1] += _bracket(re.sub(r"\\(.)", r"\1", piece), "!^")
        else:
            stretches[-1] += "." if piece == "?" else re.escape(piece.removeprefix("\\") or piece)
    # The earliest place for each middle stretch is always right, so nothing backtracks.
    first, *rest = stretches
    middle = "".join(f"(?>.*?{stretch})" for stretch in rest[:-1])
    return _compile(first + middle + (f".*{rest[-1]}" if rest else ""), ignore_case)


def glob_matches(pattern: str, text: str, ignore_case: bool = False) -> bool:
    compiled = _glob(pattern, ignore_case)
    return compiled is not None and compiled.fullmatch(text) is not None


def regex_matches(pattern: str, text: str, ignore_case: bool = False) -> bool:
    compiled = posix_regex(pattern, ignore_case)
    with time_limit():
        return compiled is not None and compiled.search(text) is not None


def substitute(pattern: str, replacement: str, text: str, ignore_case: bool = False) -> str:
    """Replace every match; `\\0` to `\\9` in the replacement are its groups."""
    compiled = posix_regex(pattern, ignore_case)
    if compiled is None or not text:
        return text

    is_anchored, previous_end = pattern.startswith("^"), 0

    def replace(match: re.Match[str]) -> str:
        nonlocal previous_end
        if match.end() == previous_end and not is_anchored:
            return ""  # an empty match counts neither at the start nor right after another
        previous_end = match.end()

        def group(escape: re.Match[str]) -> str:
            char = escape[1]
            found = char in "0123456789" and int(char) <= match.re.groups and match[int(char)]
            return found or char

        return re.sub(r"\\(.)", group, replacement)

    with time_limit():
        return compiled.sub(replace, text, count=is_anchored)
