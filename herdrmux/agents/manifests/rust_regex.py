"""Regular expressions as herdr's users write them, in Rust's dialect, run by `re`.

Look-around, back-references and possessive repeats, which Rust lacks, pass through.
"""

import re
import unicodedata
from collections.abc import Callable
from functools import cache, lru_cache
from itertools import groupby

from herdrmux.errors import UserError

_ANYTHING = r"[\s\S]"
_LETTER = r"[^\W\d_]"
_WORD_START, _WORD_END = r"\b(?=\w)", r"\b(?<=\w)"
_ASSERTIONS = {
    r"\b{start}": _WORD_START,
    r"\b{end}": _WORD_END,
    r"\b{start-half}": r"(?<!\w)",
    r"\b{end-half}": r"(?!\w)",
    r"\<": _WORD_START,
    r"\>": _WORD_END,
    r"\z": r"\Z",
    **{same: same for same in (r"\A", r"\Z", r"\b", r"\B")},
}
_ASCII_CLASSES = {
    "alnum": "0-9A-Za-z",
    "alpha": "A-Za-z",
    "ascii": r"\x00-\x7f",
    "blank": r" \t",
    "cntrl": r"\x00-\x1f\x7f",
    "digit": "0-9",
    "graph": "!-~",
    "lower": "a-z",
    "print": " -~",
    "punct": r"!-/:-@\[-`{-~",
    "space": r" \t\n\v\f\r",
    "upper": "A-Z",
    "word": "0-9A-Za-z_",
    "xdigit": "0-9A-Fa-f",
}
_CONTROLS = dict(zip("afnrtv", "\a\f\n\r\t\v", strict=True))
_READY_PROPERTIES = {
    **dict.fromkeys(("l", "letter", "alpha", "alphabetic"), _LETTER),
    **dict.fromkeys(("whitespace", "space"), r"\s"),
    **dict.fromkeys(("nd", "digit", "decimalnumber"), r"\d"),
    "any": _ANYTHING,
    "ascii": r"[\x00-\x7f]",
}
_CATEGORY_NAMES = {
    **dict.fromkeys(("upper", "uppercase", "uppercaseletter"), "lu"),
    **dict.fromkeys(("lower", "lowercase", "lowercaseletter"), "ll"),
    "mark": "m",
    "number": "n",
    "punctuation": "p",
    "symbol": "s",
    "separator": "z",
    "othersymbol": "so",
    "mathsymbol": "sm",
    "control": "cc",
    "format": "cf",
}
# Python knows no scripts, but a character's name starts with its script's.
_SCRIPTS = {
    "han": "CJK UNIFIED",
    **{
        script.lower(): script
        for script in "ARABIC BRAILLE CYRILLIC GREEK HANGUL HEBREW HIRAGANA KATAKANA LATIN".split()  # noqa: SIM905
    },
}
_LAST_ASSIGNED = 0x323AF  # but for tags, variation selectors and private use


@lru_cache(maxsize=2048)
def rust_regex(pattern: str) -> re.Pattern[str]:
    try:
        return re.compile(_Translator(pattern).sequence(frozenset(), nested=False))
    except re.error as error:
        raise UserError(f"bad pattern '{pattern}': {error.msg}") from None
    except (OverflowError, RecursionError, ValueError):
        raise UserError(f"bad pattern '{pattern}': too large") from None


