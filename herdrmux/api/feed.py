"""herdr's events, from the model's.

The model announces changes half-way through an operation, and one tmux command may be several of
herdr's events or none. So once an operation is over, we compare with what listeners last heard.
With no listener, nothing is kept.
"""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from herdrmux.api import describe, records
from herdrmux.api.protocol.shapes import Json, UInt64
from herdrmux.checking import fields_of
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.herdr import workspaces
from herdrmux.model.herdr.ids import workspace_of
from herdrmux.model.pane import Pane
from herdrmux.model.window import Window
from herdrmux.model.world import World

_WORKSPACE = {"workspace": records.WorkspaceInfo}
_WORKTREE = {**_WORKSPACE, "worktree": records.WorktreeInfo}
_WORKSPACES = {"workspaces": list[records.WorkspaceInfo]}
_TAB_ID = {"tab_id": str, "workspace_id": str}
_PANE_ID = {"pane_id": str, "workspace_id": str}

EVENTS: dict[str, dict[str, Any]] = {
    "workspace_created": _WORKSPACE,
    "workspace_updated": _WORKSPACE,
    "workspace_metadata_updated": _WORKSPACE,
    "workspace_renamed": {"workspace_id": str, "label": str},
    "workspace_moved": {"workspace_id": str, "insert_index": UInt64, **_WORKSPACES},
    "workspace_reordered": {
        "workspace_ids": list[str],
        "before_workspace_id": str | None,
        **_WORKSPACES,
    },
    "workspace_closed": {"workspace_id": str, "workspace": records.WorkspaceInfo | None},
    "workspace_focused": {"workspace_id": str},
    "worktree_created": _WORKTREE,
    "worktree_opened": {**_WORKTREE, "already_open": bool},
    "worktree_removed": {"workspace_id": str, "worktree": records.WorktreeInfo, "forced": bool},
    "tab_created": {"tab": records.TabInfo},
    "tab_closed": _TAB_ID,
    "tab_focused": _TAB_ID,
    "tab_renamed": {**_TAB_ID, "label": str},
    "tab_moved": {**_TAB_ID, "insert_index": UInt64, "tabs": list[records.TabInfo]},
    "pane_created": {"pane": records.PaneInfo},
    "pane_closed": _PANE_ID,
    "pane_updated": {"pane": records.PaneInfo},
    "pane_focused": _PANE_ID,
    "pane_moved": fields_of(records.PaneMoved),
    "pane_exited": _PANE_ID,
    "pane_agent_detected": {
        **_PANE_ID,
        "agent": str | None,
        "released": bool | None,
        "final_status": records.Status | None,
    },
    "pane_agent_status_changed": fields_of(records.PaneStatus),
    "layout_updated": {"layout": records.PaneLayoutSnapshot},
}

Listener = Callable[[str, Json], None]

# The model is whole at these, and every one of them counts, however soon the next comes.
_ABOUT_ONE_PANE = (
    EventName.AGENT_CHANGED,
    EventName.AGENT_DESCRIBED,
    EventName.PANE_TITLE_CHANGED,
    EventName.METADATA_CHANGED,
)
_RENAMINGS = (EventName.WINDOW_RENAMED, EventName.SESSION_RENAMED, EventName.METADATA_CHANGED)


class Place(NamedTuple):
    pane_id: str
    tab_id: str

    @classmethod
    def of(cls, pane: Pane) -> "Place":
        return cls(pane.herdr_id, pane.window.herdr_id)


class _PaneLook(NamedTuple):
    status: records.PaneStatus
    description: tuple[object, ...]

    @classmethod
    def of(cls, pane: Pane) -> "_PaneLook":
        description = pane.tracking.name, pane.label, pane.metadata.revision
        return cls(describe.pane_status(pane), description)


