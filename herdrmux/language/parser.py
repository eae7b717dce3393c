"""Config text or a command line to a list of commands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

from herdrmux.errors import UserError
from herdrmux.language.arguments import Signatures, parse_arguments
from herdrmux.language.formats import is_true
from herdrmux.language.lexer import Kind, Lexer, ParseError, Token
from herdrmux.language.quoting import fill_template
from herdrmux.language.syntax import Arguments, Command, CommandList, Word

MAX_NESTING = 100

_NEWLINE = Token(Kind.PUNCTUATION, "\n")
_SEMICOLON = Token(Kind.PUNCTUATION, ";")
_OPEN = Token(Kind.PUNCTUATION, "{")
_CLOSE = Token(Kind.PUNCTUATION, "}")
_IF, _ELIF, _ELSE, _ENDIF, _HIDDEN = (
    Token(Kind.DIRECTIVE, f"%{name}") for name in ("if", "elif", "else", "endif", "hidden")
)
_END = Token(Kind.END)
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


@dataclass
class _Statement:
    words: list[Word | list[_Statement]]
    line: int


def parse_file(text: str, file: str, context: ParseContext) -> CommandList:
    """Each line is a group of its own."""
    return _Builder(context, file, one_group=False).build(_Reader(text, file, context).read())


def parse_string(text: str, context: ParseContext) -> CommandList:
    return _Builder(context, None, one_group=True).build(_Reader(text, None, context).read())


def parse_words(words: Sequence[Word], context: ParseContext) -> CommandList:
    """Arguments that a shell has already split. One that ends in `;` ends a command."""
    statements = [_Statement([], 0)]
    for word in words:
        if not isinstance(word, str) or not word.endswith(";"):
            statements[-1].words.append(word)
        elif word.endswith("\\;"):
            statements[-1].words.append(word[:-2] + ";")
        else:
            statements[-1].words += [word[:-1]] if word[:-1] else []
            statements.append(_Statement([], 0))
    return _Builder(context, None, one_group=True).build(statements)


def fill_commands(template: Word, answers: Sequence[str], context: ParseContext) -> CommandList:
    """A prompt's template with its answers. In a `{ }` block they can only ever be arguments."""

    def fill_text(text: str) -> str:
        for number, answer in enumerate(answers, 1):
            text = fill_template(text, answer, number)
        return text

    def fill_block(block: CommandList) -> CommandList:
        filled = CommandList()
        for command in block:
            old = command.args
            args = Arguments(
                {flag: [v and fill_text(v) for v in values] for flag, values in old.flags.items()},
                [fill_text(v) if isinstance(v, str) else fill_block(v) for v in old.values],
            )
            filled.append(
                Command(command.signature, args, command.group, command.file, command.line)
            )
        return filled

    if isinstance(template, str):
        return parse_string(fill_text(template), context)
    return fill_block(template)


def _located(error: UserError, file: str | None, line: int) -> UserError:
    return UserError(f"{file}:{line}: {error}" if file else str(error))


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
            statements = self._statements()
            self._expect(_END)
        except ParseError as error:
            raise _located(error, self._file, self._lexer.line) from None
        return statements

    def _advance(self) -> Token:
        token, self._token = self._token, self._lexer.next()
        return token

    def _expect(self, token: Token) -> None:
        if self._token != token:
            raise ParseError("syntax error")
        self._advance()

    def _statements(self) -> list[_Statement]:
        self._depth += 1
        if self._depth > MAX_NESTING:
            raise ParseError("too deeply nested")
        statements: list[_Statement] = []
        while self._token not in (_END, _CLOSE, *_BRANCH_ENDS):
            if self._token == _NEWLINE:
                self._advance()
                continue
            statements += self._statement()
            if self._token == _SEMICOLON:
                while self._token == _SEMICOLON:
                    self._advance()
            elif self._token not in (_NEWLINE, _CLOSE, *_BRANCH_ENDS):
                raise ParseError("syntax error")
        self._depth -= 1
        return statements

    def _statement(self) -> list[_Statement]:
        if self._token == _IF:
            return self._condition()
        hidden = self._token == _HIDDEN
        if hidden:
            self._advance()
        assigns = self._token.kind is Kind.ASSIGNMENT
        if assigns:
            name, _, value = self._token.text.partition("=")
            if self._live:
                self._context.assign(name, value, hidden)
            self._advance()
        if assigns and (hidden or self._token.kind is not Kind.WORD):
            return []
        if hidden or self._token.kind is not Kind.WORD:
            raise ParseError("syntax error")
        words: list[Word | list[_Statement]] = []
        while self._token == _OPEN or self._token.kind in (Kind.WORD, Kind.ASSIGNMENT):
            token = self._advance()
            words.append(self._block() if token == _OPEN else token.text)
        return [_Statement(words, self._lexer.line)]

    def _block(self) -> list[_Statement]:
        statements = self._statements()
        self._expect(_CLOSE)
        return statements

    def _condition(self) -> list[_Statement]:
        outer, decided = self._live, False
        chosen: list[_Statement] = []
        directive = _IF
        while self._token in ((_IF,) if directive is _IF else (_ELIF, _ELSE)):
            directive = self._advance()
            holds = directive == _ELSE or self._test()
            self._live = outer and holds and not decided
            statements = self._statements()
            if holds and not decided:
                chosen, decided = statements, True
            if directive == _ELSE:
                break
        self._live = outer
        self._expect(_ENDIF)
        return chosen

    def _test(self) -> bool:
        if self._token.kind not in (Kind.WORD, Kind.FORMAT):
            raise ParseError("syntax error")
        return is_true(self._context.expand(self._advance().text))


class _Builder:
    """Statements to commands: aliases, names and flags."""

    def __init__(self, context: ParseContext, file: str | None, one_group: bool) -> None:
        self._context, self._file, self._one_group = context, file, one_group

    def build(self, statements: list[_Statement], aliases: bool = True) -> CommandList:
        commands = CommandList()
        for statement in statements:
            if statement.words:
                commands += self._build_one(statement, aliases)
        return commands

    def _build_one(self, statement: _Statement, aliases: bool) -> list[Command]:
        name, *rest = statement.words
        alias = self._context.alias(name) if aliases and isinstance(name, str) else None
        if alias is not None:
            expanded = _Reader(alias, None, self._context).read()
            for each in expanded:
                each.line = statement.line
            if expanded:
                expanded[-1].words += rest
            return self.build(expanded, aliases=False)
        words = [
            word if isinstance(word, str | CommandList) else self.build(word, aliases)
            for word in rest
        ]
        try:
            if not isinstance(name, str):
                raise UserError("no command")
            signature = self._context.signatures.find(name)
            args = parse_arguments(signature, words)
        except UserError as error:
            raise _located(error, self._file, statement.line) from None
        group = 0 if self._one_group else statement.line
        return [Command(signature, args, group, self._file, statement.line)]
