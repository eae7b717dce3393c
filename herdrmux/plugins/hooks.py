"""What a Python plugin imports. These names are public, and stay.

A plugin is a module under the entry point group `herdrmux`, with functions marked by `hookimpl`.
They run on the server's one thread, so they must be quick.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass

import pluggy

hookimpl = pluggy.HookimplMarker("herdrmux")
_hookspec = pluggy.HookspecMarker("herdrmux")


@dataclass(frozen=True)
class PaneInfo:
    """A pane at one moment. With no agent in it, the last three are empty."""

    id: str  # such as %3
    herdr_id: str  # such as w1:p4
    window_name: str
    title: str
    agent_kind: str
    agent_name: str
    agent_state: str


# Gets its arguments and the target pane. What it returns is printed.
Command = Callable[[Sequence[str], PaneInfo | None], str | None]
Variable = Callable[[PaneInfo], str]


@_hookspec
def herdrmux_pane_created(pane: PaneInfo) -> None:
    """A pane has been made."""


@_hookspec
def herdrmux_pane_closed(pane: PaneInfo) -> None:
    """A pane has gone."""


@_hookspec
def herdrmux_agent_changed(pane: PaneInfo, previous: str) -> None:
    """An agent came, went, or has another state than `previous`."""


@_hookspec
def herdrmux_commands() -> Mapping[str, Command] | None:
    """Commands to add, by name. Asked once."""


@_hookspec
def herdrmux_veto(command: str, arguments: Sequence[str], pane: PaneInfo | None) -> str | None:
    """A reason refuses the command, which is given by its full name, or the API method."""


@_hookspec
def herdrmux_format_variables() -> Mapping[str, Variable] | None:
    """Format variables to add, by name. Asked once."""


@_hookspec
def herdrmux_status_segment(pane: PaneInfo) -> str | None:
    """Text to show before `status-right`, given the active pane."""
