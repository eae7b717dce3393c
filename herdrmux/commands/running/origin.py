"""Where a list of commands came from."""

from __future__ import annotations

from dataclasses import dataclass, field, replace
from typing import TYPE_CHECKING

from herdrmux.model.client import Client
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import Value
from herdrmux.terminal.input.keys import Key

if TYPE_CHECKING:
    from herdrmux.commands.running.output import Output


@dataclass
class Origin:
    """Shared by the commands of one list: one that makes a pane makes it `current` for the rest."""

    client: Client | None
    output: Output
    current: Target | None = None
    key: Key | None = None
    mouse: MouseEvent | None = None
    formats: dict[str, Value] = field(default_factory=dict)
    depth: int = 0

    def nested(self) -> Origin:
        return replace(self, formats=dict(self.formats))
