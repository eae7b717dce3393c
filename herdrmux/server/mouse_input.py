"""Mouse reports as keys such as MouseDown1Pane, with what each landed on."""

import asyncio
from collections.abc import Callable
from dataclasses import replace

from herdrmux.model.client import Client
from herdrmux.model.mouse import MouseEvent
from herdrmux.model.session import Session
from herdrmux.model.viewport import viewport
from herdrmux.terminal.keys import Key, Mouse
from herdrmux.view.composer import Composer
from herdrmux.view.status import status_top, window_top

CLICK_SECONDS = 0.3
_STATUS_PLACES = {"": "StatusDefault", "left": "StatusLeft", "right": "StatusRight"}


class MouseInput:
    def __init__(
        self, client: Client, composer: Composer, deliver: Callable[[Key, MouseEvent], None]
    ) -> None:
        self._client, self._composer, self._deliver = client, composer, deliver
        self._last = Mouse(0, 0, 0, False)
        self._dragging = False
        self._clicks = 0
        self._click_timer: asyncio.TimerHandle | None = None

    def take(self, report: Mouse) -> None:
        client, last, self._last = self._client, self._last, report
        if client.session is None:
            return None
        is_drag = report.is_motion and report.button > 0
        # A drag belongs to whatever it started on.
        place, event = self._locate(
            client.session, last if is_drag and not self._dragging else report
        )
        x, y = self._in_window(report)
        event = replace(event, report=report, x=x, y=y, start=self._in_window(last))
        if is_drag and client.drag is not None:
            return client.drag.move(event)
        if is_drag:
            action, self._dragging = f"MouseDrag{report.button}", True
        elif report.button in (4, 5):
            action = "WheelUp" if report.button == 4 else "WheelDown"
        elif report.is_motion:
            action = "MouseMove"
        elif report.released:
            action = self._release(event, report.button or last.button)
        else:
            action = self._press(report, last, place, event)
        return self._deliver(Key(action + place, report.modifiers), event) if place else None

    def _release(self, event: MouseEvent, button: int) -> str:
        drag, self._client.drag = self._client.drag, None
        if drag is not None and drag.release is not None:
            drag.release(event)
        dragged, self._dragging = self._dragging, False
        return f"Mouse{'DragEnd' if dragged else 'Up'}{button}"

    def _press(self, report: Mouse, last: Mouse, place: str, event: MouseEvent) -> str:
        if self._click_timer is not None:
            self._click_timer.cancel()
        self._clicks = self._clicks % 3 + 1 if last.button in (0, report.button) else 1
        double = Key(f"DoubleClick{report.button}{place}", report.modifiers)
        self._click_timer = asyncio.get_running_loop().call_later(
            CLICK_SECONDS, self._clicks_ended, double, event
        )
        return ("MouseDown", "SecondClick", "TripleClick")[self._clicks - 1] + str(report.button)

    def _clicks_ended(self, double: Key, event: MouseEvent) -> None:
        if self._clicks == 2:  # only now is it known not to be a triple click
            self._deliver(double, event)
        self._clicks = 0

    def _in_window(self, report: Mouse) -> tuple[int, int]:
        view = viewport(self._client)
        return report.x + view.x, report.y - window_top(self._client) + view.y

    def _locate(self, session: Session, report: Mouse) -> tuple[str, MouseEvent]:
        x, y = self._in_window(report)
        event, line = (
            MouseEvent(report, x, y, (x, y), session.current),
            report.y - status_top(self._client),
        )
        if 0 <= line < len(self._composer.status):
            ranges = self._composer.status[line].ranges
            name = next((each.name for each in ranges if each.start <= report.x < each.end), "")
            kind, _, argument = name.partition("|")
            link = session.links.get(int(argument)) if kind == "window" else session.current
            return _STATUS_PLACES.get(kind, "Status"), replace(
                event, link=link, status_line=line, status_range=name
            )
        pane = session.current.window.pane_at(x, y)
        if pane is None:
            return "", event
        return "Pane" if event.within(pane) else "Border", replace(event, pane=pane)
