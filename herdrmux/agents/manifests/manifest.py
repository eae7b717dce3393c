"""A manifest: how to know one agent, read its state, answer it and resume it.

Patterns stay text until they are used, so that agents that are not running cost nothing.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from herdrmux.agents.detection.regions import Lines, Region
from herdrmux.agents.hook import Hook
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.agents.state import AgentState

Words = tuple[str, ...]


@dataclass(frozen=True)
class Gate:
    """Holds when all of its parts do."""

    contains: Words = ()
    regex: Words = ()
    line_regex: Words = ()
    all_of: tuple[Gate, ...] = ()
    any_of: tuple[Gate, ...] = ()
    none_of: tuple[Gate, ...] = ()

    def holds(self, lines: Lines, text: str) -> bool:
        return (
            all(wanted.lower() in text.lower() for wanted in self.contains)
            and all(rust_regex(pattern).search(text) for pattern in self.regex)
            and all(any(map(rust_regex(pattern).search, lines)) for pattern in self.line_regex)
            and all(gate.holds(lines, text) for gate in self.all_of)
            and (not self.any_of or any(gate.holds(lines, text) for gate in self.any_of))
            and not any(gate.holds(lines, text) for gate in self.none_of)
        )

    def with_nested(self) -> Iterator[Gate]:
        yield self
        for gate in (*self.all_of, *self.any_of, *self.none_of):
            yield from gate.with_nested()


@dataclass(frozen=True)
class Answering:
    """Keys are named as for `send-keys`."""

    question: Region
    approve: Words = ()  # if none: the first option that says yes
    deny: Words = ("Escape",)
    choose: Words = ()  # `{n}` is the option's number; if none: arrows and Enter
    interrupt: Words = ("Escape",)
    buttons: Words = ()  # options on one line, of which only colour shows the selected one
    field: str = ""  # a pattern for the question once its text field has been opened
    confirm_deny: str = ""  # a pattern for a dialog that follows a refusal, and takes Enter


@dataclass(frozen=True)
class PromptBox:
    region: Region | None = None
    marker: str = ""  # a pattern for what starts its lines
    placeholder: str = ""  # a pattern for what it shows when empty
    status: str = ""  # a pattern for a status line above it, which may have been wrapped
    suggests: bool = False  # when empty, it may show any faint text after the cursor
    needs_focus: bool = False  # Enter counts only after a focus-in
    quit: str = ""  # the command that ends the agent


@dataclass(frozen=True)
class Resuming:
    conversation: Words = ()  # `{id}` is the conversation's id
    special_ids: tuple[tuple[str, Words], ...] = ()  # a pattern, and a line using its named groups
    latest: Words = ()
    keep_switches: Words = ()
    keep_options: Words = ()  # each takes one value
    keep_lists: Words = ()  # each takes the words up to the next flag
    keep_operands: bool = False  # a word that belongs to no flag is no prompt
    fork: Words = ()  # `{path}` is the transcript's
    conversation_options: Words = ()  # beside those in the lines above
    drop_switches: Words = ()
    drop_options: Words = ()
    unrepeatable: Words = ()
    variables: Words = ()  # globs
    continues_after_limit: bool = False
    loading: str = ""  # a pattern for a line that shows until the conversation has been opened


@dataclass(frozen=True)
class Reporting:
    """What the agent's own hook is trusted with."""

    source: str = ""
    decides_state: bool = False
    replaces_on: Words = ()  # the start sources at which a new conversation replaces the old
    uses_path: bool = False
    fails_on: Words = ()  # the kinds of OSC 7501's `blocked` that it reports after a failed turn


@dataclass(frozen=True)
class Transcripts:
    """Of several paths, the first counts whose variable the agent has."""

    reader: str
    folder: Words
    files: Words  # globs in the folder
    process: str = ""  # the file that ties `{pid}` to a conversation
    process_key: str = "sessionId"  # where that file has the id, unless its name has `{id}`


@dataclass(frozen=True, eq=False)
class Rule:
    id: str
    state: AgentState
    priority: int
    region: Region
    gate: Gate
    answering: Answering
    visible: bool = False
    background: bool = False
    keeps_state: bool = False


@dataclass(frozen=True, eq=False)
class Manifest:
    id: str
    version: str
    aliases: Words
    command: str
    processes: Words  # `*` ends a prefix
    packages: Words
    unless_arguments: Words
    rules: tuple[Rule, ...]  # in the file's order
    fallback: AgentState
    answering: Answering
    prompt: PromptBox
    resuming: Resuming
    reporting: Reporting
    hook: Hook | None
    transcripts: Transcripts | None
    retrying: str  # a pattern for the line that says why it retries
    wants_options: Mapping[str, list[str]]  # the values that will do, the best first
    document: Mapping[str, object]  # what an override inherits from

    @cached_property
    def ranked_rules(self) -> list[Rule]:
        return sorted(self.rules, key=lambda rule: -rule.priority)
