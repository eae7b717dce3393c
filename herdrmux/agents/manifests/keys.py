"""The keys that a manifest's sections may have. docs/reference/manifests.md explains each."""

from typing import Required, TypedDict

from herdrmux.agents.manifests.fields import Table

RegionNames = str | list[str]


class ManifestKeys(TypedDict, total=False):
    id: Required[str]
    version: str
    updated_at: str
    min_engine_version: int
    command: str
    aliases: list[str]
    processes: list[str]
    packages: list[str]
    unless_arguments: list[str]
    rules: list[Table]
    fallback: str
    answer: Table
    prompt: Table
    resume: Table
    reports: Table
    hook: Table
    transcript: Table
    retrying: str
    wants_options: dict[str, list[str]]


_NegationKeys = TypedDict("_NegationKeys", {"not": list[Table]}, total=False)


class GateKeys(_NegationKeys, total=False):
    contains: list[str]
    regex: list[str]
    line_regex: list[str]
    all: list[Table]
    any: list[Table]


class RuleKeys(GateKeys, total=False):
    id: Required[str]
    state: str
    priority: int
    region: RegionNames
    answer: Table
    visible_idle: bool
    visible_blocker: bool
    visible_working: bool
    skip_state_update: bool
    background: bool


class AnswerKeys(TypedDict, total=False):
    question: RegionNames
    approve: list[str]
    deny: list[str]
    choose: list[str]
    interrupt: list[str]
    buttons: list[str]
    field: str
    confirm_deny: str


class PromptKeys(TypedDict, total=False):
    region: RegionNames
    marker: str
    placeholder: str
    status: str
    suggests: bool
    needs_focus: bool
    quit: str


class SpecialIdKeys(TypedDict):
    id: str
    run: list[str]


class ResumeKeys(TypedDict, total=False):
    conversation: list[str]
    special_ids: list[SpecialIdKeys]
    latest: list[str]
    keep_switches: list[str]
    keep_options: list[str]
    keep_lists: list[str]
    keep_operands: bool
    fork: list[str]
    conversation_options: list[str]
    drop_switches: list[str]
    drop_options: list[str]
    unrepeatable: list[str]
    variables: list[str]
    continues_after_limit: bool
    loading: str


class ReportKeys(TypedDict, total=False):
    source: str
    decides_state: bool
    replaces_on: list[str]
    uses_path: bool
    fails_on: list[str]


class TranscriptKeys(TypedDict, total=False):
    reader: Required[str]
    folder: Required[list[str]]
    files: Required[list[str]]
    process: str
    process_key: str
