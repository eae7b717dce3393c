"""An inbox as it was last drawn, and what the mouse does there."""

import time

from herdrmux.client.covering import WidgetRow
from herdrmux.client.panels.drawing import PanelCanvas
from herdrmux.client.panels.inbox import Inbox
from herdrmux.client.panels.lines import tap_at
from herdrmux.client.panels.views.page import Page, lay_out_page

_WHEEL_LINES = 3


class InboxScreen:
    def __init__(self, inbox: Inbox) -> None:
        self._inbox, self._canvas, self._page = inbox, PanelCanvas(), Page()

    def draw(self, left: int, columns: int, rows: int) -> list[WidgetRow]:
        rows -= rows >= 12  # the last is the status line's
        self._page = lay_out_page(self._inbox, columns, rows, time.time())
        return self._canvas.draw(self._page.lines, left)

    def turn_wheel(self, x: int, y: int, step: int) -> None:
        right, bottom = self._page.list_corner
        if x < right and y < bottom:
            self._inbox.move(step)
        else:
            self._inbox.scroll(-_WHEEL_LINES * step)

    def click(self, x: int, y: int) -> None:
        lines = self._page.lines
        if y < len(lines) and (tap := tap_at(lines[y], x)):
            tap()
