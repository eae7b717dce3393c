"""An agent's hook: where it is installed, and what its calls mean."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from herdrmux.agents.state import AgentState

_FIELD = re.compile(r"\{(\$?\w+)\}")


@dataclass(frozen=True)
class HookEvent:
    """In the templates, `{name}` is a field of the hook's input and `{$NAME}` a variable."""

    name: str
    when: Mapping[str, object]
    state: AgentState | None
    ids: tuple[str, ...]  # the first that can be filled counts
    path: str
    start: str


@dataclass(frozen=True)
class Hook:
    folders: tuple[str, ...]  # the first whose variable is set counts
    events: tuple[HookEvent, ...]
    settings: str  # the file that lists hooks or plugins, if the agent needs one
    under: tuple[str, ...]
    entry: Any  # `{command}` and `{event}` are filled in
    defaults: Mapping[str, object]  # what a new settings file starts with
    files: Mapping[str, str]  # a plugin's; `{script}` is the script's path as a string literal
    overridden_by: tuple[str, ...] = ()  # files of events alone; the first that exists is used
    unless: tuple[str, ...] = ()  # fields that only a subagent's call has
    prints: str = ""
    makes_folder: bool = False
    # Set if one daemon runs the hooks of every instance: only these tell whose call it is.
    directory: str = ""
    prompt: str = ""
    note: str = ""

    def event_for(self, name: str, fields: Mapping[str, object]) -> HookEvent | None:
        if any(fields.get(key) for key in self.unless):
            return None
        named = (event for event in self.events if event.name == name)
        return next(
            (e for e in named if all(fields.get(key) == want for key, want in e.when.items())), None
        )


def filled(template: str, fields: Mapping[str, object]) -> str:
    """Empty unless every field that it names is there, and is text."""
    values = (fields.get(name) for name in _FIELD.findall(template))
    if not all(isinstance(value, str) and value for value in values):
        return ""
    return _FIELD.sub(lambda field: str(fields[field[1]]), template)


def echoes_prompt(lines: list[str], marker: re.Pattern[str], prompt: str) -> bool:
    """Whether the screen shows the prompt after a marker, however it is wrapped."""
    wanted = "".join(prompt.split())
    return bool(wanted) and any(
        "".join("".join([line[found.end() :], *lines[at + 1 :]]).split()).startswith(wanted)
        for at, line in enumerate(lines)
        if (found := marker.match(line))
    )
