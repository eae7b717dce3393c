"""One connection's view of the agents: their roster, one preview, and the answers that it gives.

A connection needs no attached client for this, and one that asks for nothing costs nothing.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from herdrmux.api.typist import keyboard
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.herdr.workspaces import focused_session
from herdrmux.model.operations import clients
from herdrmux.model.operations.access import is_admitted
from herdrmux.model.operations.inbox import (
    InboxOpen,
    go_to_pane,
    lead_up_to,
    preview_of,
    show_lost_agent,
)
from herdrmux.model.operations.notifying import MESSAGE_MILLISECONDS
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.server.agents.inbox.requests import Requests
from herdrmux.server.agents.inbox.rosters import Rosters
from herdrmux.system.loop.background import in_background
from herdrmux.system.loop.channel import Channel
from herdrmux.wire.frames import frame
from herdrmux.wire.roster import Preview, Roster
from herdrmux.wire.screen_protocol import MERGES

UPDATE_SECONDS = 0.1
_ATTACHING_SECONDS = 5.0
_MOST_UNSENT = 1 << 20
_NO_NEWS = (
    EventName.CLIENT_CHANGED,
    EventName.MESSAGE_SHOWN,
    EventName.PANE_BELL,
    EventName.PANE_TITLE_CHANGED,
    EventName.PANE_CHANGED,
    EventName.PANE_NOTIFICATION,
)


class Watcher:
    def __init__(self, rosters: Rosters, channel: Channel, uid: int) -> None:
        self.client: Client | None = None  # once the connection is a display too
        self._rosters, self._world, self._channel, self._uid = rosters, rosters.world, channel, uid
        self._loop = asyncio.get_running_loop()
        self._is_watching = self._is_stale = self._wraps_itself = False
        self._looked_at: Pane | None = None
        self._sent_roster: Roster | None = None
        self._sent_preview: Preview | None = None
        self._timer: asyncio.TimerHandle | None = None
        self._rests_until = 0.0
        requests = Requests(rosters, self._send, self._may_write, self._session)
        self._handlers: dict[str, Callable[..., None]] = {
            "watch": self._watch,
            "look": self._look,
            "answer": requests.answer,
            "act": requests.act,
            "index": requests.index,
            "search": requests.search,
            "reopen": requests.reopen,
            "ping": lambda: self._send("pong"),
            "go": self._go,
            "task": self._show_task,
            "inbox": self._set_inbox,
            "message": self._show_message,
            "merges": self._merge,
            "relay": self._relay,
        }

    def take(self, message: list[Any]) -> bool:
        """False if it is not about agents."""
        name, *fields = message
        if (handler := self._handlers.get(name)) is not None:
            handler(*fields)
        return handler is not None

    def _send(self, *message: object) -> None:
        if not is_admitted(self._world, self._uid):
            self._channel.close()
        elif len(self._channel.writer.backlog) < _MOST_UNSENT:
            self._channel.writer.write(frame(message))
        else:
            self._channel.close()  # its client comes back, and starts afresh

    def _watch(self, wanted: bool) -> None:
        events = self._world.events
        events.unsubscribe(self._changed)
        self._is_watching, self._sent_roster = bool(wanted), None
        if wanted:
            events.subscribe(self._changed)
            self._is_stale = True
            self._rosters.look_around()
            self._update()

    def _look(self, pane_id: int | None, wraps_itself: bool = False) -> None:
        events, self._wraps_itself = self._world.events, wraps_itself
        events.unsubscribe(self._printed)
        self._looked_at = None if pane_id is None else self._world.panes.get(pane_id)
        self._sent_preview = None
        if self._looked_at is not None:
            events.subscribe(self._printed, EventName.PANE_OUTPUT)
            self._update()

    def _changed(self, event: Event) -> None:
        if event.name == EventName.NOTIFICATION and not self._channel.closed:
            facts, number = self._world.facts, self._world.counters["notice"]
            identity = f"{facts.host}/{facts.pid}/{facts.started}/{number}"
            self._send("notification", identity, *event.detail.split("\n"))
        elif event.name not in _NO_NEWS:
            self._is_stale = True
            self._update_soon()

    def _printed(self, event: Event) -> None:
        if event.pane is self._looked_at:
            self._update_soon()

    def _update_soon(self) -> None:
        if self._timer is None:
            self._timer = self._loop.call_at(self._rests_until, self._update)

    def _update(self) -> None:
        if self._timer is not None:
            self._timer.cancel()
        self._timer, self._rests_until = None, self._loop.time() + UPDATE_SECONDS
        if self._channel.closed:
            self._world.events.unsubscribe(self._changed)
            self._world.events.unsubscribe(self._printed)
            return
        if self._channel.writer.backlog:
            self._rests_until += 5 * UPDATE_SECONDS
            self._update_soon()
            return
        if self._is_watching and self._is_stale:
            self._is_stale, roster = False, self._rosters.roster(self.client)
            if roster != self._sent_roster:
                self._sent_roster = roster
                self._send("roster", self._world.clock(), *roster)
        if self._looked_at is not None:
            preview = preview_of(self._world, self._looked_at, self._wraps_itself)
            if preview != self._sent_preview:
                self._sent_preview = preview
                self._send("preview", *preview)
                if preview.is_question and self._wraps_itself:
                    self._send("lead-up", lead_up_to(self._world, self._looked_at))

    def _session(self) -> Session | None:
        return (self.client and self.client.session) or focused_session(self._world)

    def _may_write(self) -> bool:
        world, client = self._world, self.client
        is_read_only = client is not None and "read-only" in client.flags
        is_guest_who_looks = not world.guests.get(self._uid, True)
        return is_admitted(world, self._uid) and not (is_read_only or is_guest_who_looks)

    def _go(self, session_id: int, pane_id: int | None) -> None:
        world, client = self._world, self.client
        pane = None if pane_id is None else world.panes.get(pane_id)
        session = world.sessions.get(session_id)
        if client is None or client.session is None:
            return
        if pane is not None and self._may_write():
            go_to_pane(world, client, pane)
        elif pane_id is not None and pane_id in world.lost_agents and self._may_write():
            show_lost_agent(world, client, pane_id)
        elif session is not None:
            go_to_pane(world, client, session.current.window.active)

    def _show_task(self, verb: str, pane_id: int | None) -> None:
        async def show(client: Client) -> None:
            # A client that has come from another machine for this is still attaching.
            await keyboard.soon(lambda: client.session, _ATTACHING_SECONDS)
            if client.session is not None and self._may_write():
                pane = None if pane_id is None else self._world.panes.get(pane_id)
                pane = pane or client.session.current.window.active
                await self._rosters.task_screens.show(client, verb, pane)

        if self.client is not None:
            in_background(show(self.client))

    def _set_inbox(self, is_open: bool) -> None:
        client = self.client
        if client is not None and isinstance(client.overlay, InboxOpen) and not is_open:
            client.overlay.is_closed = True
            clients.set_overlay(self._world, client, None)

    def _show_message(self, text: str) -> None:
        client = self.client
        if client is not None and client.session is not None and client.prompt is None:
            clients.show_message(self._world, client, str(text)[:1000], MESSAGE_MILLISECONDS)

    def _merge(self, merges: bool) -> None:
        if self.client is not None:
            (self.client.flags.add if merges else self.client.flags.discard)(MERGES)

    def _relay(self, identity: str, title: str, body: str) -> None:
        if self.client is not None and self._may_write():
            self._rosters.notifier.relay(self.client, str(identity), str(title), str(body))
