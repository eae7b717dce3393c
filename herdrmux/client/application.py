"""The prompt_toolkit application. Its renderer draws only while one of its widgets is open."""

import asyncio
from collections.abc import Callable
from typing import Any, TypeVar

from prompt_toolkit.application import Application
from prompt_toolkit.formatted_text import StyleAndTextTuples
from prompt_toolkit.input import create_pipe_input
from prompt_toolkit.layout import Float, FloatContainer, Layout, Window
from prompt_toolkit.layout.controls import UIContent, UIControl
from prompt_toolkit.output import ColorDepth
from prompt_toolkit.renderer import Renderer
from prompt_toolkit.styles import default_ui_style

from herdrmux.client.painter import Painter
from herdrmux.client.widgets import build_widget
from herdrmux.terminal import style as attr
from herdrmux.terminal.colours import INDEXED, RGB, components
from herdrmux.wire.screen_protocol import Widget

T = TypeVar("T")

_BASIC_COLOURS = (
    *("black", "red", "green", "yellow", "blue", "magenta", "cyan", "gray"),
    *("brightblack", "brightred", "brightgreen", "brightyellow"),
    *("brightblue", "brightmagenta", "brightcyan", "white"),
)
_ATTRIBUTES = {
    attr.BOLD: "bold",
    attr.ITALIC: "italic",
    attr.ANY_UNDERLINE: "underline",
    attr.BLINK: "blink",
    attr.REVERSE: "reverse",
    attr.HIDDEN: "hidden",
    attr.STRIKE: "strike",
}


class ClientApplication:
    """`on_redraw` is called whenever prompt_toolkit would draw, which includes every resize."""

    def __init__(self, painter: Painter, on_redraw: Callable[[], None]) -> None:
        self._painter, self._on_redraw = painter, on_redraw
        self._floats: list[Float] = []
        self._application: Application[None] | None = None

    async def run_until(self, finished: asyncio.Future[T]) -> T:
        output, rows = (
            self._painter.output,
            Window(_CachedRows(self._painter), always_hide_cursor=True),
        )
        with create_pipe_input() as self.input:
            self._application = application = Application[None](
                Layout(FloatContainer(rows, self._floats)),
                full_screen=True,
                color_depth=ColorDepth.DEPTH_8_BIT,
                terminal_size_polling_interval=None,
                input=self.input,
                output=output,
            )
            application.renderer = _OverlayRenderer(
                default_ui_style(), output, self._floats, self._on_redraw
            )
            await application.run_async(
                lambda: finished.add_done_callback(lambda _: application.exit()),
                set_exception_handler=False,
                handle_sigint=False,
            )
        return finished.result()

    def show_rows(self) -> None:
        if self._floats and self._application is not None:
            self._application.invalidate()
        else:
            self._painter.paint()

    def set_widgets(self, widgets: list[Widget]) -> None:
        floats = [each for each in map(build_widget, widgets) if each is not None]
        self.set_overlay(floats[0] if floats else None)

    def set_overlay(self, overlay: Float | None) -> None:
        self._floats[:] = [overlay] if overlay is not None else []
        if overlay is not None and self._application is not None:
            # The renderer moves the cursor relatively, from where it believes it to be.
            self._application.renderer.reset(leave_alternate_screen=False)
            self._painter.output.cursor_goto(0, 0)
        else:
            self._painter.output.show_cursor()
            self._painter.forget_terminal()
        self.show_rows()


class _OverlayRenderer(Renderer):
    def __init__(
        self, style: Any, output: Any, floats: list[Float], on_redraw: Callable[[], None]
    ) -> None:
        self._floats, self._on_redraw = floats, on_redraw
        super().__init__(style, output)

    def render(self, app: Application[Any], layout: Layout, is_done: bool = False) -> None:
        self._on_redraw()
        if self._floats and not is_done:
            super().render(app, layout)

    def erase(self, leave_alternate_screen: bool = True) -> None:
        if self._floats:
            self.reset(leave_alternate_screen=False)
            self.output.cursor_goto(0, 0)

    def request_absolute_cursor_position(self) -> None:
        """The whole screen is ours, so there is nothing to ask."""


class _CachedRows(UIControl):
    def __init__(self, painter: Painter) -> None:
        self._painter = painter

    def create_content(self, width: int, height: int) -> UIContent:
        rows = self._painter.rows

        def line(y: int) -> StyleAndTextTuples:
            return [(_fragment_style(*style[:4]), text) for text, _, style in rows[y]]

        return UIContent(line, line_count=min(len(rows), height))


def _fragment_style(fg: int, bg: int, underline_colour: int, attrs: int) -> str:
    names = [name for bits, name in _ATTRIBUTES.items() if attrs & bits]
    return " ".join([f"fg:{_fragment_colour(fg)}", f"bg:{_fragment_colour(bg)}", *names])


def _fragment_colour(colour: int) -> str:
    parts = components(colour)
    if parts is None:
        return "default"
    index = colour - 82 if 90 <= colour <= 97 else colour & ~INDEXED
    return (
        f"#{bytes(parts).hex()}" if colour & RGB or index > 15 else f"ansi{_BASIC_COLOURS[index]}"
    )
