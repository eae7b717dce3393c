"""What a command acts on, and what it acts on when it names nothing."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import final

from herdrmux.model.client import Client
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World


@final
@dataclass(frozen=True)
class Target:
    """`index` is set when the target is a place for a window, which may be empty."""

    session: Session | None = None
    link: Link | None = None
    pane: Pane | None = None
    index: int | None = None

    @classmethod
    def of_session(cls, session: Session) -> Target:
        return cls.of_link(session.current)

    @classmethod
    def seen_by(cls, client: Client, session: Session) -> Target:
        return cls.of_link(session.current, client.active_pane(session.current.window))

    @classmethod
    def of_link(cls, link: Link, pane: Pane | None = None) -> Target:
        return cls(link.session, link, pane or link.window.active)

    @property
    def window(self) -> Window | None:
        return self.link.window if self.link else self.pane.window if self.pane else None

    @property
    def is_valid(self) -> bool:
        link, pane = self.link, self.pane
        return bool(
            link and pane and link.exists and not pane.closed and pane.window is link.window
        )


def best_session(
    world: World, sessions: Iterable[Session], prefer_unattached: bool = False
) -> Session | None:
    """The most recently used."""
    return max(
        sessions,
        key=lambda session: (prefer_unattached and not world.attached(session), session.activity),
        default=None,
    )


def target_of_window(
    world: World, window: Window, pane: Pane | None = None, session: Session | None = None
) -> Target | None:
    """The window as seen from `session` if it is there, else from the best session that has it."""
    if session is None or session.link_to(window) is None:
        session = best_session(world, (link.session for link in window.links))
    link = session.link_to(window) if session else None
    return link and Target.of_link(link, pane)


def pane_of_caller(world: World, client: Client) -> Pane | None:
    """The pane in which a command was typed."""
    if tty := client.terminal.tty:
        for pane in world.panes.values():
            if pane.process and pane.exit is None and pane.process.tty == tty:
                return pane
    # Inside another multiplexer, TMUX_PANE names one of that program's panes.
    server = client.environment.get("TMUX", "").rsplit(",", 2)[0]
    pane_id = client.environment.get("TMUX_PANE", "").removeprefix("%")
    ours = server in ("", world.facts.socket_path) and pane_id.isascii() and pane_id.isdigit()
    return world.panes.get(int(pane_id[:12])) if ours else None


def default_target(
    world: World, client: Client | None, prefer_unattached: bool = False
) -> Target | None:
    if client is not None and client.session is not None:
        return Target.seen_by(client, client.session)
    pane = client and pane_of_caller(world, client)
    # The caller's pane chooses only the session, or `neww` then `splitw` would split the caller.
    own = [link.session for link in pane.window.links] if pane else []
    session = best_session(world, own or world.sessions.values(), prefer_unattached)
    return session and Target.of_session(session)


def best_client(world: World, session: Session | None) -> Client | None:
    """The most recently used client of the session, or of any if it has none."""
    clients = world.attached(session) or world.attached()
    return max(clients, key=lambda client: client.activity, default=None)


def default_client(world: World, caller: Client | None) -> Client | None:
    if caller is not None and caller.session is not None:
        return caller
    target = default_target(world, caller)
    return target and best_client(world, target.session)


def find_client(world: World, name: str) -> Client | None:
    name = name.removesuffix(":")
    names = (name, f"/dev/{name}")
    return next((client for client in world.attached() if client.name in names), None)
