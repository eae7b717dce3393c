"""A manifest file's contents, checked. docs/reference/manifests.md describes the format."""

import re
from dataclasses import replace
from typing import Any

from herdrmux.agents.detection.regions import Region
from herdrmux.agents.manifests import keys
from herdrmux.agents.manifests.fields import Fields, inside, read_state_name
from herdrmux.agents.manifests.hook_reader import read_hook
from herdrmux.agents.manifests.manifest import (
    Answering,
    Gate,
    Manifest,
    PromptBox,
    Reporting,
    Resuming,
    Rule,
    Transcripts,
)
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.agents.transcripts.readers import READERS
from herdrmux.checking import check_written, fields_of
from herdrmux.errors import UserError
from herdrmux.language.key_names import parse_key

ENGINE_VERSION = 3
MAX_RULES = 128
MAX_GATE_DEPTH = 8
MAX_GATES = 512
MAX_MATCHERS = 1024
MAX_GATE_MATCHERS = 32
MAX_MATCHER_LENGTH = 512

_MATCHERS, _NESTED = ("contains", "regex", "line_regex"), ("all", "any", "not")
_VISIBLE = {"idle": "visible_idle", "blocked": "visible_blocker", "working": "visible_working"}
_KEY_LISTS = ("approve", "deny", "choose", "interrupt")
_DEFAULT_ANSWERING = Answering(Region(["bottom_non_empty_lines(16)"]))


def declared_names(document: Any) -> list[str]:
    """The id, then the aliases."""
    check_written(document, keys.ManifestKeys)
    return [name.strip().lower() for name in (document["id"], *document.get("aliases", ()))]


def read_manifest(document: Any, base: Manifest | None = None) -> Manifest:
    """An override takes the top-level keys that it lacks, and its names, from `base`."""
    kind, *aliases = declared_names(document)
    if base is not None:
        kind, aliases = base.id, list(base.aliases)
        processes = [*base.processes, *document.get("processes", ())]
        document = {**base.document, "version": "", **document, "processes": processes}
    elif not re.fullmatch(r"[a-z0-9][a-z0-9_.+-]{0,63}(?<!\.)", kind):
        raise UserError(f"the id may hold only letters, digits and _.+-, and no final dot: {kind}")
    if not re.fullmatch(r"([0-9]{1,18}(\.[0-9]{1,18})*)?", version := document.get("version", "")):
        raise UserError(f"the version is whole numbers joined by dots, not {version}")
    if (engine := document.get("min_engine_version", ENGINE_VERSION)) > ENGINE_VERSION:
        raise UserError(f"it needs engine version {engine}, and this is {ENGINE_VERSION}")
    with inside("answer"):
        answering = _answering(document.get("answer", {}), _DEFAULT_ANSWERING)
    if not all((wanted := document.get("wants_options", {})).values()):
        raise UserError("wants_options needs a value for each option")
    reports = "reports" in document or "hook" in document
    names = (kind, *aliases, *document.get("processes", ()))
    return Manifest(
        id=kind,
        version=version,
        aliases=tuple(aliases),
        command=document.get("command", kind),
        processes=tuple(dict.fromkeys(name.strip().lower() for name in names)),
        packages=tuple(document.get("packages", ())),
        unless_arguments=tuple(document.get("unless_arguments", ())),
        rules=_rules(document["rules"], answering, engine) if "rules" in document else (),
        fallback=read_state_name(document.get("fallback", "idle")),
        answering=answering,
        prompt=_prompt(document.get("prompt", {})),
        resuming=_resuming(document.get("resume", {})),
        reporting=_reporting(document.get("reports", {}), kind) if reports else Reporting(),
        hook=read_hook(document["hook"]) if "hook" in document else None,
        transcripts=_transcripts(document["transcript"]) if "transcript" in document else None,
        retrying=document.get("retrying", ""),
        wants_options=wanted,
        document=document,
    )


def check_patterns(manifest: Manifest) -> None:
    """Compile every pattern now, not when it is first used."""
    prompt = manifest.prompt
    places = {
        "answer": [
            *manifest.answering.question.patterns,
            manifest.answering.field,
            manifest.answering.confirm_deny,
        ],
        "prompt": [
            prompt.marker,
            prompt.placeholder,
            prompt.status,
            *(prompt.region.patterns if prompt.region else ()),
        ],
        "retrying": [manifest.retrying],
        "resume": [manifest.resuming.loading, *dict(manifest.resuming.special_ids)],
    }
    rules = ((f"rule {rule.id}", _patterns_of(rule)) for rule in manifest.rules)
    for place, patterns in (*places.items(), *rules):
        with inside(place):
            for pattern in patterns:
                rust_regex(pattern)


def _patterns_of(rule: Rule) -> list[str]:
    in_gates = (each for gate in rule.gate.with_nested() for each in gate.regex + gate.line_regex)
    return [
        *in_gates,
        *rule.region.patterns,
        *rule.answering.question.patterns,
        rule.answering.field,
        rule.answering.confirm_deny,
    ]


def _rules(tables: list[Fields], answering: Answering, engine: int) -> tuple[Rule, ...]:
    if not 1 <= len(tables) <= MAX_RULES:
        raise UserError(f"a manifest has 1 to {MAX_RULES} rules")
    rules, reader = [], _GateReader()
    for number, fields in enumerate(tables, 1):
        name = fields.get("id")
        with inside(f"rule {name if isinstance(name, str) and name.strip() else number}"):
            rules.append(_rule(fields, answering, reader))
            if engine < 3 and "top_non_empty_lines" in rules[-1].region.name:
                raise UserError("top_non_empty_lines needs min_engine_version 3")
    return tuple(rules)


