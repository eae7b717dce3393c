"""Config text to tokens: quoting, escapes, comments, `$VARIABLE` and `~`."""

import re
from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

from herdrmux.errors import UserError


class TokenKind(Enum):
    WORD = auto()
    ASSIGNMENT = auto()
    FORMAT = auto()  # an unquoted #{...} after %if or %elif
    DIRECTIVE = auto()
    PUNCTUATION = auto()  # ; { } and the line break
    END = auto()


class Token(NamedTuple):
    kind: TokenKind
    text: str = ""


class ParseError(UserError):
    """Raised without a position; the parser adds the file and line."""


_DIRECTIVES = ("%if", "%elif", "%else", "%endif", "%hidden")
_ESCAPES = dict(zip("abefsvrnt", "\a\b\x1b\f \v\r\n\t", strict=True))
_NAME = "[A-Za-z_][A-Za-z0-9_]*"
_ASSIGNMENT = re.compile(f"{_NAME}=")
_VARIABLE = re.compile(rf"\{{((?:{_NAME})?)(\}}?)|{_NAME}")
_CONTINUATION = re.compile(r"(?<!\\)((?:\\\\)*)\\\n")
_ORDINARY = re.compile(r"""[^ \t\n;}\\~$'"]+""")
_BLANKS = re.compile(r"[ \t]*")
_REST_OF_LINE = re.compile(r"[^\n]*")
_UNTIL_BLANK = re.compile(r"[^ \t\n]*")
_USER_NAME = re.compile(r"""[^/ \t\n"']*""")
_QUOTED_LINE_START = re.compile(r"[ \t]*(?:#(?![,#{}:])[^\n]*)?")


class Lexer:
    def __init__(
        self, text: str, variable: Callable[[str], str | None], home: Callable[[str], str | None]
    ) -> None:
        self._variable, self._home = variable, home
        self._text, self._joins = _join_continued_lines(text.replace("\r\n", "\n") + "\n")
        self._position = 0
        self._after_directive = False
        self._counted, self._line = 0, 1
        self.after_comment = False  # the last token is the line break that ended a comment

    @property
    def line(self) -> int:
        """The line on which the last token ended."""
        end = max(self._position - 1, self._counted)
        self._line += self._text.count("\n", self._counted, end)
        self._counted = end
        while self._joins and self._joins[-1] <= end:
            self._joins.pop()
            self._line += 1
        return self._line

    def next(self) -> Token:
        after_directive, self._after_directive = self._after_directive, False
        self._take(_BLANKS)
        if self._text.startswith("#{", self._position) and after_directive:
            return Token(TokenKind.FORMAT, self._format())
        self.after_comment = self._peek() == "#"
        if self.after_comment:
            self._take(_REST_OF_LINE)
        char = self._peek()
        if not char:
            return Token(TokenKind.END)
        if char in ";{}\n":
            self._position += 1
            return Token(TokenKind.PUNCTUATION, char)
        if char == "%":
            word = self._take(_UNTIL_BLANK)
            if not word.strip("%0123456789"):
                return Token(TokenKind.WORD, word)
            if word not in _DIRECTIVES:
                raise ParseError("syntax error")
            self._after_directive = True
            return Token(TokenKind.DIRECTIVE, word)
        word = self._word()
        return Token(TokenKind.ASSIGNMENT if _ASSIGNMENT.match(word) else TokenKind.WORD, word)

    def _peek(self) -> str:
        return self._text[self._position : self._position + 1]

    def _take(self, pattern: re.Pattern[str]) -> str:
        match = pattern.match(self._text, self._position)
        self._position = match.end() if match else self._position
        return match[0] if match else ""

    def _format(self) -> str:
        start, depth = self._position, 0
        for match in re.compile(r"#.|[}\n]").finditer(self._text, start):
            depth += {"#{": 1, "}": -1}.get(match[0], 0)
            if match[0] == "\n":
                break
            if depth == 0:
                self._position = match.end()
                return self._text[start : match.end()]
        raise ParseError("syntax error")

    def _word(self) -> str:
        parts: list[str] = []
        quote, last_quote = "", None  # `~` counts at the start and after a change of quoting
        while self._position < len(self._text) - 1:
            char = self._peek()
            if not quote and char in " \t\n;}":
                break
            if ordinary := self._take(_ORDINARY):
                parts.append(ordinary)
                last_quote = quote
                continue
            self._position += 1
            if char in "'\"" and quote in ("", char):
                quote = "" if quote else char
                continue
            if char == "\n":
                self._take(_QUOTED_LINE_START)
            elif quote != "'" and char == "\\":
                char = self._escape()
            elif quote != "'" and char == "$":
                char = self._expand_variable()
            elif quote != "'" and char == "~" and last_quote != quote:
                char = self._expand_home()
            parts.append(char)
            last_quote = quote
        # Octal escapes may spell UTF-8 between them, and a NUL ends the word as it does in C.
        raw = "".join(parts).partition("\0")[0].encode(errors="surrogateescape")
        return raw.decode(errors="surrogateescape")

    def _escape(self) -> str:
        char = self._peek()
        if char in "01234567":
            digits = self._take(re.compile("[0-3][0-7]{2}"))
            if not digits:
                raise ParseError("invalid octal escape")
            return bytes([int(digits, 8)]).decode(errors="surrogateescape")
        self._position += 1
        if char in "uU":
            width = 4 if char == "u" else 8
            digits = self._take(re.compile(f"[0-9a-fA-F]{{1,{width}}}"))
            if len(digits) < width and self._peek() == "\n":
                raise ParseError("syntax error")
            if (
                len(digits) < width
                or int(digits, 16) > 0x10FFFF
                or 0xD800 <= int(digits, 16) < 0xE000
            ):
                raise ParseError(f"invalid \\{char} argument")
            return chr(int(digits, 16))
        return _ESCAPES.get(char, char)

    def _expand_variable(self) -> str:
        match = _VARIABLE.match(self._text, self._position)
        if match is None:
            return "$"
        if match[2] == "":
            raise ParseError("invalid environment variable")
        self._position = match.end()
        return self._variable(match[0] if match[1] is None else match[1]) or ""

    def _expand_home(self) -> str:
        user = self._take(_USER_NAME)
        home = (not user and self._variable("HOME")) or self._home(user)
        if home is None:
            raise ParseError("syntax error")
        return home


def _join_continued_lines(text: str) -> tuple[str, list[int]]:
    """Drop each backslash-newline. Also returns where they were, last first, to count lines."""
    joins: list[int] = []

    def join(match: re.Match[str]) -> str:
        joins.append(match.end() - 2 * (len(joins) + 1))
        return match[1]

    joined = _CONTINUATION.sub(join, text)
    return joined if joined.endswith("\n") else joined + "\n", joins[::-1]
