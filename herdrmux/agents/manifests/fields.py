"""Checking the keys and values of a manifest's mappings."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from herdrmux.agents.state import AgentState
from herdrmux.errors import UserError

Fields = Mapping[str, Any]

TEXT, NUMBER, FLAG, TABLE = "text", "a whole number", "true or false", "a mapping"
TEXTS, TABLES, REGION = "a list of texts", "a list of mappings", "a name or a list of names"
_TYPES = {TEXT: str, NUMBER: int, FLAG: bool, TABLE: dict}


@contextmanager
def inside(place: str) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(f"{place}: {error}") from None


def read_state_name(name: str) -> AgentState:
    if name not in ("idle", "working", "blocked", "unknown"):
        raise UserError(f"the state is idle, working, blocked or unknown, not {name}")
    return AgentState(name)


def check_fields(fields: Any, known: Mapping[str, str], required: tuple[str, ...] = ()) -> None:
    if not isinstance(fields, dict):
        raise UserError("expected a mapping of keys to values")
    for key, value in fields.items():
        if key not in known:
            raise UserError(f"unknown key: {key}")
        if not _fits(value, known[key]):
            hint = " (put it in quotes)" if known[key] == TEXT and value is not None else ""
            raise UserError(f"{key} must be {known[key]}{hint}")
    for key in required:
        if not fields.get(key) or not str(fields[key]).strip():
            raise UserError(f"{key} is missing")


def _fits(value: object, expected: str) -> bool:
    if expected in _TYPES:
        return type(value) is _TYPES[expected]
    if expected == REGION and isinstance(value, str):
        return True
    item = dict if expected == TABLES else str
    return isinstance(value, list) and all(isinstance(each, item) for each in value)
