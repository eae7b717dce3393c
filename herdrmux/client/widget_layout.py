"""The prompt_toolkit application: it lays out the widgets that lie over the server's rows.

Its renderer hands their cells to the painter instead of writing to the terminal. So the rows around
a widget keep every attribute, and a frame costs no layout while a widget stays as it is.
"""

import asyncio
from collections.abc import Callable
from typing import Any

from prompt_toolkit.application import Application
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.layout import Float, FloatContainer, Layout, Window
from prompt_toolkit.output import DummyOutput
from prompt_toolkit.renderer import Renderer

from herdrmux.client.covering import WidgetRow
from herdrmux.client.widget_cells import lay_out
from herdrmux.client.widgets import STYLE, build_widget
from herdrmux.wire.screen_protocol import Widget


class WidgetLayout:
    """While it runs, prompt_toolkit has the signal of a resize, and passes it to `on_resize`."""

    def __init__(
        self, on_render: Callable[[list[WidgetRow]], None], on_resize: Callable[[], None]
    ) -> None:
        self._on_render, self._on_resize = on_render, on_resize
        self._widgets: list[Widget] = []
        self._floats: list[Float] = []
        self._application: Application[None] | None = None

    async def run_until(self, finished: asyncio.Future[Any]) -> None:
        with create_pipe_input() as no_keys:
            self._application = application = Application[None](
                Layout(FloatContainer(Window(), self._floats)),
                full_screen=True,
                terminal_size_polling_interval=None,
                input=no_keys,
                output=DummyOutput(),
            )
            application.renderer = _LayoutRenderer(self._render, self._on_resize)
            await application.run_async(
                lambda: finished.add_done_callback(lambda _: application.exit()),
                set_exception_handler=False,
                handle_sigint=False,
            )

    def set_widgets(self, widgets: list[Widget]) -> None:
        built = [(widget, each) for widget in widgets if (each := build_widget(widget))]
        self._widgets, self._floats[:] = [pair[0] for pair in built], [pair[1] for pair in built]
        if self._application is not None:
            self._application.invalidate()

    def _render(self, layout: Layout) -> None:
        self._on_render(lay_out(layout, self._widgets, STYLE) if self._widgets else [])


class _LayoutRenderer(Renderer):
    def __init__(self, render: Callable[[Layout], None], on_resize: Callable[[], None]) -> None:
        self._render, self._on_resize = render, on_resize
        super().__init__(STYLE, DummyOutput())

    def render(self, app: Application[Any], layout: Layout, is_done: bool = False) -> None:
        if not is_done:
            self._render(layout)

    def erase(self, leave_alternate_screen: bool = True) -> None:
        """It has written nothing. The application asks for this at each resize, and only then."""
        self._on_resize()

    def request_absolute_cursor_position(self) -> None:
        """The whole screen is ours, so there is nothing to ask."""
