"""The model in herdr's terms: workspaces, their tabs and labels, and the one focus."""

import re
from collections.abc import Iterable

from herdrmux.model.herdr.metadata import Presentation
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.window import Window
from herdrmux.model.world import World

_SPINNER = re.compile(r"[\u2800-\u28ff·✢✳✶✻✽◐◓◑◒](\s+|$)")


def tabs_of(session: Session) -> list[Window]:
    """A linked window belongs to its first session."""
    windows = dict.fromkeys(link.window for link in session.ordered_links)
    return [window for window in windows if session.workspace.owns(window.herdr_id)]


def home_of_window(window: Window) -> Session:
    return window.links[0].session


def panes_of(world: World, sessions: Iterable[Session]) -> list[Pane]:
    windows = (window for session in sessions for window in tabs_of(session))
    return [world.panes[leaf.pane_id] for each in windows for leaf in each.layout.root.leaves()]


def focused_session(world: World) -> Session | None:
    """That of the most recently active client, else the last to be attached or chosen."""
    if clients := world.attached():
        return max(clients, key=lambda client: client.activity).session
    sessions = (session for session in world.sessions.values() if session.links)
    return max(sessions, key=lambda s: max(s.last_attached, s.workspace.chosen), default=None)


def focused_window(world: World) -> Window | None:
    session = focused_session(world)
    return session and session.current.window


def focused_pane(world: World) -> Pane | None:
    window = focused_window(world)
    return window and window.active


def is_watched_headless(world: World, window: Window) -> bool:
    """A tool's focus stands in for a client's. A person who detached is watching nothing."""
    session = None if world.attached() else focused_session(world)
    is_chosen = session is not None and session.workspace.chosen > session.last_attached
    return is_chosen and window is focused_window(world)


def workspace_label(session: Session) -> str:
    if session.workspace.label is not None:
        return session.workspace.label
    return folder_name(session.directory) if session.name == str(session.id) else session.name


def folder_name(path: str) -> str:
    return path.rstrip("/").rpartition("/")[2] or "/"


def tab_label(window: Window) -> str:
    if window.label is not None:
        return window.label
    return str(tabs_of(home_of_window(window)).index(window) + 1)


def terminal_title(world: World, pane: Pane) -> str:
    """Empty until somebody replaces the host's name, which a pane starts with."""
    title = pane.screen.declared.title
    return "" if title == world.facts.host else title


def without_spinner(title: str) -> str:
    title = title.strip()
    return title[spinner.end() :] if (spinner := _SPINNER.match(title)) else title


def presentation(pane: Pane) -> Presentation:
    """Field by field, the newest word of the sources that apply."""
    kind, known, shown = pane.agent and pane.agent.kind, pane.tracking, Presentation()
    owner = known.holder or known.conversation
    for each in pane.metadata.presentations.values():
        if each.agent in (None, kind) and each.holder in (None, owner and owner.source):
            shown.title = each.title or shown.title
            shown.display_agent = each.display_agent or shown.display_agent
            shown.state_labels |= each.state_labels
    return shown
