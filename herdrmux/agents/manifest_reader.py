"""A manifest file's contents, checked and compiled. docs/agents.md describes the format."""

import re
from typing import Any

from herdrmux.agents.manifest import Gate, Manifest, Rule
from herdrmux.agents.regions import find_region
from herdrmux.agents.state import AgentState, Observation
from herdrmux.errors import UserError

MAX_RULES = 128
MAX_GATE_DEPTH = 8

_TEXTS, _GATES = "a list of texts", "a list of gates"
_MANIFEST_KEYS = {"id": str, "version": str, "processes": _TEXTS, "fallback": str, "rules": _GATES}
_GATE_KEYS = {
    **dict.fromkeys(("contains", "regex", "line_regex"), _TEXTS),
    **dict.fromkeys(("all", "any", "not"), _GATES),
}
_RULE_KEYS = {
    "id": str,
    "state": str,
    "priority": int,
    "region": str,
    "visible_idle": bool,
    "skip_state_update": bool,
    **_GATE_KEYS,
}
_TYPE_NAMES = {str: "text", int: "a whole number", bool: "true or false"}


def read_manifest(document: Any) -> Manifest:
    _check(document, _MANIFEST_KEYS, required=("id", "rules"))
    if not 1 <= len(document["rules"]) <= MAX_RULES:
        raise UserError(f"a manifest has 1 to {MAX_RULES} rules")
    rules = []
    for number, fields in enumerate(document["rules"], 1):
        try:
            rules.append(_rule(fields))
        except UserError as error:
            raise UserError(f"rule {fields.get('id', number)}: {error}") from None
    names = (document["id"], *document.get("processes", ()))
    return Manifest(
        document["id"],
        frozenset(name.strip().lower() for name in names),
        tuple(sorted(rules, key=lambda rule: -rule.priority)),
        _state(document.get("fallback", "idle")),
    )


def _rule(fields: dict[str, Any]) -> Rule:
    _check(fields, _RULE_KEYS, required=("id",))
    state = None if fields.get("skip_state_update") else _state(fields.get("state", "unknown"))
    return Rule(
        fields["id"],
        fields.get("priority", 0),
        find_region(fields.get("region", "whole_recent")),
        _gate({key: fields[key] for key in _GATE_KEYS if key in fields}, depth=0),
        Observation(state, certain=fields.get("visible_idle", False)),
    )


def _gate(fields: dict[str, Any], depth: int) -> Gate:
    _check(fields, _GATE_KEYS)
    if depth > MAX_GATE_DEPTH:
        raise UserError(f"gates are nested more than {MAX_GATE_DEPTH} deep")
    if not any(fields.values()):
        raise UserError("nothing to match")
    return Gate(
        tuple(text.lower() for text in fields.get("contains", ())),
        tuple(map(_pattern, fields.get("regex", ()))),
        tuple(map(_pattern, fields.get("line_regex", ()))),
        *(
            tuple(_gate(each, depth + 1) for each in fields.get(key, ()))
            for key in ("all", "any", "not")
        ),
    )


def _pattern(text: str) -> re.Pattern[str]:
    try:
        return re.compile(text)
    except re.error as error:
        raise UserError(f"bad pattern {text!r}: {error}") from None


def _state(name: str) -> AgentState:
    if name not in ("idle", "working", "blocked", "unknown"):
        raise UserError(f"unknown state: {name}")
    return AgentState(name)


def _check(fields: Any, known: dict[str, Any], required: tuple[str, ...] = ()) -> None:
    if not isinstance(fields, dict):
        raise UserError("expected a mapping")
    for key in required:
        if not fields.get(key):
            raise UserError(f"{key} is missing")
    for key, value in fields.items():
        if key not in known:
            raise UserError(f"unknown key: {key}")
        expected = known[key]
        if expected in _TYPE_NAMES:
            fits = type(value) is expected
        else:
            item = str if expected == _TEXTS else dict
            fits = isinstance(value, list) and all(isinstance(each, item) for each in value)
        if not fits:
            raise UserError(f"{key} must be {_TYPE_NAMES.get(expected, expected)}")
