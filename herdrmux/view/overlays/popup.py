"""A program in a box over a client's screen."""

import sys
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import NamedTuple, Protocol

from herdrmux.model.client import Client, Overlay, Picture
from herdrmux.model.event_names import EventName
from herdrmux.model.layout.tree import Axis
from herdrmux.model.operations import input as pane_input
from herdrmux.model.operations.clients import set_overlay
from herdrmux.model.options.store import Options
from herdrmux.model.pane import Launch, Pane
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.window import Window
from herdrmux.terminal import modes
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.input.key_encoder import encode_mouse
from herdrmux.terminal.input.keys import CTRL, ESCAPE, META, Key, Mouse, Paste
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.style import Style
from herdrmux.view.overlays.box import Box
from herdrmux.view.overlays.menu import SEPARATOR, Menu, MenuItem, MenuLook
from herdrmux.view.pane_rows import PaneRows

HUNG_UP = 129  # the status of a popup that is closed while its program runs

_DISMISS = (ESCAPE, Key("c", CTRL))
_MENU = (
    MenuItem("Close", Key("q"), "close"),
    MenuItem("#{?buffer_name,Paste #[underscore]#{buffer_name},}", Key("p"), "paste"),
    SEPARATOR,
    MenuItem("Fill Space", Key("F"), "fill"),
    MenuItem("Centre", Key("C"), "centre"),
    SEPARATOR,
    MenuItem("To Horizontal Pane", Key("h"), "beside"),
    MenuItem("To Vertical Pane", Key("v"), "below"),
)


class PopupProgram(Protocol):
    """The running side of a popup, which the server provides."""

    def fit(self) -> None:
        """The popup's screen has a new size."""

    def hang_up(self) -> None: ...

    def move_to(self, pane: Pane) -> None:
        """Go on running in that pane."""


class Area(NamedTuple):
    x: int
    y: int
    width: int
    height: int


@dataclass(frozen=True)
class Closing:
    """Besides Escape and C-c once its program has ended, what closes a popup."""

    on_success: bool = False
    on_failure: bool = False
    on_any_key: bool = False