class _Translator:
    def __init__(self, pattern: str) -> None:
        self._text, self._at = pattern, 0

    def _take(self, pattern: str) -> re.Match[str] | None:
        match = re.compile(pattern, re.DOTALL).match(self._text, self._at)
        self._at = match.end() if match else self._at
        return match

    def _next(self, missing: str) -> str:
        if self._at == len(self._text):
            raise re.error(missing)
        self._at += 1
        return self._text[self._at - 1]

    def sequence(self, flags: frozenset[str], nested: bool) -> str:
        """To the end of the group. `re` takes flags only for a group, so each stretch is one."""
        done = stretch = ""
        while True:
            if "x" in flags:
                self._take(r"(\s|#[^\n]*)*")
            if not (end := self._take(r"\Z|[|)]|\(\?([imsxuUR-]+)\)")):
                stretch += self._item(flags)
                continue
            done += f"(?{'i' if 'i' in flags else '-i'}:{stretch})" if stretch else ""
            stretch = ""
            if end[0] == "|":
                done += "|"
            elif end[1]:
                flags = _changed(flags, end[1])
            elif bool(end[0]) != nested:
                raise re.error("unclosed group" if nested else "unopened group")
            else:
                return done

    def _item(self, flags: frozenset[str]) -> str:
        if repeat := self._take(r"([*+?]|\{ *[0-9]+ *(?:, *[0-9]* *)?\})([?+]?)"):
            manner = {"": "?", "?": ""}.get(repeat[2], "+") if "U" in flags else repeat[2]
            return repeat[1].replace(" ", "") + manner
        if scoped := self._take(r"\(\?([imsxuUR-]*):"):
            return f"(?:{self.sequence(_changed(flags, scoped[1]), nested=True)})"
        if group := self._take(r"\((?:\?P?<(\w+)>|\?(?:<?[=!]|>))?"):
            opening = f"(?P<{group[1]}>" if group[1] else group[0]
            return f"{opening}{self.sequence(flags, nested=True)})"
        if assertion := self._take(r"\\b\{[a-z-]+\}|\\[<>zAZbB]"):
            if assertion[0] not in _ASSERTIONS:
                raise re.error(f"unknown assertion {assertion[0]}")
            return _ASSERTIONS[assertion[0]]
        if reference := self._take(r"\\[1-9]"):
            return f"(?:{reference[0]})"
        if self._take(r"\^"):
            return "(?m:^)" if "m" in flags else r"\A"
        if self._take(r"\$"):
            return "(?m:$)" if "m" in flags else r"\Z"
        if self._take(r"\."):
            return _ANYTHING if "s" in flags else "."
        return self._named_set() or (self._set() if self._take(r"\[") else re.escape(self._char()))

    def _char(self) -> str:
        if code := self._take(
            r"(?a)\\(?:[xuU]\{([\da-fA-F]{1,8})\}|x([\da-fA-F]{2})|u([\da-fA-F]{4})|U([\da-fA-F]{8}))"
        ):
            return chr(int(next(filter(None, code.groups())), 16))
        char = self._next("unclosed character class")
        if char != "\\":
            return char
        char = self._next("incomplete escape")
        if char.isascii() and char.isalnum() and char not in _CONTROLS:
            raise re.error(f"unknown escape \\{char}")
        return _CONTROLS.get(char, char)

    def _named_set(self) -> str | None:
        if perl := self._take(r"\\[dDsSwW]"):
            return perl[0]
        if named := self._take(r"\\([pP])(?:\{(\^?)([^}]*)\}|(\w))"):
            members = _property(named[3] or named[4] or "")
            return _other_than(members) if (named[1] == "P") != bool(named[2]) else members
        return None

    def _set(self) -> str:
        """What follows a `[`, as something that matches one character."""
        negated, members = self._take(r"\^"), self._union(first=True)
        while operator := self._take("&&|--|~~"):
            left, right = members, self._union(first=False)
            members = {
                "&&": f"(?:(?={right}){left})",
                "--": f"(?:(?!{right}){left})",
                "~~": f"(?:(?!{right}){left}|(?!{left}){right})",
            }[operator[0]]
        self._take(r"\]")
        return _other_than(members) if negated else members

    def _union(self, first: bool) -> str:
        plain, others = re.escape(lead[0]) if first and (lead := self._take(r"\]|-+")) else "", []
        while not self._take(r"(?=\]|&&|--|~~)"):
            if (named := self._take(r"\[:(\^?)([a-z]+):\]")) and named[2] in _ASCII_CLASSES:
                others.append(f"[{named[1]}{_ASCII_CLASSES[named[2]]}]")
            elif named:
                raise re.error(f"unknown class {named[0]}")
            elif perl := self._take(r"\\[dDsSwW]"):
                plain += perl[0]
            elif inner := self._named_set() or (self._take(r"\[") and self._set()):
                others.append(inner)
            else:
                plain += re.escape(self._char())
                plain += f"-{re.escape(self._char())}" if self._take(r"-(?![\]-])") else ""
        parts = [f"[{plain}]"] * bool(plain) + others
        return parts[0] if len(parts) == 1 else f"(?>{'|'.join(parts) or '(?!)'})"


def _changed(flags: frozenset[str], change: str) -> frozenset[str]:
    added, _, removed = change.partition("-")
    return flags.union(added).difference(removed)


def _other_than(members: str) -> str:
    is_plain = members.startswith("[") and not members.startswith("[^")
    return f"[^{members[1:]}" if is_plain else f"(?:(?!{members}){_ANYTHING})"


@cache
def _property(name: str) -> str:
    key = re.sub(r".*[=:]|[ _-]", "", name.lower())
    if key in _READY_PROPERTIES:
        return _READY_PROPERTIES[key]
    if key in _SCRIPTS:
        return _all_where(lambda char: unicodedata.name(char, "").startswith(_SCRIPTS[key]))
    category = _CATEGORY_NAMES.get(key, key).capitalize()
    if not re.fullmatch("L[ultmo]|M[nce]?|N[lo]?|P[cdseifo]?|S[mcko]?|Z[slp]?|C[cfon]?", category):
        raise re.error(f"unknown property {name}")
    return _all_where(lambda char: unicodedata.category(char).startswith(category))


def _all_where(holds: Callable[[str], bool]) -> str:
    runs = (
        list(run) for found, run in groupby(map(chr, range(_LAST_ASSIGNED + 1)), holds) if found
    )
    return f"[{''.join(f'{re.escape(run[0])}-{re.escape(run[-1])}' for run in runs)}]"
