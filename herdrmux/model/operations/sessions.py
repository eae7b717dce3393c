"""Making, naming and grouping sessions."""

from herdrmux.errors import UserError
from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.environment import Environment
from herdrmux.model.event_names import EventName
from herdrmux.model.herdr.ids import Workspace
from herdrmux.model.operations.windows import select_window, synchronize_group
from herdrmux.model.options.store import Options
from herdrmux.model.session import Session, SessionGroup
from herdrmux.model.world import World


def clean_session_name(name: str) -> str:
    """Colons and full stops would be read as parts of a target."""
    if not name:
        raise UserError(f"invalid session: {name}")
    return escape_unprintable(name.replace(":", "_").replace(".", "_"))


def create_session(
    world: World, name: str | None, directory: str, environment: Environment, prefix: str = ""
) -> Session:
    """A session with no windows. The caller gives it one, then publishes session-created."""
    if name is not None and world.session_named(name):
        raise UserError(f"duplicate session: {name}")
    number = world.next_number("session")
    while name is None and world.session_named(f"{prefix}{number}"):
        number = world.next_number("session")
    workspace, now = Workspace(world.next_number("workspace") + 1), world.clock()
    options = Options(world.session_options)
    session = Session(
        number, name or f"{prefix}{number}", directory, options, environment, workspace, now, now
    )
    world.sessions[number] = session
    return session


def join_group(world: World, session: Session, name: str) -> None:
    """Put a session in a group, making the group if need be, and give it the group's windows."""
    group = world.groups.setdefault(name, SessionGroup(name))
    if session not in group.sessions:
        group.sessions.append(session)
        session.group = group
    if group.sessions[0] is not session:
        synchronize_group(world, group.sessions[0])
        select_window(world, session.ordered_links[0])
        session.last_links.clear()


def rename_session(world: World, session: Session, name: str) -> None:
    name = clean_session_name(name)
    if name == session.name:
        return
    if world.session_named(name):
        raise UserError(f"duplicate session: {name}")
    session.name, session.workspace.label = name, None
    world.publish(EventName.SESSION_RENAMED, session=session)


def session_beside(world: World, session: Session, step: int) -> Session | None:
    """The next (1) or previous (-1) other session by name."""
    sessions = world.sessions_by_name
    other = sessions[(sessions.index(session) + step) % len(sessions)]
    return None if other is session else other