class Popup(Overlay):
    """`content` is a pane of no window's: it has a screen and a program, and no id."""

    def __init__(
        self,
        context: FormatContext,
        window: Window,
        launch: Launch,
        area: Area,
        box: Box,
        style: Style,
        closing: Closing,
    ) -> None:
        self._context, self._world = context, context.world
        self.box, self.style, self.closing = box, style, closing
        self.on_close: Callable[[int], None] = lambda status: None
        self.on_split: Callable[[Axis], None] = lambda axis: None  # to become a pane
        self.program: PopupProgram | None = None
        self._area = self._wanted = area  # a small client squeezes it, until there is room again
        options = Options(window.options)
        options.own["synchronize-panes"] = False
        self.content = Pane(-1, window, options, Emulator(*self._inside[2:]), launch)
        self._rows = PaneRows(self.content)
        self._status: int | None = None
        self._menu: Menu | None = None
        self._last_mouse = Mouse(0, 0, 0, True)
        self._grip: tuple[int, int, int] | None = None  # a drag's button, and where it took hold

    @property
    def _margin(self) -> int:
        return int(self.box.lines != "none")

    @property
    def _inside(self) -> Area:
        (x, y, width, height), margin = self._area, self._margin
        return Area(x + margin, y + margin, max(width - 2 * margin, 1), max(height - 2 * margin, 1))

    def restyle(self, client: Client, box: Box, style: Style) -> None:
        self.box, self.style = box, style
        self.resize(client)
        self._world.publish(EventName.CLIENT_CHANGED, client=client)

    def cover(self, client: Client) -> None:
        """All of the client, however that grows, and with no border."""
        self._wanted = Area(0, 0, sys.maxsize, sys.maxsize)
        self.restyle(client, Box("none", self.box.style), self.style)

    def job(self) -> tuple[str, int] | None:
        process = self.content.process
        return (" ".join(self.content.launch.argv), process.pid) if process else None

    def program_ended(self, client: Client, status: int) -> None:
        self.program, self.content.process, self._status = None, None, status
        if client.overlay is self and (
            self.closing.on_failure if status else self.closing.on_success
        ):
            set_overlay(self._world, client, None)

    def close(self) -> None:
        if self.program is not None:
            self.program.hang_up()
        self.on_close(HUNG_UP if self._status is None else self._status)

    def resize(self, client: Client) -> None:
        terminal, (x, y, width, height) = client.terminal, self._wanted
        width, height = min(width, terminal.width), min(height, terminal.height)
        x, y = min(x, terminal.width - width), min(y, terminal.height - height)
        self._area = Area(max(x, 0), max(y, 0), width, height)
        inside, content = self._inside, self.content
        if inside[2:] != (content.width, content.height):
            self._menu = None
            content.screen.resize(inside.height, inside.width)
            if self.program is not None:
                self.program.fit()

    def draw(self, client: Client) -> list[Picture]:
        colours = self.content.options.get("pane-colours") | self.content.screen.declared.colours
        self._rows.refresh(self.style, colours)
        rows = self._rows.rows
        box = self.box._replace(style=self.box.style._replace(attrs=0))
        framed = box.around([*rows], self.content.width + 2) if self._margin else rows
        menu = self._menu.draw(client) if self._menu else []
        return [Picture(self._area.x, self._area.y, framed), *menu]

    def cursor(self, client: Client) -> tuple[int, int] | None:
        cursor, inside = self.content.screen.snapshot().cursor, self._inside
        return None if self._menu or not cursor else (inside.x + cursor[0], inside.y + cursor[1])

    def mouse_mode(self) -> int:
        if self._menu is not None:
            return self._menu.mouse_mode()
        return max(modes.MOUSE_TRACKING & self.content.screen.mode, default=0)

    def program_screen(self) -> Screen | None:
        return self.content.screen if self.program and not self._menu else None

    def note_keyboard_request(self) -> None:
        pane_input.note_keyboard_request(self._world, self.content)

    def take(self, event: Key | Mouse | Paste, client: Client) -> bool:
        if (menu := self._menu) is not None:
            if menu.is_ended_by(event):
                self._menu = None
                menu.close()
        elif isinstance(event, Mouse):
            self._point(event, client)
            self._last_mouse = event
        elif isinstance(event, Paste):
            pane_input.paste(self.content, event)
        elif self._is_dismissed_by(event):
            set_overlay(self._world, client, None)
        else:
            pane_input.press_key(self._world, self.content, event, client)
        return True

    def _is_dismissed_by(self, key: Key) -> bool:
        if self._status is None:
            return key in _DISMISS and not self.closing.on_success
        return key in _DISMISS or self.closing.on_any_key

    def _point(self, mouse: Mouse, client: Client) -> None:
        (x, y, width, height), inside, last = self._area, self._inside, self._last_mouse
        is_drag = mouse.is_motion and mouse.button > 0
        asks_menu = mouse.button == 3 and not mouse.released
        in_box = x <= mouse.x < x + width and y <= mouse.y < y + height
        within = mouse._replace(x=mouse.x - inside.x, y=mouse.y - inside.y)
        on_border = not (0 <= within.x < inside.width and 0 <= within.y < inside.height)
        on_handle = within.x < 0 or (within.y < 0 and within.x < inside.width)
        if self._grip is not None and is_drag:
            self._drag(mouse, client, *self._grip)
        elif self._grip is not None:
            self._grip = None
        elif asks_menu and (not in_box or (on_handle and not mouse.modifiers)):
            self._open_menu(mouse, client)
        elif in_box and (mouse.modifiers == META or on_border):
            if is_drag and (mouse.modifiers == META or not last.is_motion):
                self._grip = last.button, last.x - x, last.y - y
        elif in_box:
            report = encode_mouse(within, self.content.screen.mode)
            self.content.write(report.decode(errors="surrogateescape"))

    def _drag(self, mouse: Mouse, client: Client, button: int, grip_x: int, grip_y: int) -> None:
        area = self._area
        width, height = mouse.x - area.x, mouse.y - area.y
        if button == 1:
            self._wanted = area._replace(x=mouse.x - grip_x, y=mouse.y - grip_y)
        elif button == 3 and min(width, height) > 2 * self._margin:
            self._wanted = area._replace(width=width, height=height)
        self.resize(client)

    def _open_menu(self, mouse: Mouse, client: Client) -> None:
        def chosen(item: MenuItem | None) -> None:
            if item is not None:
                self._do(item.command, client)

        context = replace(self._context, session=None, link=None, window=None, pane=None)
        menu = Menu(context, client, "", _MENU, chosen, MenuLook(lines="single"))
        self._menu = menu if menu.place(client, mouse.x - menu.width // 2, mouse.y) else None

    def _do(self, action: str, client: Client) -> None:
        terminal, area = client.terminal, self._area
        if action == "paste" and (buffer := self._world.buffers.top):
            self.content.write(buffer.text)
        elif action == "fill":
            self._wanted = Area(0, 0, terminal.width, terminal.height)
        elif action == "centre":
            x, y = terminal.width // 2 - area.width // 2, terminal.height // 2 - area.height // 2
            self._wanted = area._replace(x=x, y=y)
        elif action == "close":
            set_overlay(self._world, client, None)
        elif action in ("beside", "below"):
            self.on_split(Axis.X if action == "beside" else Axis.Y)
        if client.overlay is self:
            self.resize(client)
