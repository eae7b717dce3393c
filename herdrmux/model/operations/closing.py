"""Ending panes, windows and sessions. The last of each takes the next larger with it."""

from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.clients import attach_client, release_client
from herdrmux.model.operations.panes import close_pane, detach_pane
from herdrmux.model.operations.sessions import session_beside
from herdrmux.model.operations.windows import renumber_windows, unlink_window
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.targets.target import best_session
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World


def kill_pane(world: World, pane: Pane) -> None:
    if len(pane.window.panes) == 1:
        kill_window(world, pane.window)
    else:
        detach_pane(world, pane)
        close_pane(world, pane)


def kill_window(world: World, window: Window) -> None:
    while window.links:
        # In a group, the others take their indexes from the first session by name.
        link = min(window.links, key=lambda each: (each.session.name, each.index))
        remove_link(world, link)
        close_gaps(world, link.session)


def close_gaps(world: World, session: Session) -> None:
    """Apply `renumber-windows`."""
    if not session.closed and session.options.flag("renumber-windows"):
        renumber_windows(world, session)


def remove_link(world: World, link: Link) -> None:
    """Take a window out of a session and its group, ending them if it was their last."""
    session = link.session
    if len(session.links) > 1:
        unlink_window(world, link)
        return
    others = [m for m in session.group.sessions if m is not session] if session.group else []
    kill_session(world, session, link)
    for member in others:
        kill_session(world, member)


def kill_session(world: World, session: Session, cause: Link | None = None) -> None:
    """`cause` is the last window, if it is its going that ends the session."""
    for client in world.attached(session):
        _move_on(world, client, session)
    for client in world.clients:
        if client.last_session is session:
            client.last_session = None
    session.closed = True
    del world.sessions[session.id]
    if group := session.group:
        group.sessions.remove(session)
        session.group = None
        if not group.sessions:
            del world.groups[group.name]
    if cause is not None:
        unlink_window(world, cause)
    world.publish(EventName.SESSION_CLOSED, session=session)
    for link in session.ordered_links:
        unlink_window(world, link)


def _move_on(world: World, client: Client, ending: Session) -> None:
    policy = ending.options.text("detach-on-destroy")
    others = [session for session in world.sessions.values() if session is not ending]
    successor = None
    if policy in ("previous", "next"):
        successor = session_beside(world, ending, 1 if policy == "next" else -1)
    elif policy == "no-detached":
        successor = best_session(world, (each for each in others if not world.attached(each)))
    if policy == "off" or (successor is None and "no-detach-on-destroy" in client.flags):
        successor = best_session(world, others)
    if successor is not None:
        attach_client(world, client, successor)
    else:
        release_client(world, client)
        client.connection.leave("exited")


def kill_unattached_sessions(world: World) -> None:
    """Apply `destroy-unattached`."""
    for session in list(world.sessions.values()):
        policy = session.options.text("destroy-unattached")
        if policy == "off" or world.attached(session):
            continue
        group_size = len(session.group.sessions) if session.group else 0
        if not {"keep-last": group_size <= 1, "keep-group": group_size == 1}.get(policy):
            kill_session(world, session)
