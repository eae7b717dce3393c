"""The mouse in copy mode: pointing, and dragging a selection."""

import asyncio

from herdrmux.commands.running.call import Call
from herdrmux.model.client import Client, Drag
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.event_names import EventName
from herdrmux.model.events import WITHIN_MODE
from herdrmux.model.panes.scrollbar import scrollbar
from herdrmux.view.modes.copy import motions
from herdrmux.view.modes.copy.cursor import DOWN, UP
from herdrmux.view.modes.copy.document import Point
from herdrmux.view.modes.copy.mode import CopyMode

# How often the text scrolls while a drag rests on the pane's first or last row.
SCROLL_SECONDS = 0.05


def point_at(mode: CopyMode, event: MouseEvent) -> None:
    """A command that a click runs acts where the click was."""
    report = event.within(mode.pane)
    if report is not None and report.button not in (4, 5):
        mode.caret.y, mode.caret.x = mode.caret.top + report.y, report.x


def begin_drag(call: Call, mode: CopyMode) -> None:
    event, client, cursor, pane = call.origin.mouse, call.caller, mode.caret, mode.pane
    if event is None or client is None:
        return
    x, row = event.start[0] - pane.x, event.start[1] - pane.y
    if not (0 <= x < pane.width and 0 <= row < pane.height):
        return
    point, grain = Point(cursor.top + row, x), cursor.grain
    # A drag from within a word or line that a click selected goes on by words or lines.
    if point.y != grain.first.y or not grain.first.x <= x <= grain.last.x:
        grain.unit = "char"
    if grain.unit == "word":
        point = max(
            motions.word_start(mode.document, point, grain.separators), Point(cursor.top, 0)
        )
    cursor.y, cursor.x = Point(point.y, 0) if grain.unit == "line" else point
    if grain.unit == "char":
        cursor.anchor()
    drag = _SelectionDrag(mode, client)
    client.drag = drag.hooks
    drag.move(event)


def drag_slider(mode: CopyMode, event: MouseEvent) -> None:
    bar, cursor, height = scrollbar(mode.pane), mode.caret, mode.pane.height
    if bar is None:
        return
    row = min(max(event.y - mode.pane.y - event.slider_grip, 0), height - len(bar.slider))
    if cursor.selection is not None:
        cursor.selection.moving = None
    cursor.scroll_by(row * (mode.document.history_size + height) // height - cursor.top)


class _SelectionDrag:
    def __init__(self, mode: CopyMode, client: Client) -> None:
        self._mode, self._client = mode, client
        self._timer: asyncio.TimerHandle | None = None
        self.hooks = Drag(self.move, self._stop_scrolling)

    def move(self, event: MouseEvent) -> None:
        mode, cursor = self._mode, self._mode.caret
        self._stop_scrolling(event)
        report = event.within(mode.pane)
        if report is None or mode.pane.mode is not mode:
            return
        sideways = report.y == cursor.y - cursor.top and report.x != cursor.x
        cursor.put_in_view(report.x, report.y)
        if not sideways:
            self._scroll()
        mode.world.publish(EventName.PANE_CHANGED, pane=mode.pane, detail=WITHIN_MODE)

    def _scroll(self) -> None:
        mode, cursor, client = self._mode, self._mode.caret, self._client
        row = cursor.y - cursor.top
        is_live = mode.pane.mode is mode and client.drag is self.hooks and not client.closed
        if is_live and row in (0, mode.pane.height - 1):
            cursor.step(UP if row == 0 else DOWN, scroll=True)
            mode.search.follow_view()
            mode.world.publish(EventName.PANE_CHANGED, pane=mode.pane, detail=WITHIN_MODE)
            self._timer = asyncio.get_running_loop().call_later(SCROLL_SECONDS, self._scroll)

    def _stop_scrolling(self, _: MouseEvent) -> None:
        if self._timer is not None:
            self._timer.cancel()
