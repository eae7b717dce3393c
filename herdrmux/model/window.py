"""A window, and its place in a session."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import TYPE_CHECKING, final

from herdrmux.model.layout.tree import Layout
from herdrmux.model.options.store import Options
from herdrmux.model.pane import Pane
from herdrmux.stored import stored

if TYPE_CHECKING:
    from herdrmux.model.client import Client
    from herdrmux.model.session import Session


@final
@stored(
    "id width height activity name zoomed manual_size preset previous_layout closed herdr_id label",
    transient="options layout active panes last_panes links latest_client",
)
@dataclass(eq=False)
class Window:
    id: int
    options: Options
    width: int
    height: int
    layout: Layout  # of all the panes, even while one is zoomed
    activity: float
    name: str = ""
    active: Pane = field(init=False)
    panes: list[Pane] = field(default_factory=list)
    last_panes: list[Pane] = field(default_factory=list)  # most recent first
    links: list[Link] = field(default_factory=list)
    zoomed: bool = False
    manual_size: tuple[int, int] | None = None
    preset: str | None = None
    previous_layout: str | None = None
    latest_client: Client | None = None
    closed: bool = False
    herdr_id: str = ""
    label: str | None = None

    @property
    def visible_layout(self) -> Layout:
        if not self.zoomed:
            return self.layout
        layout = Layout.single(self.active.id, self.width, self.height)
        layout.status_edge = self.layout.status_edge
        return layout

    @property
    def visible_panes(self) -> list[Pane]:
        return [self.active] if self.zoomed else self.panes

    def pane_at(self, x: int, y: int) -> Pane | None:
        """A pane's right and lower borders count as its own."""
        for pane in self.visible_panes:
            if pane.left_edge <= x <= pane.right_edge and pane.y <= y <= pane.y + pane.height:
                return pane
        return None


@final
@stored("index alerts", transient="session window")
@dataclass(eq=False)
class Link:
    """A window at an index of a session. One window may have many."""

    session: Session
    index: int
    window: Window
    alerts: set[str] = field(default_factory=set)  # of "activity", "bell" and "silence"

    @property
    def exists(self) -> bool:
        return self.session.links.get(self.index) is self
