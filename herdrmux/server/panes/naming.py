"""`automatic-rename`. A quiet window costs nothing."""

import asyncio

from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.operations.windows import rename_window
from herdrmux.model.targets.target import target_of_window
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.window import Window

_INTERVAL_SECONDS = 0.25
_TRIGGERS = (
    EventName.PANE_OUTPUT,
    EventName.PANE_CREATED,
    EventName.WINDOW_PANE_CHANGED,
    EventName.PANE_MODE_CHANGED,
    EventName.PANE_DIED,
)


class WindowNamer:
    def __init__(self, formats: FormatContext) -> None:
        self._world, self._formats = formats.world, formats
        self._due: set[Window] = set()
        self._world.events.subscribe(self._notice, *_TRIGGERS)
        self._world.events.subscribe(self._option_changed, EventName.OPTION_CHANGED)

    def _notice(self, event: Event) -> None:
        self._schedule(event.pane.window if event.pane else event.window)

    def _option_changed(self, event: Event) -> None:
        if event.detail.startswith("automatic-rename"):
            for window in self._world.windows.values():
                self._schedule(window)

    def _schedule(self, window: Window | None) -> None:
        if window is not None and window not in self._due:
            self._due.add(window)
            asyncio.get_running_loop().call_later(_INTERVAL_SECONDS, self._rename, window)

    def _rename(self, window: Window) -> None:
        self._due.discard(window)
        target = target_of_window(self._world, window)
        if target is not None and window.options.flag("automatic-rename"):
            name = self._formats.at(target).expand(window.options.text("automatic-rename-format"))
            if escape_unprintable(name) != window.name:
                rename_window(self._world, window, name, automatic=True)
