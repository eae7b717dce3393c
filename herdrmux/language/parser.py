"""Config text or a command line to a list of commands."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Protocol

from herdrmux.errors import UserError
from herdrmux.language.arguments import Signatures, parse_arguments
from herdrmux.language.formats import is_true
from herdrmux.language.lexer import Lexer, ParseError, Token, TokenKind
from herdrmux.language.syntax import Command, CommandList, Word

MAX_NESTING = 100
MAX_ASSIGNMENT = 16384

_NEWLINE = Token(TokenKind.PUNCTUATION, "\n")
_SEMICOLON = Token(TokenKind.PUNCTUATION, ";")
_OPEN = Token(TokenKind.PUNCTUATION, "{")
_CLOSE = Token(TokenKind.PUNCTUATION, "}")
_IF, _ELIF, _ELSE, _ENDIF, _HIDDEN = (
    Token(TokenKind.DIRECTIVE, f"%{name}") for name in ("if", "elif", "else", "endif", "hidden")
)
_END = Token(TokenKind.END)
_BRANCH_ENDS = (_ELIF, _ELSE, _ENDIF)


class ParseContext(Protocol):
    """What parsing reads from, and writes to, the server."""

    @property
    def signatures(self) -> Signatures: ...
    def alias(self, name: str) -> str | None: ...
    def variable(self, name: str) -> str | None: ...
    def assign(self, name: str, value: str, hidden: bool) -> None: ...
    def home(self, user: str) -> str | None: ...
    def expand(self, template: str) -> str: ...


class LineError(UserError):
    def __init__(self, reason: str, file: str | None, line: int, first_line: int) -> None:
        super().__init__(f"{file}:{line}: {reason}" if file else reason)
        self.reason, self.first_line = reason, first_line


@dataclass
class _Statement:
    words: list[Word | list[_Statement]]
    line: int = 0
    first_line: int = 0


def parse_file(
    text: str,
    file: str | None,
    context: ParseContext,
    trace: Callable[[str], None] | None = None,
    errors: list[LineError] | None = None,
) -> CommandList:
    """Each line is a group of its own. `trace` is told each group, inner ones first.

    Given `errors`, a command with a bad name or flag is left out and noted there.
    """
    builder = _Builder(context, file, one_group=False, trace=trace, errors=errors)
    return builder.build(_Reader(text, file, context).read())


def parse_string(text: str, context: ParseContext) -> CommandList:
    return _Builder(context, None, one_group=True).build(_Reader(text, None, context).read())


def parse_words(words: Sequence[Word], context: ParseContext) -> CommandList:
    """Arguments that a shell has already split. One that ends in `;` ends a command."""
    statements = [_Statement([])]
    for word in words:
        if not isinstance(word, str) or not word.endswith(";"):
            statements[-1].words.append(word)
        elif word.endswith("\\;"):
            statements[-1].words.append(word[:-2] + ";")
        else:
            statements[-1].words += [word[:-1]] if word[:-1] else []
            statements.append(_Statement([]))
    return _Builder(context, None, one_group=True).build(statements)


class _Reader:
    """The grammar. Assignments and conditions take effect as they are read."""

    def __init__(self, text: str, file: str | None, context: ParseContext) -> None:
        self._file, self._context = file, context
        self._lexer = Lexer(text, context.variable, context.home)
        self._token = _NEWLINE
        self._depth = 0
        self._live = True  # false inside a branch that is not taken

    def read(self) -> list[_Statement]:
        try:
            statements = self._lines()
            self._expect(_END)
        except ParseError as error:
            raise LineError(str(error), self._file, self._line, self._lexer.line) from None
        return statements

    @property
    def _line(self) -> int:
        # tmux has counted a comment's line by the time that it sees the line break. So a command
        # with a comment after it is numbered, and grouped, with the next line.
        return self._lexer.line + self._lexer.after_comment

    def _advance(self) -> Token:
        token, self._token = self._token, self._lexer.next()
        return token

    def _expect(self, token: Token) -> None:
        if self._token != token:
            raise ParseError("syntax error")
        self._advance()

    def _nested(self, read: Callable[[], list[_Statement]]) -> list[_Statement]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise ParseError("too deeply nested")
        statements = read()
        self._depth -= 1
        return statements

    def _lines(self) -> list[_Statement]:
        statements: list[_Statement] = []
        while self._token not in (_END, _CLOSE, *_BRANCH_ENDS):
            if self._token == _HIDDEN:
                self._advance()
                self._assignment(hidden=True)
            elif self._token != _NEWLINE:
                statements += self._commands(starts_line=True)
            if self._token != _CLOSE:
                self._expect(_NEWLINE)
        return statements

    def _commands(self, starts_line: bool = False) -> list[_Statement]:
        statements = self._condition(starts_line) if self._token == _IF else self._command()
        while self._token == _SEMICOLON:
            self._advance()
            if self._token == _IF:
                statements += self._condition(may_span_lines=False)
            elif self._token.kind in (TokenKind.WORD, TokenKind.ASSIGNMENT):
                statements += self._command()
        return statements

    def _assignment(self, hidden: bool = False) -> None:
        if self._token.kind is not TokenKind.ASSIGNMENT:
            raise ParseError("syntax error")
        name, _, value = self._token.text.partition("=")
        if len(self._token.text) > MAX_ASSIGNMENT:
            raise ParseError("environment variable is too long")
        if self._live:
            self._context.assign(name, value, hidden)
        self._advance()

    def _command(self) -> list[_Statement]:
        first_line = self._lexer.line
        if self._token.kind is not TokenKind.WORD:
            self._assignment()
        if self._token.kind is not TokenKind.WORD:
            return []
        words: list[Word | list[_Statement]] = []
        while self._token == _OPEN or self._token.kind in (TokenKind.WORD, TokenKind.ASSIGNMENT):
            token = self._advance()
            words.append(self._nested(self._block) if token == _OPEN else token.text)
        return [_Statement(words, self._line, first_line)]

    def _block(self) -> list[_Statement]:
        statements = self._lines()
        self._expect(_CLOSE)
        return statements

    def _condition(self, may_span_lines: bool) -> list[_Statement]:
        outer, decided = self._live, False
        chosen: list[_Statement] = []
        directive = _IF
        while self._token in ((_IF,) if directive is _IF else (_ELIF, _ELSE)):
            directive = self._advance()
            holds = directive == _ELSE or self._test()
            self._live = outer and holds and not decided
            if directive == _IF:
                spans_lines = may_span_lines and self._token == _NEWLINE
            statements = self._nested(self._branch if spans_lines else self._commands)
            if holds and not decided:
                chosen, decided = statements, True
            if directive == _ELSE:
                break
        self._live = outer
        self._expect(_ENDIF)
        return chosen

    def _branch(self) -> list[_Statement]:
        """At least one line, though it may be blank."""
        self._expect(_NEWLINE)
        if self._token in _BRANCH_ENDS:
            raise ParseError("syntax error")
        return self._lines()

    def _test(self) -> bool:
        if self._token.kind not in (TokenKind.WORD, TokenKind.FORMAT):
            raise ParseError("syntax error")
        try:
            holds = is_true(self._context.expand(self._token.text))
        except UserError as error:
            raise ParseError(str(error)) from None
        self._advance()
        return holds


@dataclass
class _Builder:
    """Statements to commands: aliases, names and flags."""

    context: ParseContext
    file: str | None
    one_group: bool
    trace: Callable[[str], None] | None = None
    errors: list[LineError] | None = None
    line: int = 0  # of the latest statement, which after a block is the last one inside it

    def build(self, statements: list[_Statement], aliases: bool = True) -> CommandList:
        commands = CommandList()
        for _, same_line in groupby(statements, lambda statement: statement.line):
            group = CommandList()
            for statement in same_line:
                group += self._build_one(statement, aliases)
            if self.trace is not None and group:
                self.trace(f"{self.file}:{self.line}: {group}")
            commands += group
        return commands

    def _build_one(self, statement: _Statement, aliases: bool) -> list[Command]:
        self.line = statement.line
        if not statement.words or not isinstance(name := statement.words[0], str):
            return []
        if aliases and (alias := self.context.alias(name)) is not None:
            return self.build(self._expand_alias(alias, statement), aliases=False)
        words = [
            word if isinstance(word, str | CommandList) else self.build(word, aliases)
            for word in statement.words[1:]
        ]
        try:
            signature = self.context.signatures.find(name)
            args = parse_arguments(signature, words)
        except UserError as error:
            located = LineError(str(error), self.file, self.line, statement.first_line)
            if self.errors is None:
                raise located from None
            self.errors.append(located)
            return []
        group, verbose = 0 if self.one_group else statement.line, self.trace is not None
        return [
            Command(signature, args, group, self.file, self.line, statement.first_line, verbose)
        ]

    def _expand_alias(self, alias: str, use: _Statement) -> list[_Statement]:
        try:
            expanded = _Reader(alias, None, self.context).read()
        except UserError as error:
            raise LineError(str(error), self.file, use.line, use.first_line) from None
        if expanded:
            expanded[-1].words += use.words[1:]
        return [replace(use, words=statement.words) for statement in expanded]
