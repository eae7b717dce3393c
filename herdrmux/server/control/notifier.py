"""When a control client hears of events, pane output and subscribed formats."""

import asyncio
import logging
from dataclasses import replace

from herdrmux.commands.running.runner import Runner
from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.clients.control import ControlState
from herdrmux.model.clients.control_notifications import (
    NOTIFIED,
    notification,
    subscription_changes,
)
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.control import wants_output
from herdrmux.model.operations.sizing import fit_windows
from herdrmux.server.control.blocks import Blocks
from herdrmux.server.control.outbox import Outbox

_SUBSCRIPTION_SECONDS = 1.0
_OWN_EVENTS = (EventName.CLIENT_FLOW_CHANGED, EventName.CLIENT_CHANGED, EventName.PANE_CLOSED)

log = logging.getLogger(__name__)


class ControlNotifier:
    """Events wait until the client's commands have run, as in tmux. Output never overtakes them."""

    def __init__(
        self,
        client: Client,
        state: ControlState,
        runner: Runner,
        blocks: Blocks,
        outbox: Outbox,
    ) -> None:
        self._client, self._state, self._blocks, self._outbox = client, state, blocks, outbox
        self._runner, self._loop = runner, asyncio.get_running_loop()
        self._formats = replace(runner.formats, client=client)
        self._waiting: list[Event] = []
        self._holds_output = False
        self._timer: asyncio.TimerHandle | None = None
        events = self._formats.world.events
        events.subscribe(self._notice, *NOTIFIED)
        events.subscribe(self._take_output, EventName.PANE_OUTPUT)
        events.subscribe(self._follow_requests, *_OWN_EVENTS)

    def resume(self) -> None:
        """A block has ended. The next may show what a pane printed, so that has to go first."""
        if self._holds_output:
            self._flush()
        elif self._waiting:
            self._loop.call_soon(self._flush_if_idle)

    @property
    def is_idle(self) -> bool:
        return not self._waiting

    def close(self) -> None:
        self._flush()
        for listener in (self._notice, self._take_output, self._follow_requests):
            self._formats.world.events.unsubscribe(listener)
        if self._timer is not None:
            self._timer.cancel()

    def _notice(self, event: Event) -> None:
        if not self._waiting:
            self._loop.call_soon(self._flush_if_idle)
        self._waiting.append(event)

    def _take_output(self, event: Event) -> None:
        pane, client = event.pane, self._client
        if pane and wants_output(client, pane) and pane not in self._state.turned_off:
            if self._waiting:
                self._waiting.append(event)
                self._holds_output = True
            else:
                self._outbox.add_output(pane, event.data)

    def _flush_if_idle(self) -> None:
        if self._runner.lists_paused and not self._holds_output:
            self._loop.call_soon(self._flush_if_idle)
        elif self._waiting and not self._blocks.unfinished:
            fit_windows(self._formats.world)  # nothing draws for a control client
            self._flush()

    def _flush(self) -> None:
        events, self._waiting, self._holds_output = self._waiting, [], False
        for event in events:
            if event.name == EventName.PANE_OUTPUT and event.pane is not None:
                self._outbox.add_output(event.pane, event.data)
            elif line := notification(event, self._client, self._formats):
                self._outbox.add_text(line + "\n")

    def _follow_requests(self, event: Event) -> None:
        state, pane = self._state, event.pane
        if event.name == EventName.PANE_CLOSED and pane is not None:
            state.paused.discard(pane)
            state.turned_off.discard(pane)
        elif event.client is self._client:
            if pane in state.paused or "no-output" in self._client.flags:
                self._outbox.discard(pane)
            if state.subscriptions and self._timer is None:
                self._timer = self._loop.call_later(_SUBSCRIPTION_SECONDS, self._report_changes)

    def _report_changes(self) -> None:
        self._timer = None
        if self._state.subscriptions:
            self._timer = self._loop.call_later(_SUBSCRIPTION_SECONDS, self._report_changes)
        try:
            for line in subscription_changes(self._client, self._formats):
                self._outbox.add_text(line + "\n")
        except UserError as error:
            log.debug("cannot expand a subscription of %s: %s", self._client.name, error)
