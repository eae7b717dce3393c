"""The structure of a format: text, jobs and `#{...}` with its modifiers."""

import re
import string
from functools import lru_cache
from typing import NamedTuple

_ALIASES = {
    "D": "pane_id",
    "F": "window_flags",
    "H": "host",
    "h": "host_short",
    "I": "window_index",
    "P": "pane_index",
    "S": "session_name",
    "T": "pane_title",
    "W": "window_name",
}
_BARE_MODIFIER = re.compile(r"(?:\|\||&&|!!|!=|==|<=|>=|[labcdnwETSWPL!<>mCNst=pReq])(?=[;:])")
_TAKE_ARGUMENTS = "mCLNPSst=pReqW"
_STYLE_OPENING = re.compile(r"#+\[")


class Modifier(NamedTuple):
    name: str
    arguments: tuple[str, ...] = ()


class Replacement(NamedTuple):
    modifiers: tuple[Modifier, ...]
    body: str
    spelling: str  # as it stood in the format


class Job(NamedTuple):
    command: str


Piece = str | Replacement | Job


def find_unnested(text: str, wanted: str, start: int = 0) -> int:
    """The first of the `wanted` characters that is neither escaped nor in a `#{}`; else -1."""
    depth = 0
    for match in _landmarks(wanted).finditer(text, start):
        found = match[0]
        depth += (found == "#{") - (found == "}")
        if depth == 0 and len(found) == 1 and found in wanted:
            return match.start()
    return -1


@lru_cache(maxsize=64)
def _landmarks(wanted: str) -> re.Pattern[str]:
    return re.compile(f"#[,#{{}}:]|[}}{re.escape(wanted)}]")


@lru_cache(maxsize=2048)
def split_operands(text: str, most: int | None = None) -> tuple[str, ...]:
    operands: list[str] = []
    start = 0
    while len(operands) + 1 != most and (comma := find_unnested(text, ",", start)) >= 0:
        operands.append(text[start:comma])
        start = comma + 1
    return (*operands, text[start:])


def unescape(text: str) -> str:
    """The text of `#{l:...}`: escapes outside nested formats are resolved."""
    out, depth, position = [], 0, 0
    while position < len(text):
        pair = text[position : position + 2]
        depth += pair == "#{"
        if depth == 0 and pair in ("#,", "##", "#}", "#:"):
            position += 1
        elif pair[0] == "}":
            depth -= 1
        out.append(text[position])
        position += 1
    return "".join(out)


@lru_cache(maxsize=2048)
def parse_format(text: str) -> tuple[Piece, ...]:
    """A job or replacement that is never closed ends the format, as in tmux."""
    pieces: list[Piece] = []
    position, style_end = 0, -1
    while (start := text.find("#", position)) >= 0:
        pieces.append(text[position:start])
        char, position = text[start + 1 : start + 2], start + 2
        if char in ("(", "{"):
            end = (
                _closing_parenthesis(text, position)
                if char == "("
                else find_unnested(text, "}", start)
            )
            if end < 0:
                position = len(text)
                break
            body, position = text[position:end], end + 1
            pieces.append(Job(body) if char == "(" else _replacement(body))
        elif style := _STYLE_OPENING.match(text, start):
            pieces.append(style[0])
            position, style_end = style.end(), find_unnested(text, "]", start)
        elif char in ("#", ",", "}"):
            pieces.append(char)
        elif char in _ALIASES and position > style_end:
            pieces.append(Replacement((), _ALIASES[char], f"#{char}"))
        else:
            pieces.append("#" + char)
    pieces.append(text[position:])
    return tuple(piece for piece in pieces if piece != "")


def _closing_parenthesis(text: str, start: int) -> int:
    depth = 1
    for position in range(start, len(text)):
        depth += {"(": 1, ")": -1}.get(text[position], 0)
        if depth == 0:
            return position
    return -1


def _replacement(text: str) -> Replacement:
    modifiers, position, spelling = [], 0, f"#{{{text}}}"
    while position < len(text) and text[position] != ":":
        position += text[position] == ";"
        if bare := _BARE_MODIFIER.match(text, position):
            modifiers.append(Modifier(bare[0]))
            position = bare.end()
            continue
        name = text[position : position + 1]
        if name == ":":
            break
        found = _arguments(text, position + 1) if name and name in _TAKE_ARGUMENTS else None
        if found is None:
            return Replacement((), text, spelling)
        arguments, position = found
        modifiers.append(Modifier(name, arguments))
    if text[position : position + 1] != ":":
        return Replacement((), text, spelling)
    return Replacement(tuple(modifiers), text[position + 1 :], spelling)


def _arguments(text: str, position: int) -> tuple[tuple[str, ...], int] | None:
    separator = text[position : position + 1]
    if not separator or separator not in string.punctuation or separator == "-":
        end = find_unnested(text, ":;", position)
        return None if end < 0 else ((text[position:end],), end)
    arguments = []
    while text[position] not in ";:":
        if text[position + 1 : position + 2] in (";", ":"):
            position += 1
            break
        end = find_unnested(text, separator + ";:", position + 1)
        if end < 0:
            return None
        arguments.append(text[position + 1 : end])
        position = end
    return tuple(arguments), position