class Topology:
    """Which workspaces, tabs and panes there are at one moment."""

    def __init__(self, world: World) -> None:
        self.sessions = {each.workspace.id: each for each in world.sessions.values() if each.links}
        self.workspaces = {
            key: describe.workspace_info(world, each) for key, each in self.sessions.items()
        }
        windows = [window for each in self.sessions.values() for window in workspaces.tabs_of(each)]
        self.tabs = {window.herdr_id: window for window in windows}
        self.labels = {window.herdr_id: window.label for window in windows}
        self.places = {pane: Place.of(pane) for window in windows for pane in window.panes}
        session, pane = workspaces.focused_session(world), workspaces.focused_pane(world)
        self.focus = (session.workspace.id, *Place.of(pane)) if session and pane else ("", "", "")

    def move_of(self, world: World, pane: Pane, before: "Topology") -> records.PaneMoved:
        old, tab_id = before.places[pane], pane.window.herdr_id
        old_workspace, workspace = workspace_of(old.tab_id), workspace_of(tab_id)
        return {
            "pane": describe.pane_info(world, pane),
            "previous_pane_id": old.pane_id,
            "previous_tab_id": old.tab_id,
            "previous_workspace_id": old_workspace,
            "created_tab": None if tab_id in before.tabs else describe.tab_info(world, pane.window),
            "created_workspace": (
                None if workspace in before.workspaces else self.workspaces[workspace]
            ),
            "closed_tab_id": None if old.tab_id in self.tabs else old.tab_id,
            "closed_workspace_id": None if old_workspace in self.workspaces else old_workspace,
        }


