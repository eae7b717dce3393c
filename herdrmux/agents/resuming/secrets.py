"""Knowing a secret in a variable or an argument, so that it is never written down."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise

HIDDEN = "<secret>"
# A shorter value, such as 1 or true, would match other text by chance.
_SHORTEST = 6

_HINT = re.compile("TOKEN|SECRET|PASS|CREDENTIAL|COOKIE|KEY|AUTH(?!OR)|(^|_)PAT($|_)", re.I)
_ENDING = (
    r"(?:(?:api|access|secret|private)key|token|secret|passw(?:or)?d|passphrase|credentials?|cookie"
    r"|authorization|(?<![a-z])(?:key|pass|pat|auth|headers?))"
)
_NAME = re.compile(rf"{_ENDING}$", re.I)
_URL_PASSWORD = re.compile("://[^/:@]*:([^/@]+)@")
_IN_TEXT = re.compile(
    rf"""{_ENDING}\\?["']?\s*(?:=|(?<=["']):)\s*[^\s$]"""  # a setting, also in JSON or TOML
    r"|(?:authorization|api-key|token|cookie):\s*[^\s$]|bearer\s+[\w.~+/-]{8}"
    r"""|--[\w-]*(?:key|token|secret|password)["'\s,]+[^\s"'$-]"""  # of an MCP server's command
    r"|://[^/:@\s]*:[^/@\s]+@"
    r"|(?<![a-z])(?:sk-|gh[opsu]_|github_pat_|glpat-|xox[abp]-|AIza|AKIA|eyJ)[\w-]{12}",
    re.I,
)


def secrets_in(variables: Iterable[tuple[str, str]]) -> Iterator[str]:
    """The values to look for in other text."""
    for name, value in variables:
        found = [value] if _HINT.search(name) else _URL_PASSWORD.findall(value)
        yield from (each for each in found if len(each) >= _SHORTEST)


def is_secret(name: str, value: str, known: Sequence[str]) -> bool:
    """A count of tokens is none, and nor is the path of a file that holds one."""
    if value and _NAME.search(name):
        return True
    is_setting = len(value) < _SHORTEST or value.isdigit() or value.startswith("/")
    return (not is_setting and bool(_HINT.search(name))) or _holds_secret(value, known)


def hide_secrets(words: Sequence[str], known: Sequence[str]) -> tuple[str, ...]:
    """`known` are values that are secret wherever they stand."""
    return tuple(_hidden(before, word, known) for before, word in pairwise(("", *words)))


def _hidden(before: str, word: str, known: Sequence[str]) -> str:
    is_value = before.startswith("-") and "=" not in before and not word.startswith("--")
    if not ((is_value and _NAME.search(before)) or _holds_secret(word, known)):
        return word
    flag = re.match("--[a-zA-Z-]+=", word)
    return (flag[0] if flag else "") + HIDDEN


def _holds_secret(text: str, known: Sequence[str]) -> bool:
    return any(secret in text for secret in known) or bool(_IN_TEXT.search(text))
