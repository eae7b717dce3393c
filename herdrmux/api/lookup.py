"""From an id to what it names. tmux's ids (`$1`, `@1`, `%1`) count too."""

import re
from collections.abc import Sequence
from typing import TypeVar

from herdrmux.api.describe import terminal_id
from herdrmux.api.errors import not_found
from herdrmux.model.herdr import workspaces
from herdrmux.model.herdr.ids import spell
from herdrmux.model.operations.agents import pane_of_agent
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.window import Window
from herdrmux.model.world import World

T = TypeVar("T")


def _at(items: Sequence[T], position: str) -> T | None:
    return items[int(position) - 1] if 0 < int(position) <= len(items) else None


def _session(world: World, text: str) -> Session | None:
    sessions = list(world.sessions.values())
    if old := re.fullmatch("(?:w_)?([0-9]{1,9})", text):
        return _at(sessions, old[1])
    return next((each for each in sessions if text in (each.workspace.id, f"${each.id}")), None)


def _window(world: World, text: str) -> Window | None:
    if old := re.fullmatch("(.+):([0-9]{1,9})", text) or re.fullmatch("t_(.+)_([0-9]{1,9})", text):
        session = _session(world, old[1])
        return session and _at(workspaces.tabs_of(session), old[2])
    return next((w for w in world.windows.values() if text in (w.herdr_id, f"@{w.id}")), None)


def _pane(world: World, text: str, former: bool = True) -> Pane | None:
    if (old := re.fullmatch("(.+)-([0-9]{1,9})", text)) and (session := _session(world, old[1])):
        text = f"{session.workspace.id}:p{spell(int(old[2]))}"
    for pane in world.panes.values():
        if text in (pane.herdr_id, f"%{pane.id}") or (former and text in pane.former_herdr_ids):
            return pane
    return None


def find_workspace(world: World, text: str | None) -> Session:
    """With no id, the focused one; so too for tabs and panes."""
    if session := workspaces.focused_session(world) if text is None else _session(world, text):
        return session
    raise not_found("workspace", text)


def find_workspaces(world: World, text: str | None) -> list[Session]:
    """With no id, all."""
    return list(world.sessions.values()) if text is None else [find_workspace(world, text)]


def find_tab(world: World, text: str | None) -> Window:
    if window := workspaces.focused_window(world) if text is None else _window(world, text):
        return window
    raise not_found("tab", text)


def find_pane(world: World, text: str | None, code: str = "") -> Pane:
    if pane := workspaces.focused_pane(world) if text is None else _pane(world, text):
        return pane
    raise not_found("pane", text, code)


def pane_named(world: World, target: str) -> Pane | None:
    return pane_of_agent(world, target) or _pane(world, target)


def find_terminal(world: World, target: str) -> Pane:
    """By its terminal's id, its own, or its agent's name."""
    named = (pane for pane in world.panes.values() if terminal_id(world, pane) == target)
    return next(named, None) or pane_of_agent(world, target) or find_pane(world, target)


def find_agent(world: World, target: str) -> Pane:
    pane = pane_of_agent(world, target) or _pane(world, target, former=False)
    if pane is None or pane.agent is None:
        raise not_found("agent target", target, "agent_not_found")
    return pane
