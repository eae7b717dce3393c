"""Mouse reports as keys such as MouseDown1Pane, with what each landed on."""

import asyncio
from collections.abc import Awaitable, Callable
from dataclasses import replace
from functools import partial

from herdrmux.commands.running.queue import CommandQueue
from herdrmux.model.client import Client
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.session import Session
from herdrmux.terminal.input.keys import Key, Mouse
from herdrmux.view.composer import Composer
from herdrmux.view.pointing import in_window

CLICK_SECONDS = 0.3
_WHEEL = {4: "WheelUp", 5: "WheelDown"}

Route = Callable[[Key, MouseEvent], Awaitable[None] | None]


class MouseInput:
    """A report is named in its turn: the binding for the one before may have begun a drag."""

    def __init__(
        self, client: Client, composer: Composer, queue: CommandQueue, route: Route
    ) -> None:
        self._client, self._composer, self._queue, self._route = client, composer, queue, route
        self._last = Mouse(0, 0, 0, False)
        self._dragged_button = 0
        self._slider: MouseEvent | None = None  # where a drag took hold of a scrollbar
        self._clicks, self._clicked = 0, Mouse(0, 0, 0, False)
        self._click_timer: asyncio.TimerHandle | None = None

    def take(self, report: Mouse) -> Awaitable[None] | None:
        client, session, last, self._last = self._client, self._client.session, self._last, report
        if session is None:
            return None
        is_drag = report.is_motion and report.button > 0
        if is_drag and self._dragged_button and report[1:3] == last[1:3]:
            return None
        # A drag belongs to whatever it started on.
        place, event = self._locate(
            session, last if is_drag and not self._dragged_button else report
        )
        x, y = in_window(client, report)
        event = replace(event, report=report, x=x, y=y, start=in_window(client, last))
        if is_drag:
            if not self._dragged_button and place == "ScrollbarSlider":
                self._slider = event
            self._dragged_button = report.button if place else self._dragged_button
            if client.drag is not None:
                return client.drag.move(event)
            action = f"MouseDrag{report.button}"
        elif report.button in _WHEEL:
            action = _WHEEL[report.button]
        elif self._dragged_button:
            action = f"MouseDragEnd{self._dragged_button}"
            self._let_go(event)
        elif report.is_motion:
            action = "MouseMove"
        elif report.released:
            action = f"MouseUp{report.button or last.button}"
            self._let_go(event)
        else:
            action = self._press(report)
        return self._route(Key(action + place, report.modifiers), event) if place else None

    def _locate(self, session: Session, report: Mouse) -> tuple[str, MouseEvent]:
        if self._slider is not None:
            return "ScrollbarSlider", self._slider
        return self._composer.locate(session, report)

    def _let_go(self, event: MouseEvent) -> None:
        drag, self._client.drag, self._slider = self._client.drag, None, None
        if drag is not None and drag.release is not None:
            drag.release(event)
        self._dragged_button = 0

    def _press(self, report: Mouse) -> str:
        if self._click_timer is not None:
            self._click_timer.cancel()
        self._clicks = self._clicks % 3 + 1 if report.code == self._clicked.code else 1
        self._clicked = report
        self._click_timer = asyncio.get_running_loop().call_later(CLICK_SECONDS, self._clicks_ended)
        return ("MouseDown", "SecondClick", "TripleClick")[self._clicks - 1] + str(report.button)

    def _clicks_ended(self) -> None:
        if self._clicks == 2:  # only now is it known not to be a triple click
            self._queue.add(partial(self._double_click, self._clicked))
        self._clicks = 0

    def _double_click(self, report: Mouse) -> Awaitable[None] | None:
        if self._client.session is None:
            return None
        place, event = self._locate(self._client.session, report)
        key = Key(f"DoubleClick{report.button}{place}", report.modifiers)
        return self._route(key, event) if place else None
