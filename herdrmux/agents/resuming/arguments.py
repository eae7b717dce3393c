"""Which of an agent's arguments are given again: all but its prompt and choice of conversation."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise, takewhile

from herdrmux.agents.manifests.manifest import Resuming, Words


@dataclass
class SortedArguments:
    groups: list[Words] = field(default_factory=list)  # that are kept: each a flag and its values
    conversation: str = ""  # that they name
    forks: bool = False  # they ask for a copy of it
    has_dropped: bool = False
    doubt: str = ""  # why those that are kept may not do the same again

    @property
    def kept(self) -> Words:
        return tuple(word for group in self.groups for word in group)


def read_arguments(
    resuming: Resuming, words: Sequence[str], was_prompted: bool = False
) -> SortedArguments:
    """`was_prompted` says that a first prompt is known to be among them."""
    return _Reader(resuming).read(list(words), was_prompted)


def _is_flag(word: str) -> bool:
    """A prompt may start with a dash too, but then a space comes before any `=`."""
    return word.startswith("-") and len(word) > 1 and len(word.partition("=")[0].split()) == 1


def _is_slot(word: str) -> bool:
    return "{id}" in word or "{path}" in word


class _Reader:
    """The manifest's own lines show which flags and verbs choose a conversation."""

    def __init__(self, resuming: Resuming) -> None:
        self._resuming, self._found = resuming, SortedArguments()
        self._naming = set(resuming.conversation_options)
        self._dropped = {*resuming.drop_switches, *resuming.drop_options, *self._naming}
        self._verbs: set[str] = set()
        self._forking = set(resuming.fork) - set(resuming.conversation)
        for line in (resuming.conversation, resuming.latest, resuming.fork):
            for word, following in pairwise((*line[1:], "")):
                name = word.partition("=")[0]
                if _is_flag(word):
                    self._dropped.add(name)
                if _is_slot(following) or (_is_flag(word) and _is_slot(word)):
                    self._naming.add(name)
            self._verbs |= set(takewhile(lambda w: not (_is_flag(w) or _is_slot(w)), line[1:]))
        self._unknown: list[Words] = []  # flags of which it is not known how many words they take
        self._operands: list[str] = []

    def read(self, words: list[str], was_prompted: bool) -> SortedArguments:
        while words:
            word = words.pop(0)
            if word == "--":
                self._operands += words
                break
            if _is_flag(word):
                self._flag(word, words)
            else:
                self._operands.append(word)
        if not self._take_operands():
            for flag, *values in self._unknown:
                if was_prompted or len(" ".join(values).split()) > 1:
                    self._found.doubt = f"what follows {flag} may be its value, or the first prompt"
        return self._found

    def _flag(self, word: str, rest: list[str]) -> None:
        resuming, found = self._resuming, self._found
        name, is_joined, joined = word.partition("=")
        count = 0 if is_joined and name not in resuming.keep_lists else self._count(name, rest)
        values, rest[:] = rest[:count], rest[count:]
        if name in resuming.unrepeatable:
            found.doubt = f"{name} would not do the same again"
        if name in self._dropped:
            found.has_dropped, found.forks = True, found.forks or name in self._forking
            if name in self._naming:
                self._name("".join(values) or joined)
            return
        found.groups.append((word, *values))
        if not self._is_known(name):
            self._unknown += [(word, *values)] if values else []
            if self._may_hide_dropped(name):
                found.doubt = f"{name[:2]}… may choose a conversation, or give a prompt"

    def _count(self, name: str, rest: list[str]) -> int:
        """How many of the following words are the flag's."""
        resuming = self._resuming
        plain = len(list(takewhile(lambda word: not _is_flag(word), rest)))
        if name in resuming.keep_options:
            return min(len(rest), 1)
        if name in resuming.drop_options or name in self._naming:
            return min(plain, 1)
        if name in resuming.keep_switches or name in self._dropped:
            return int(rest[:1] in (["true"], ["false"]))
        if name[:2] in resuming.keep_options or (rest and rest[0] in self._verbs):
            return plain if name in resuming.keep_lists else 0
        return plain

    def _is_known(self, name: str) -> bool:
        resuming = self._resuming
        return name in (*resuming.keep_switches, *resuming.keep_options, *resuming.keep_lists)

    def _may_hide_dropped(self, name: str) -> bool:
        """Short flags may be written as one word, and with their value."""
        if name.startswith("--") or name[:2] in self._resuming.keep_options:
            return False
        return any(f"-{letter}" in self._dropped for letter in name[1:])

    def _name(self, conversation: str) -> None:
        """A position in a list is no name: it changes."""
        if conversation not in self._resuming.latest and not conversation.isdigit():
            self._found.conversation = conversation

    def _take_operands(self) -> bool:
        """Whether the prompt is among them."""
        operands, found = self._operands, self._found
        verbs = list(takewhile(self._verbs.__contains__, operands))
        del operands[: len(verbs)]
        if verbs and verbs[-1] in self._naming:
            found.forks = verbs[-1] in self._forking
            if operands and not found.has_dropped:  # as by a flag that asks for the latest
                self._name(operands.pop(0))
            found.has_dropped = True
        if self._resuming.keep_operands:
            found.groups[:0] = [(operand,) for operand in operands]
            self._unknown.clear()
            return False
        found.has_dropped |= bool(operands)
        return bool(operands)
