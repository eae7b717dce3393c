"""What herdr can do and tmux has no command for: labels, order, and moving the one focus."""

from itertools import count

from herdrmux.model.event_names import EventName
from herdrmux.model.herdr.ids import Checkout
from herdrmux.model.herdr.workspaces import focused_session, home_of_window
from herdrmux.model.layout.halves import CellGroup, first_size
from herdrmux.model.operations.agents import mark_seen
from herdrmux.model.operations.clients import attach_client
from herdrmux.model.operations.layouts import layout_changed, set_zoom
from herdrmux.model.operations.panes import select_pane
from herdrmux.model.operations.sessions import clean_session_name
from herdrmux.model.operations.windows import select_window, synchronize_group
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.window import Window
from herdrmux.model.world import World


def name_for_label(world: World, label: str, session: Session | None = None) -> str:
    """Labels may repeat, but the names of sessions may not."""
    stem = clean_session_name(label or "workspace")
    names = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return next(name for name in names if world.session_named(name) in (None, session))


def label_workspace(world: World, session: Session, label: str) -> None:
    session.workspace.label, session.name = label, name_for_label(world, label, session)
    world.publish(EventName.SESSION_RENAMED, session=session)


def focus_workspace(world: World, session: Session) -> None:
    """Every client with a screen moves there. A control client stays where its program put it."""
    clients = world.attached()
    for client in [each for each in clients if each.control is None] or clients:
        if client.session is not session:
            attach_client(world, client, session)
        client.activity = world.clock()
    if not clients:
        session.workspace.chosen = session.activity = world.clock()
    mark_seen(world, session.current.window.panes)
    world.publish(EventName.SESSION_CHANGED, session=session)


def focus_tab(world: World, window: Window) -> None:
    focused = focused_session(world)
    link = (focused and focused.link_to(window)) or window.links[0]
    select_window(world, link)
    focus_workspace(world, link.session)


def focus_pane(world: World, pane: Pane, keep_zoom: bool = False) -> None:
    if not pane.visible and not keep_zoom:
        set_zoom(world, pane.window, False)
    select_pane(world, pane)
    focus_tab(world, pane.window)


def reorder_workspaces(world: World, moved: list[Session], before: Session | None) -> None:
    """With nothing to go before, they go last."""
    rest = [session for session in world.sessions.values() if session not in moved]
    at = len(rest) if before is None else rest.index(before)
    world.sessions = {session.id: session for session in (*rest[:at], *moved, *rest[at:])}
    world.publish(EventName.SESSION_CHANGED, session=moved[0])


def reorder_tab(world: World, window: Window, before: Window | None) -> None:
    """The session keeps its indexes; its windows change places among them."""
    session = home_of_window(window)
    rest = [link for link in session.ordered_links if link is not window.links[0]]
    at = next((n for n, link in enumerate(rest) if link.window is before), len(rest))
    links = (*rest[:at], window.links[0], *rest[at:])
    session.links = dict(zip(sorted(session.links), links, strict=True))
    for index, link in session.links.items():
        link.index = index
    synchronize_group(world, session)
    world.publish(EventName.SESSION_CHANGED, session=session)
    world.publish(EventName.WINDOW_REORDERED, session=session, window=window)


def set_split_ratio(world: World, window: Window, split: CellGroup, ratio: float) -> bool:
    """Whether its border moved."""
    first, axis = split.cells[0], split.axis
    before = first.size[axis]
    window.layout.resize_cell(first, axis, first_size(split.extent(axis), ratio) - before, False)
    if first.size[axis] != before:
        layout_changed(world, window)
    return first.size[axis] != before


def set_checkout(world: World, session: Session, checkout: Checkout) -> None:
    session.workspace.checkout = checkout
    world.publish(EventName.SESSION_CHANGED, session=session)