def _rule(fields: Fields, answering: Answering, gates: "_GateReader") -> Rule:
    check_written(fields, keys.RuleKeys)
    state, priority = read_state_name(fields.get("state", "unknown")), fields.get("priority", 0)
    keeps_state = fields.get("skip_state_update", False)
    if keeps_state and (state != "unknown" or any(map(fields.get, _VISIBLE.values()))):
        raise UserError("skip_state_update goes with no state but unknown, and no visible_ key")
    if not -(2**31) <= priority < 2**31:
        raise UserError("the priority is out of range")
    return Rule(
        id=fields["id"],
        state=state,
        priority=priority,
        region=_region(fields.get("region", "whole_recent")),
        gate=gates.read({key: fields[key] for key in fields_of(keys.GateKeys) if key in fields}),
        answering=_answering(fields["answer"], answering) if "answer" in fields else answering,
        visible=fields.get(_VISIBLE.get(state, ""), False),
        background=fields.get("background", False),
        keeps_state=keeps_state,
    )


class _GateReader:
    """Counts as it goes: YAML's aliases can make a small file stand for millions of gates."""

    def __init__(self) -> None:
        self._gates = self._matchers = 0

    def read(self, fields: Fields, depth: int = 0, negated: bool = False) -> Gate:
        check_written(fields, keys.GateKeys)
        matchers = [text for key in _MATCHERS for text in fields.get(key, ())]
        self._gates, self._matchers = self._gates + 1, self._matchers + len(matchers)
        for count, most, what in (
            (depth, MAX_GATE_DEPTH, "levels of gates"),
            (self._gates, MAX_GATES, "gates in the manifest"),
            (self._matchers, MAX_MATCHERS, "matchers in the manifest"),
            (len(matchers), MAX_GATE_MATCHERS, "matchers in one gate"),
            (max(map(len, matchers), default=0), MAX_MATCHER_LENGTH, "characters in one matcher"),
        ):
            if count > most:
                raise UserError(f"more than {most} {what}")
        if not any(value for key, value in fields.items() if negated or key != "not"):
            raise UserError("a gate needs contains, regex, line_regex, all or any")
        contains, regex, line_regex = (tuple(fields.get(key, ())) for key in _MATCHERS)
        all_of, any_of, none_of = (
            tuple(self.read(each, depth + 1, key == "not") for each in fields.get(key, ()))
            for key in _NESTED
        )
        return Gate(contains, regex, line_regex, all_of, any_of, none_of)


def _answering(fields: Fields, inherited: Answering) -> Answering:
    check_written(fields, keys.AnswerKeys)
    changes: dict[str, Any] = {key: tuple(fields[key]) for key in _KEY_LISTS if key in fields}
    for name in (name for names in changes.values() for name in names):
        if name != "{n}" and parse_key(name) is None:
            raise UserError(f"unknown key name: {name}")
    if "question" in fields:
        changes["question"] = _region(fields["question"])
    changes |= {key: fields[key] for key in ("field", "confirm_deny") if key in fields}
    return replace(inherited, **changes, buttons=tuple(fields.get("buttons", inherited.buttons)))


@inside("prompt")
def _prompt(fields: Fields) -> PromptBox:
    check_written(fields, keys.PromptKeys)
    region = _region(fields["region"]) if "region" in fields else None
    return replace(PromptBox(**fields), region=region)


@inside("resume")
def _resuming(fields: Fields) -> Resuming:
    check_written(fields, keys.ResumeKeys)
    if "conversation" in fields and not any("{id}" in word for word in fields["conversation"]):
        raise UserError("conversation needs {id}")
    if "fork" in fields and not re.search("{(id|path)}", " ".join(fields["fork"])):
        raise UserError("fork needs {id} or {path}")
    given: dict[str, Any] = {k: tuple(v) if isinstance(v, list) else v for k, v in fields.items()}
    special = tuple((each["id"], tuple(each["run"])) for each in fields.get("special_ids", ()))
    given["special_ids"] = special
    return Resuming(**given)


@inside("reports")
def _reporting(fields: Fields, kind: str) -> Reporting:
    check_written(fields, keys.ReportKeys)
    return Reporting(
        fields.get("source", f"herdr:{kind}"),
        fields.get("decides_state", False),
        tuple(fields.get("replaces_on", ("clear", "new", "resume"))),
        fields.get("uses_path", False),
        tuple(fields.get("fails_on", ())),
    )


@inside("transcript")
def _transcripts(fields: Fields) -> Transcripts:
    check_written(fields, keys.TranscriptKeys)
    if fields["reader"] not in READERS:
        raise UserError(f"the reader is one of {', '.join(READERS)}, not {fields['reader']}")
    if not all(fields[key] and all(fields[key]) for key in ("folder", "files")):
        raise UserError("folder and files each need a path")
    if "{pid}" not in fields.get("process", "{pid}"):
        raise UserError("process needs {pid}")
    paths: dict[str, Any] = {key: tuple(fields[key]) for key in ("folder", "files")}
    return Transcripts(**{**fields, **paths})


def _region(names: str | list[str]) -> Region:
    return Region([names] if isinstance(names, str) else names)
