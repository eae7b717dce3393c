"""Subscribing to events, and waiting for one."""

from collections.abc import Callable
from typing import Any, Literal, TypedDict

from herdrmux.api import describe, records
from herdrmux.api.context import Api
from herdrmux.api.errors import not_found
from herdrmux.api.feed import is_status_news
from herdrmux.api.lookup import find_pane
from herdrmux.api.pane_io.reading import output_search
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import Json, UInt32, UInt64
from herdrmux.checking import fields_of
from herdrmux.errors import CodedError
from herdrmux.model.herdr.ids import workspace_of
from herdrmux.model.pane import Pane

MAX_SUBSCRIPTIONS = 1024

# Those about one pane keep their dots on the wire.
PANE_EVENTS: dict[str, dict[str, Any]] = {
    "pane.output_matched": {"pane_id": str, "matched_line": str, "read": records.PaneReadResult},
    "pane.agent_status_changed": fields_of(records.PaneStatus),
    "pane.scroll_changed": {"pane_id": str, "workspace_id": str, "scroll": records.PaneScrollInfo},
}

Look = Callable[[], Json | None]


class GeneralSubscription(TypedDict):
    type: Literal[
        "workspace.created", "workspace.updated", "workspace.metadata_updated",
        "workspace.renamed", "workspace.moved", "workspace.reordered", "workspace.closed",
        "workspace.focused", "worktree.created", "worktree.opened", "worktree.removed",
        "tab.created", "tab.closed", "tab.focused", "tab.renamed", "tab.moved",
        "pane.created", "pane.closed", "pane.updated", "pane.focused", "pane.moved",
        "pane.exited", "pane.agent_detected", "layout.updated",
    ]  # fmt: skip


class OutputSubscription(TypedDict):
    type: Literal["pane.output_matched"]
    pane_id: str
    source: records.ReadSource
    match: records.OutputMatch
    lines: UInt32 | None
    strip_ansi: bool | None


class StatusSubscription(TypedDict):
    type: Literal["pane.agent_status_changed"]
    pane_id: str
    agent_status: records.Status | None


class ScrollSubscription(TypedDict):
    type: Literal["pane.scroll_changed"]
    pane_id: str


PaneSubscription = OutputSubscription | StatusSubscription | ScrollSubscription


@method("events.subscribe", "subscription_started", streams=True)
def subscribe(api: Api, *, subscriptions: list[GeneralSubscription | PaneSubscription]) -> None:
    """Keep the connection open, and send a line for each event from now on."""
    if len(subscriptions) > MAX_SUBSCRIPTIONS:
        raise CodedError("invalid_params", f"at most {MAX_SUBSCRIPTIONS} subscriptions a request")
    wanted = set()
    for each in subscriptions:
        if (
            each["type"] == "pane.output_matched"
            or each["type"] == "pane.agent_status_changed"
            or each["type"] == "pane.scroll_changed"
        ):
            _follow(api, each)
        else:
            wanted.add(each["type"].replace(".", "_"))

    def listen(name: str, data: Json) -> None:
        if name in wanted:
            api.peer.push({"event": name, "data": data})

    if wanted:
        api.peer.cleanup.enter_context(api.feed.listening(listen))


def _follow(api: Api, subscription: PaneSubscription) -> None:
    pane = find_pane(api.world, subscription["pane_id"])
    if subscription["type"] == "pane.output_matched":
        news = _output_news(pane, subscription)
    elif subscription["type"] == "pane.agent_status_changed":
        news = _status_news(pane, subscription["agent_status"])
    else:
        news = _scroll_news(pane)

    def look() -> None:
        if (data := news()) is not None:
            api.peer.push({"event": subscription["type"], "data": data})

    look()
    output = subscription["type"] != "pane.agent_status_changed"
    api.peer.cleanup.enter_context(api.watches.following(pane, look, output))


def _output_news(pane: Pane, wanted: OutputSubscription) -> Look:
    search = output_search(pane, wanted["match"], wanted["source"], wanted["lines"])
    search()  # a pattern that is too slow already fails the request
    matched = is_too_slow = False

    def news() -> Json | None:
        nonlocal matched, is_too_slow
        try:
            found = None if is_too_slow else search()
        except CodedError:
            found, is_too_slow = None, True
        before, matched = matched, found is not None
        if found is None or before:
            return None
        return {"pane_id": pane.herdr_id, "matched_line": found[0], "read": found[1]}

    return news


def _status_news(pane: Pane, only: records.Status | None) -> Look:
    last = None if only else describe.pane_status(pane)

    def news() -> Json | None:
        nonlocal last
        before, last = last, describe.pane_status(pane)
        is_new = before is None or is_status_news(before, last)
        return dict(last) if is_new and only in (None, last["agent_status"]) else None

    return news


def _scroll_news(pane: Pane) -> Look:
    last = describe.scroll_info(pane)

    def news() -> Json | None:
        nonlocal last
        before, last = last, describe.scroll_info(pane)
        ids = {"pane_id": pane.herdr_id, "workspace_id": workspace_of(pane.herdr_id)}
        return None if last == before else {**ids, "scroll": last}

    return news


class StatusMatch(TypedDict):
    event: Literal["pane_agent_status_changed"]
    pane_id: str
    agent_status: records.Status


class UnsupportedMatch(TypedDict):
    event: Literal[
        "workspace_created", "workspace_updated", "workspace_closed", "workspace_renamed",
        "workspace_moved", "workspace_focused", "tab_created", "tab_closed", "tab_renamed",
        "tab_moved", "tab_focused", "pane_created", "pane_closed", "pane_focused", "pane_moved",
        "pane_output_changed", "pane_exited", "pane_agent_detected",
    ]  # fmt: skip


class StatusChanged(records.PaneStatus):
    type: Literal["pane_agent_status_changed"]


class MatchedEvent(TypedDict):
    event: Literal["pane_agent_status_changed"]
    data: StatusChanged


@method("events.wait", "wait_matched", "event")
async def wait(
    api: Api, *, match_event: StatusMatch | UnsupportedMatch, timeout_ms: UInt64 | None
) -> MatchedEvent:
    """Wait for a pane's agent to have a status, which may hold already."""
    if match_event["event"] != "pane_agent_status_changed":
        message = "only pane_agent_status_changed can be waited for; subscribe to the others"
        raise CodedError("unsupported_event_wait_match", message)
    pane, wanted = find_pane(api.world, match_event["pane_id"]), match_event["agent_status"]

    def look() -> records.PaneStatus | None:
        if pane.closed:
            raise not_found("pane", pane.herdr_id)
        return describe.pane_status(pane) if describe.status_of([pane]) == wanted else None

    status = await api.until(pane, look, timeout_ms, "event match")
    return {"event": match_event["event"], "data": {"type": match_event["event"], **status}}
