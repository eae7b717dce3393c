"""A session, and a group of sessions that share their windows."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import final

from herdrmux.model.environment import Environment
from herdrmux.model.herdr.ids import Workspace
from herdrmux.model.herdr.metadata import Metadata
from herdrmux.model.options.store import Options
from herdrmux.model.window import Link, Window
from herdrmux.stored import stored


@final
@stored(
    "id name directory environment workspace created activity last_attached closed origin metadata",
    transient="options current links last_links group",
)
@dataclass(eq=False)
class Session:
    id: int
    name: str
    directory: str
    options: Options
    environment: Environment
    workspace: Workspace
    created: float
    activity: float
    last_attached: float = 0
    current: Link = field(init=False)
    links: dict[int, Link] = field(default_factory=dict)
    last_links: list[Link] = field(default_factory=list)  # most recent first
    group: SessionGroup | None = None
    closed: bool = False
    origin: str = ""  # where it was imported from
    metadata: Metadata = field(default_factory=Metadata)

    @property
    def ordered_links(self) -> list[Link]:
        return [link for _, link in sorted(self.links.items())]

    def link_to(self, window: Window) -> Link | None:
        """The current link if it is the window's, else the window's first."""
        links = [link for link in window.links if link.session is self]
        if links and self.current in links:
            return self.current
        return min(links, key=lambda link: link.index, default=None)

    def free_index(self) -> int:
        index = self.options.number("base-index")
        while index in self.links:
            index += 1
        return index

    @property
    def status_lines(self) -> int:
        status = self.options.text("status")
        return 0 if status == "off" else 1 if status == "on" else int(status)


@final
@dataclass(eq=False)
class SessionGroup:
    name: str
    sessions: list[Session] = field(default_factory=list)
