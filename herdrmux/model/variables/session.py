"""Format variables about a session."""

from collections.abc import Callable

from herdrmux.model.client import Client
from herdrmux.model.session import Session, SessionGroup
from herdrmux.model.variables.table import Variables
from herdrmux.model.variables.window import alert_marks
from herdrmux.model.world import World


def _group_clients(world: World, group: SessionGroup) -> list[Client]:
    return [client for client in world.attached() if client.session in group.sessions]


def _of_group(
    get: Callable[[World, SessionGroup], str | int],
) -> Callable[[World, Session], str | int | None]:
    return lambda world, session: session.group and get(world, session.group)


def _alerts(session: Session) -> set[str]:
    return {alert for link in session.links.values() for alert in link.alerts}


def _holds_mark(world: World, session: Session) -> bool:
    return bool(world.marked and world.marked_pane and world.marked[0].session is session)


VARIABLES: Variables[Session] = {
    "active_window_index": lambda _, session: session.current.index,
    "last_window_index": lambda _, session: max(session.links, default=None),
    "session_activity": lambda _, session: session.activity,
    "session_activity_flag": lambda _, session: "activity" in _alerts(session),
    "session_alert": lambda _, session: alert_marks(_alerts(session)),
    "session_alerts": lambda _, session: ",".join(
        f"{link.index}{alert_marks(link.alerts)}" for link in session.ordered_links if link.alerts
    ),
    "session_attached": lambda world, session: len(world.attached(session)),
    "session_attached_list": lambda world, session: (
        ",".join(c.name for c in world.attached(session)) or None
    ),
    "session_bell_flag": lambda _, session: "bell" in _alerts(session),
    "session_created": lambda _, session: session.created,
    "session_group": _of_group(lambda _, group: group.name),
    "session_group_attached": _of_group(lambda world, group: len(_group_clients(world, group))),
    "session_group_attached_list": _of_group(
        lambda world, group: ",".join(client.name for client in _group_clients(world, group))
    ),
    "session_group_list": _of_group(lambda _, group: ",".join(s.name for s in group.sessions)),
    "session_group_many_attached": _of_group(
        lambda world, group: len(_group_clients(world, group)) > 1
    ),
    "session_group_size": _of_group(lambda _, group: len(group.sessions)),
    "session_grouped": lambda _, session: session.group is not None,
    "session_id": lambda _, session: f"${session.id}",
    "session_last_attached": lambda _, session: session.last_attached or None,
    "session_many_attached": lambda world, session: len(world.attached(session)) > 1,
    "session_marked": _holds_mark,
    "session_name": lambda _, session: session.name,
    "session_path": lambda _, session: session.directory,
    "session_silence_flag": lambda _, session: "silence" in _alerts(session),
    "session_stack": lambda _, session: ",".join(
        str(link.index) for link in (session.current, *session.last_links)
    ),
    "session_windows": lambda _, session: len(session.links),
}
