"""Refuses to close the pane of an agent at work, and counts each pane's finished turns."""

from collections import Counter
from collections.abc import Sequence

from herdrmux.plugins.hooks import Command, PaneInfo, Variable, hookimpl

turns: Counter[str] = Counter()
unguarded: set[str] = set()


@hookimpl
def herdrmux_veto(command: str, pane: PaneInfo | None) -> str | None:
    is_guarded = pane and pane.agent_state == "working" and pane.id not in unguarded
    if is_guarded and command in ("kill-pane", "pane.close"):
        return "its agent is at work; run `unguard` first"
    return None


def unguard(arguments: Sequence[str], pane: PaneInfo | None) -> None:
    """Let a pane be closed while its agent works."""
    if pane is not None:
        unguarded.add(pane.id)


@hookimpl
def herdrmux_commands() -> dict[str, Command]:
    return {"unguard": unguard}


@hookimpl
def herdrmux_agent_changed(pane: PaneInfo, previous: str) -> None:
    turns[pane.id] += previous == "working" and pane.agent_state in ("idle", "done")


@hookimpl
def herdrmux_pane_closed(pane: PaneInfo) -> None:
    del turns[pane.id]
    unguarded.discard(pane.id)


@hookimpl
def herdrmux_format_variables() -> dict[str, Variable]:
    return {"agent_turns": lambda pane: str(turns[pane.id])}


@hookimpl
def herdrmux_status_segment(pane: PaneInfo) -> str | None:
    return f"turns: {turns[pane.id]}" if turns[pane.id] else None