class EventFeed:
    def __init__(self, world: World) -> None:
        self._world, self._loop = world, asyncio.get_running_loop()
        self._listeners: list[Listener] = []
        self._known: Topology | None = None
        self._looks: dict[Pane, _PaneLook] = {}
        self._relaid: dict[Window, None] = {}
        self._is_behind = False
        world.events.subscribe(self._notice)

    @contextmanager
    def listening(self, listener: Listener) -> Iterator[None]:
        """To every event from now on, by its name in EVENTS, with its data."""
        self.catch_up()
        if self._known is None:
            self._known = Topology(self._world)
            self._looks = {pane: _PaneLook.of(pane) for pane in self._known.places}
        self._listeners = [*self._listeners, listener]
        try:
            yield
        finally:
            self._listeners = [each for each in self._listeners if each is not listener]
            if not self._listeners:
                self._known, self._looks, self._relaid = None, {}, {}

    def announce(self, name: str, **data: object) -> None:
        """An event that only the method which caused it can describe."""
        self.catch_up()
        self._emit(name, **data)

    def _emit(self, name: str, **data: object) -> None:
        for listener in self._listeners:
            listener(name, {"type": name, **data})

    def _notice(self, event: Event) -> None:
        name, pane = event.name, event.pane
        if self._known is None or name in (
            EventName.PANE_CHANGED,
            EventName.CLIENT_CHANGED,
            EventName.PROMPT_CHANGED,
        ):
            return
        if pane is not None and name in (
            *_ABOUT_ONE_PANE,
            EventName.PANE_EXITED,
            EventName.PANE_DIED,
        ):
            self.catch_up()
            self._compare_look(pane)
            if name not in _ABOUT_ONE_PANE:
                self._emit("pane_exited", **_ids("pane_id", pane.herdr_id))
            return
        if name == EventName.WINDOW_LAYOUT_CHANGED and event.window:
            self._relaid[event.window] = None
        if not self._is_behind:
            self._is_behind = True
            self._loop.call_soon(self.catch_up)
        if name in _RENAMINGS or name == EventName.WINDOW_REORDERED:
            self.catch_up(event.window)

    def catch_up(self, moved: Window | None = None) -> None:
        was_behind, self._is_behind, old = self._is_behind, False, self._known
        if old is None or not was_behind:
            return
        self._known = new = Topology(self._world)
        self._compare_workspaces(old, new)
        self._compare_tabs(old, new, moved)
        self._compare_panes(old, new)
        for tab_id in [each for each in old.tabs if each not in new.tabs]:
            self._emit("tab_closed", **_ids("tab_id", tab_id))
        for key in [each for each in old.workspaces if each not in new.workspaces]:
            self._emit("workspace_closed", workspace_id=key, workspace=old.workspaces[key])
        self._compare_focus(old, new)
        relaid, self._relaid = self._relaid, {}
        for window in relaid:
            if window.herdr_id in new.tabs:
                self._emit("layout_updated", layout=describe.layout_snapshot(self._world, window))

    def _compare_workspaces(self, old: Topology, new: Topology) -> None:
        for key, now in new.workspaces.items():
            if (before := old.workspaces.get(key)) is None:
                self._emit("workspace_created", workspace=now)
            elif now["label"] != before["label"]:
                self._emit("workspace_renamed", workspace_id=key, label=now["label"])
            elif now["tokens"] != before["tokens"]:
                self._emit("workspace_metadata_updated", workspace=now)
            elif now["worktree"] != before["worktree"]:
                self._emit("workspace_updated", workspace=now)

    def _compare_tabs(self, old: Topology, new: Topology, moved: Window | None) -> None:
        for tab_id, window in new.tabs.items():
            if tab_id not in old.tabs:
                self._emit("tab_created", tab=describe.tab_info(self._world, window))
            elif window.label != old.labels[tab_id]:
                label = workspaces.tab_label(window)
                self._emit("tab_renamed", label=label, **_ids("tab_id", tab_id))
        for key, session in new.sessions.items():
            now = [each.herdr_id for each in workspaces.tabs_of(session)]
            before, after = [t for t in old.tabs if t in now], [t for t in now if t in old.tabs]
            if before != after:
                shifts = {tab: after.index(tab) - before.index(tab) for tab in after}
                farthest = max(after, key=lambda tab: abs(shifts[tab]))
                tab_id = moved.herdr_id if moved and moved.herdr_id in after else farthest
                self._emit(
                    "tab_moved",
                    tab_id=tab_id,
                    workspace_id=key,
                    insert_index=now.index(tab_id) + (shifts[tab_id] > 0),
                    tabs=describe.tab_list(self._world, [session]),
                )

    def _compare_panes(self, old: Topology, new: Topology) -> None:
        for pane, place in new.places.items():
            if pane not in old.places:
                self._looks[pane] = _PaneLook.of(pane)
                self._emit("pane_created", pane=describe.pane_info(self._world, pane))
            elif place != old.places[pane]:
                self._looks[pane] = _PaneLook.of(pane)
                self._emit("pane_moved", **new.move_of(self._world, pane, old))
        for pane, place in old.places.items():
            if pane not in new.places:
                del self._looks[pane]
                self._emit("pane_closed", **_ids("pane_id", place.pane_id))

    def _compare_focus(self, old: Topology, new: Topology) -> None:
        workspace_id, pane_id, tab_id = new.focus
        if workspace_id not in ("", old.focus[0]):
            self._emit("workspace_focused", workspace_id=workspace_id)
        if tab_id not in ("", old.focus[2]):
            self._emit("tab_focused", **_ids("tab_id", tab_id))
        if pane_id not in ("", old.focus[1]):
            self._emit("pane_focused", **_ids("pane_id", pane_id))

    def _compare_look(self, pane: Pane) -> None:
        if (old := self._looks.get(pane)) is None:
            return
        self._looks[pane] = new = _PaneLook.of(pane)
        ids, agent = _ids("pane_id", pane.herdr_id), new.status["agent"]
        if agent is not None and agent != old.status["agent"]:
            self._emit("pane_agent_detected", agent=agent, **ids)
        elif agent != (left := old.status["agent"]):
            final = old.status["agent_status"]
            self._emit("pane_agent_detected", agent=left, released=True, final_status=final, **ids)
        if is_status_news(old.status, new.status):
            self._emit("pane_agent_status_changed", **new.status)
        if new.description != old.description:
            self._emit("pane_updated", pane=describe.pane_info(self._world, pane))


def is_status_news(old: records.PaneStatus, new: records.PaneStatus) -> bool:
    """Not if only its ids or its agent's label have changed."""
    unimportant = dict.fromkeys(("pane_id", "workspace_id", "agent"))
    return {**old, **unimportant} != {**new, **unimportant}


def _ids(key: str, herdr_id: str) -> dict[str, str]:
    return {key: herdr_id, "workspace_id": workspace_of(herdr_id)}
