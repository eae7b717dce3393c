"""Bells, activity and silence."""

import asyncio

from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.clients import show_message
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World


class Alerts:
    def __init__(self, world: World) -> None:
        self._world, self._loop = world, asyncio.get_running_loop()
        self._silence_timers: dict[Window, asyncio.TimerHandle] = {}
        self._rung: set[Window] = set()
        world.events.subscribe(self._printed, EventName.PANE_OUTPUT)
        world.events.subscribe(
            self._appeared, EventName.PANE_CREATED, EventName.SESSION_WINDOW_CHANGED
        )
        world.events.subscribe(self._rang, EventName.PANE_BELL)
        world.events.subscribe(self._option_changed, EventName.OPTION_CHANGED)

    def _printed(self, event: Event) -> None:
        if event.pane is not None:
            self._note_activity(event.pane.window)

    def _appeared(self, event: Event) -> None:
        """Making a window, or going to it, counts as activity."""
        if event.session is not None:
            self._loop.call_soon(self._note_activity, event.session.current.window)
        elif event.pane is not None and len(event.pane.window.panes) == 1:
            self._loop.call_soon(self._note_activity, event.pane.window)

    def _note_activity(self, window: Window) -> None:
        if window.options.get("monitor-activity"):
            self._raise(window, "activity")
        if window not in self._silence_timers:
            self._await_silence(window)

    def _rang(self, event: Event) -> None:
        # A burst of bells is one bell.
        if event.pane is not None and event.pane.window not in self._rung:
            self._rung.add(event.pane.window)
            self._loop.call_soon(self._ring, event.pane.window)

    def _ring(self, window: Window) -> None:
        self._rung.discard(window)
        if window.options.flag("monitor-bell"):
            self._raise(window, "bell")

    def _option_changed(self, event: Event) -> None:
        if event.detail == "monitor-silence":
            for window in self._world.windows.values():
                if timer := self._silence_timers.pop(window, None):
                    timer.cancel()
                self._await_silence(window)

    def _await_silence(self, window: Window, already: float = 0) -> None:
        if seconds := window.options.number("monitor-silence"):
            self._silence_timers[window] = self._loop.call_later(
                seconds - already, self._check_silence, window
            )

    def _check_silence(self, window: Window) -> None:
        del self._silence_timers[window]
        quiet = self._world.clock() - window.activity
        if quiet >= window.options.number("monitor-silence"):
            self._raise(window, "silence")
        elif not window.closed:
            self._await_silence(window, quiet)

    def _raise(self, window: Window, alert: str) -> None:
        for link in window.links:
            session, is_current = link.session, link is link.session.current
            if alert in link.alerts and alert != "bell":
                continue
            if not (is_current and self._world.attached(session)):
                link.alerts.add(alert)
                self._world.publish(EventName.SESSION_CHANGED, session=session)
            if session.options.text(f"{alert}-action") in (
                "any",
                "current" if is_current else "other",
            ):
                self._world.publish(EventName(f"alert-{alert}"), session=session, window=window)
                self._announce(link, alert)

    def _announce(self, link: Link, alert: str) -> None:
        visual = link.session.options.text(f"visual-{alert}")
        where = "current window" if link is link.session.current else f"window {link.index}"
        for client in self._world.attached(link.session):
            if visual != "on":
                client.connection.send_to_terminal("\a")
            if visual != "off":
                show_message(self._world, client, f"{alert.capitalize()} in {where}")
