"""The sessions, windows and panes of a server, without their programs.

This is the snapshot format that docs/contributing/formats.md describes. A field may be added with a
default; any other change needs a new version and a migration.
"""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Any

from herdrmux.agents.resuming.saved import SavedAgent
from herdrmux.model.herdr.ids import Workspace
from herdrmux.model.layout.tree import Axis, Cell
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.window import Window
from herdrmux.model.world import World
from herdrmux.stored import stored

VERSION = 1


@stored("size pane axis children")
@dataclass
class CellOutline:
    size: tuple[int, int]
    pane: int = -1
    axis: Axis | None = None
    children: list[CellOutline] = field(default_factory=list)


@stored("id directory herdr_id label program agent history history_blocks title options held")
@dataclass
class PaneOutline:
    id: int
    directory: str
    herdr_id: str = ""
    label: str | None = None
    program: tuple[str, ...] = ()  # only if it is listed in @restore-programs
    agent: SavedAgent | None = None
    history: str = ""  # lines with SGR codes; only with @restore-history on
    history_blocks: tuple[str, ...] = ()  # the files that hold the lines before those
    title: str = ""
    options: dict[str, Any] = field(default_factory=dict)
    held: list[str] = field(default_factory=list)  # the ids of prompts that were yet to be sent


@stored("id name size layout panes recent_panes zoomed keeps_name herdr_id label options")
@dataclass
class WindowOutline:
    id: int
    name: str
    size: tuple[int, int]
    layout: CellOutline
    panes: list[PaneOutline]
    recent_panes: list[int]  # the active one first
    zoomed: bool = False
    keeps_name: bool = False
    herdr_id: str = ""
    label: str | None = None
    options: dict[str, Any] = field(default_factory=dict)


@stored("id name directory windows recent_indexes workspace group activity options")
@dataclass
class SessionOutline:
    id: int
    name: str
    directory: str
    windows: dict[int, int]  # ids by index
    recent_indexes: list[int]  # the current one first
    workspace: Workspace
    group: str | None = None
    activity: float = 0
    options: dict[str, Any] = field(default_factory=dict)


@stored("version sessions windows counters marked")
@dataclass
class Outline:
    version: int
    sessions: list[SessionOutline]
    windows: list[WindowOutline]
    counters: dict[str, int]
    marked: tuple[int, int, int] | None = None  # a session, a window's index in it, and a pane

    @property
    def panes(self) -> list[PaneOutline]:
        return [pane for window in self.windows for pane in window.panes]


def outline_of(world: World) -> Outline:
    """A session that a command is still making is left out."""
    sessions = [_session(session) for session in world.sessions.values() if session.links]
    windows = [_window(window) for window in world.windows.values() if window.links]
    counters = {name: world.counters[name] for name in ("session", "workspace", "window", "pane")}
    return Outline(VERSION, sessions, windows, counters)


def _session(session: Session) -> SessionOutline:
    return SessionOutline(
        session.id,
        session.name,
        session.directory,
        {index: link.window.id for index, link in session.links.items()},
        [link.index for link in (session.current, *session.last_links) if link.exists],
        session.workspace,
        session.group.name if session.group else None,
        session.activity,
    )


def _window(window: Window) -> WindowOutline:
    return WindowOutline(
        window.id,
        window.name,
        (window.width, window.height),
        cell_outline(window.layout.root),
        list(map(_pane, window.panes)),
        [pane.id for pane in (window.active, *window.last_panes)],
        window.zoomed,
        window.options.own.get("automatic-rename") is False,
        window.herdr_id,
        window.label,
    )


def cell_outline(cell: Cell) -> CellOutline:
    width, height = cell.size
    return CellOutline(
        (width, height), cell.pane_id, cell.axis, list(map(cell_outline, cell.children))
    )


def _pane(pane: Pane) -> PaneOutline:
    return PaneOutline(pane.id, pane.launch.directory, pane.herdr_id, pane.label)
