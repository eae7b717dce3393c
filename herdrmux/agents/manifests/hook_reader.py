"""A manifest's `hook` section, checked."""

import re
from typing import Required, TypedDict

from herdrmux.agents.hook import Hook, HookEvent
from herdrmux.agents.manifests.fields import Fields, Table, inside, read_state_name
from herdrmux.checking import check_written, fields_of
from herdrmux.errors import UserError

MAX_ENTRY_VALUES = 256


class _MeaningKeys(TypedDict, total=False):
    id: list[str]
    path: str
    start: str


class _EventKeys(_MeaningKeys, total=False):
    event: Required[str]
    when: Table
    state: str


class _PlainKeys(TypedDict, total=False):
    """Those that `Hook` takes as they are."""

    prints: str
    directory: str
    prompt: str
    note: str
    makes_folder: bool


class _HookKeys(_MeaningKeys, _PlainKeys, total=False):
    folder: Required[list[str]]
    events: Required[list[Table]]
    settings: str
    under: list[str]
    unless: list[str]
    overridden_by: list[str]
    entry: Table
    defaults: Table
    files: dict[str, str]


# Claude Code's, which most agents have copied.
_USUAL_ENTRY = {"hooks": [{"type": "command", "command": "{command}", "timeout": 10}]}


@inside("hook")
def read_hook(fields: Fields) -> Hook:
    check_written(fields, _HookKeys)
    settings, files = fields.get("settings", ""), fields.get("files", {})
    entry, defaults = fields.get("entry", _USUAL_ENTRY), fields.get("defaults", {})
    if not all(re.match(r"~/|\$\w+(/|\Z)", folder) for folder in fields["folder"]):
        raise UserError("a folder starts with ~/ or with a $VARIABLE")
    if not settings and not files:
        raise UserError("it needs settings or files")
    if settings and not settings.endswith((".json", ".toml", ".yaml")):
        raise UserError("settings must name a .json, .toml or .yaml file")
    for name in (*files, *filter(None, [settings]), *fields.get("overridden_by", ())):
        if not re.fullmatch(r"(\w[\w.-]*/)*\w[\w.-]*", name):
            raise UserError(f"{name} must be a plain path below the folder")
    if not any("{command}" in text for text in _texts_in(entry)):
        raise UserError("entry needs {command}")
    _texts_in(defaults)
    return Hook(
        folders=tuple(fields["folder"]),
        events=tuple(_event(event, fields) for event in fields["events"]),
        settings=settings,
        under=tuple(fields.get("under", ["hooks"])),
        entry=entry,
        defaults=defaults,
        files=files,
        overridden_by=tuple(fields.get("overridden_by", ())),
        unless=tuple(fields.get("unless", ())),
        **{key: fields[key] for key in fields_of(_PlainKeys) if key in fields},
    )


def _event(fields: Fields, hook: Fields) -> HookEvent:
    check_written(fields, _EventKeys)
    if not re.fullmatch(r"\w[\w.-]*", fields["event"]):
        raise UserError(f"an event's name may hold only letters, digits and _.-: {fields['event']}")
    fields = {**hook, **fields}
    return HookEvent(
        name=fields["event"],
        when=fields.get("when", {}),
        state=read_state_name(fields["state"]) if "state" in fields else None,
        ids=tuple(fields.get("id", ["{session_id}"])),
        path=fields.get("path", ""),
        start=fields.get("start", "{source}"),
    )


def _texts_in(table: Fields) -> list[str]:
    """Raises UserError unless it is small, and fit to be written as JSON."""
    values: list[object] = [table]
    for value in values:
        if len(values) > MAX_ENTRY_VALUES:
            raise UserError(f"more than {MAX_ENTRY_VALUES} values in entry or defaults")
        if isinstance(value, dict) and all(isinstance(key, str) for key in value):
            values += value.values()
        elif isinstance(value, list):
            values += value
        elif not isinstance(value, str | int):
            raise UserError(f"{value} must be text or a whole number (put it in quotes)")
    return [value for value in values if isinstance(value, str)]
