"""From a command's words to its values, keyed as the API names them."""

from collections.abc import Sequence
from typing import Any

from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Json, Misuse, Subcommand, Value

HELP = Flag("--help", None, "show this", aliases=("-h",))

_LITERAL = (Count.TEXT, Count.TEXTS)
_OPEN_ENDED = (Count.WORDS, Count.ANY_WORDS, Count.TEXTS, Count.AFTER_DASHES)


def common_flags(command: Subcommand) -> tuple[Flag, ...]:
    if command.is_plain:
        return (HELP,)
    from herdrmux.cli.herdr.values import JSON, SERVER_FLAGS  # which a plain verb need not load

    return (JSON, *SERVER_FLAGS, HELP)


def flags_of(command: Subcommand) -> dict[str, Flag]:
    flags = (*common_flags(command), *command.flags)
    return {name: flag for flag in flags for name in (flag.name, *flag.aliases)}


def parse(command: Subcommand, words: Sequence[str]) -> Json:
    """A flag's name where text is due is that text, unless the line only makes sense otherwise."""
    try:
        return Parser(command, text_first=True).read(words).finish()
    except Misuse as first:
        try:
            return Parser(command, text_first=False).read(words).finish()
        except Misuse:
            raise first from None


class Parser:
    def __init__(self, command: Subcommand, text_first: bool) -> None:
        self._command, self._flags, self._text_first = command, flags_of(command), text_first
        self._due = command.arguments
        self._given: set[str] = set()
        self.values: Json = {}

    @property
    def due(self) -> Argument | None:
        return self._due[0] if self._due else None

    def read(self, given: Sequence[str]) -> "Parser":
        words = list(given)
        while words and "help" not in self.values:
            word = words.pop(0)
            wants_text = self.due is not None and self.due.amount in _LITERAL
            if self.due and self.due.amount is Count.TEXTS and self.due.key in self.values:
                self._take(word)
            elif word == "--" and (words or not wants_text):
                self._read_after_dashes(words)
            elif self._is_flag(word, wants_text):
                self._read_flag(word, words)
            elif self.due and self.due.amount is Count.AFTER_DASHES:
                raise Misuse(f"unexpected argument {word!r}; put -- before {self.due.value.label}")
            else:
                self._take(word)
        return self

    def finish(self) -> Json:
        if "help" in self.values:
            return self.values
        for each in self._due:
            is_optional = each.amount in (Count.OPTIONAL, Count.ANY_WORDS, Count.AFTER_DASHES)
            if not is_optional and each.key not in self.values:
                raise Misuse(f"{each.value.label} is missing")
        for flag in self._command.flags:
            if flag.required and flag.key not in self.values:
                raise Misuse(f"{flag.name} is missing")
            if flag.name in self._given and (others := self._given.intersection(flag.excludes)):
                raise Misuse(f"{flag.name} does not go with {min(others)}")
        return self.values

    def _is_flag(self, word: str, wants_text: bool) -> bool:
        if not wants_text:
            return word.startswith("-") and word != "-"
        flag = self._flags.get(word.partition("=")[0])
        return word in (HELP.name, *HELP.aliases) or bool(
            flag and (flag.replaces or not self._text_first)
        )

    def _read_after_dashes(self, words: list[str]) -> None:
        """Flags may go on after the one word of a TEXT."""
        while words:
            was_text = self.due is not None and self.due.amount is Count.TEXT
            self._take(words.pop(0))
            if was_text:
                return

    def _take(self, word: str) -> None:
        if (argument := self.due) is None:
            raise Misuse(f"unexpected argument {word!r}; quote text that has spaces")
        value = _read(argument.value.label, argument.value, word, is_joined=False)
        if argument.amount in _OPEN_ENDED:
            self.values.setdefault(argument.key, []).append(value)
        else:
            self.values[self._due.pop(0).key] = value

    def _read_flag(self, word: str, following: list[str]) -> None:
        name, equals, text = word.partition("=")
        flag = self._find(name)
        self._given.add(flag.name)
        if flag.replaces in self.values:
            raise Misuse(f"{flag.name} takes the place of {flag.replaces.upper()}")
        self._due = [each for each in self._due if each.key != flag.replaces]
        is_bare = not equals and (not following or self._is_flag(following[0], wants_text=False))
        if flag.value is None:
            if equals:
                raise Misuse(f"{name} takes no value")
            value = flag.sets
        elif is_bare and flag.if_bare is not None:
            value = flag.if_bare
        elif equals or following:
            value = _read(name, flag.value, text if equals else following.pop(0), bool(equals))
        else:
            raise Misuse(f"{name} needs a value")
        if flag.repeats and flag.key in self.values:
            old = self.values[flag.key]
            value = old | value if isinstance(old, dict) else old + value
        self.values[flag.key] = value

    def _find(self, name: str) -> Flag:
        if name in self._flags:
            return self._flags[name]
        may_be_short = self._command.is_plain and name.startswith("--")
        longer = [each for each in self._flags if may_be_short and each.startswith(name)]
        if len(longer) > 1:
            raise Misuse(f"{name} could be {' or '.join(longer)}")
        if not longer:
            raise Misuse(f"unknown option {name!r}")
        return self._flags[longer[0]]


def _read(name: str, kind: Value, word: str, is_joined: bool) -> Any:
    try:
        return ((is_joined and kind.read_joined) or kind.read)(word)
    except ValueError as expected:
        raise Misuse(f"{name} must be {expected}, not {word!r}") from None
