"""What the terminal shows: the server's rows, with widgets and panels laid over them."""

import asyncio
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from herdrmux.client.covering import WidgetRow, covered
from herdrmux.client.lending import Lender
from herdrmux.client.panels.manager import PanelManager
from herdrmux.console.painter import Painter
from herdrmux.late import LateModule
from herdrmux.wire.screen_protocol import Widget

if TYPE_CHECKING:
    from herdrmux.client import widget_layout
else:
    widget_layout = LateModule("herdrmux.client.widget_layout")


class TerminalPicture:
    def __init__(
        self, painter: Painter, panels: PanelManager, lender: Lender, on_resize: Callable[[], None]
    ) -> None:
        self._painter, self._panels, self._on_resize = painter, panels, on_resize
        self._lender = lender
        self._widgets: list[Widget] = []
        self._strips: list[WidgetRow] = []
        self._layout: widget_layout.WidgetLayout | None = None

    async def show_widgets_until(self, finished: asyncio.Future[Any]) -> None:
        self._layout = widget_layout.WidgetLayout(self._laid_out, self._on_resize)
        self._layout.set_widgets(self._widgets)
        await self._layout.run_until(finished)

    @property
    def is_servers_alone(self) -> bool:
        """Nothing of the client's own lies over the server's rows."""
        has_images = bool(self._painter.images.kept)
        return not (self._widgets or self._strips or has_images or self._panels.is_showing)

    def show_rows(self) -> None:
        painter = self._painter
        if painter.rows and not self._lender.has_lent:
            rows = covered(painter.rows, self._strips) if self._strips else painter.rows
            painter.paint(*self._panels.dress(rows, painter.state))

    def set_widgets(self, widgets: list[Widget]) -> None:
        self._widgets = widgets
        if self._layout is not None:
            self._layout.set_widgets(widgets)

    def _laid_out(self, strips: list[WidgetRow]) -> None:
        if strips != self._strips:
            self._strips = strips
            self.show_rows()
