"""What attached clients show: notifications, the terminal's title, and the sidebar's agents."""

from typing import Literal, TypedDict, cast

from herdrmux.agents.detection.reading import printable
from herdrmux.api.context import Api
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import Json, UInt64
from herdrmux.errors import CodedError
from herdrmux.model.event_names import EventName
from herdrmux.model.herdr.agent_view import AgentView
from herdrmux.model.operations.notifying import notify

NOTIFICATION_SECONDS = 1.0
MAX_TITLE_LENGTH = 200
MAX_FILTER_PARTS = 64
MAX_SORT_FIELDS = 8

NotificationReason = Literal["shown", "disabled", "rate_limited", "no_foreground_client"]


class NotificationShown(TypedDict):
    shown: bool
    reason: NotificationReason


@method("notification.show", "notification_show")
def show_notification(
    api: Api,
    *,
    title: str,
    body: str | None,
    position: Literal["top-left", "top-right", "bottom-left", "bottom-right"] | None,
    sound: Literal["none", "done", "request"] = "none",
) -> NotificationShown:
    """Tell the person, in the ways that `@agent-notify` names."""
    world = api.world
    if not printable(title):
        raise CodedError("invalid_params", "the title is empty")
    if abs(world.clock() - world.last_api_notification) < NOTIFICATION_SECONDS:
        return {"shown": False, "reason": "rate_limited"}
    reason = cast(NotificationReason, notify(world, title, body or ""))
    if reason == "shown":
        world.last_api_notification = world.clock()
    return {"shown": reason == "shown", "reason": reason}


class ClientWindowTitle(TypedDict):
    changed: bool
    reason: Literal["set", "cleared", "no_foreground_client"]


@method("client.window_title.set", "client_window_title")
def set_title(api: Api, *, title: str) -> ClientWindowTitle:
    """Set the title of the most recently used client's terminal."""
    if not (title := printable(title, MAX_TITLE_LENGTH)):
        raise CodedError("invalid_params", "the title is empty")
    return _set_title(api, title)


@method("client.window_title.clear", "client_window_title")
def clear_title(api: Api) -> ClientWindowTitle:
    """Leave that title to `set-titles` again."""
    return _set_title(api, "")


def _set_title(api: Api, title: str) -> ClientWindowTitle:
    clients = [client for client in api.world.attached() if client.control is None]
    if not clients:
        return {"changed": False, "reason": "no_foreground_client"}
    client = max(clients, key=lambda each: each.activity)
    client.title = title
    api.world.publish(EventName.CLIENT_CHANGED, client=client)
    return {"changed": True, "reason": "set" if title else "cleared"}


class TokenField(TypedDict):
    token: str


class ViewContext(TypedDict):
    context: Literal["current_workspace_id", "current_tab_id"]


_Shared = Literal["status", "agent", "seen", "state_change_seq"]
Field = Literal[_Shared, "workspace_id", "tab_id", "pane_id"] | TokenField
Value = str | bool | UInt64 | ViewContext


class FilterGroup(TypedDict):
    op: Literal["all", "any"]
    filters: "list[Filter]"


class FilterNot(TypedDict):
    op: Literal["not"]
    filter: "Filter"


class FilterEquals(TypedDict):
    op: Literal["eq"]
    field: Field
    value: Value


class FilterIn(TypedDict):
    op: Literal["in"]
    field: Field
    values: list[Value]


class FilterExists(TypedDict):
    op: Literal["exists"]
    field: Field


Filter = FilterGroup | FilterNot | FilterEquals | FilterIn | FilterExists


class ViewSort(TypedDict):
    field: Literal[_Shared, "workspace_order", "tab_order", "pane_order", "attention"] | TokenField
    order: Literal["asc", "desc"] | None


class AgentViewInfo(TypedDict):
    active: bool
    source: str | None
    label: str | None


@method("agent.view.set", "agent_view")
def set_view(
    api: Api, *, source: str, label: str | None, filter: Filter | None, sort: list[ViewSort] | None
) -> AgentViewInfo:
    """Choose and order the agents in the sidebar."""
    if not source.strip():
        raise CodedError("invalid_params", "the source is empty")
    if (filter and _parts(filter) > MAX_FILTER_PARTS) or len(sort or ()) > MAX_SORT_FIELDS:
        message = f"a view has at most {MAX_FILTER_PARTS} filters and {MAX_SORT_FIELDS} sort fields"
        raise CodedError("invalid_params", message)
    wanted, order = cast(Json | None, filter), cast(list[Json], sort or [])
    return _set_view(api, AgentView(source, label and printable(label, 80), wanted, order))


@method("agent.view.clear", "agent_view")
def clear_view(api: Api, *, source: str | None) -> AgentViewInfo:
    """Show every agent again, unless another source has set the view."""
    view = api.world.agent_view
    return _set_view(api, None if view is None or source in (None, view.source) else view)


def _set_view(api: Api, view: AgentView | None) -> AgentViewInfo:
    api.world.agent_view = view
    api.world.publish(EventName.AGENT_VIEW_CHANGED)
    if view is None:
        return {"active": False, "source": None, "label": None}
    return {"active": True, "source": view.source, "label": view.label}


def _parts(filter: Filter) -> int:
    if filter["op"] == "not":
        return 1 + _parts(filter["filter"])
    if filter["op"] == "all" or filter["op"] == "any":
        return 1 + sum(map(_parts, filter["filters"]))
    return 1
