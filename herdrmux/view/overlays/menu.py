"""A menu over a client's screen."""

from collections.abc import Callable, Iterable
from typing import NamedTuple

from herdrmux.language.key_names import key_name
from herdrmux.language.styled_text import styled_width, trim_to
from herdrmux.model.client import Client, Overlay, Picture
from herdrmux.model.operations.clients import set_overlay
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal import modes
from herdrmux.terminal.input.keys import Key, Mouse, Paste
from herdrmux.terminal.style import DIM
from herdrmux.view.format_draw import draw_format
from herdrmux.view.overlays.box import Box, flagged_style
from herdrmux.view.rows import Row, blank

_FRAME_CELLS = 4  # a side and a space, twice
_PAGE = 5
_STEPS = {"Up": -1, "k": -1, "BTab": -1, "Down": 1, "j": 1}
_PAGES = {"PPage": -1, "C-b": -1, "NPage": 1}
_ENDS = {"g": 0, "Home": 0, "G": -1, "End": -1}
_CANCEL = ("Escape", "C-[", "C-c", "C-g", "q")


class MenuItem(NamedTuple):
    """`name` is a format. If it expands to nothing the item is left out; to `-...`, disabled."""

    name: str
    key: Key | None = None
    command: str = ""  # for whoever opens the menu


SEPARATOR = MenuItem("")


class MenuLook(NamedTuple):
    """What is None comes from the `menu-` options."""

    lines: str | None = None
    style: str | None = None
    selected_style: str | None = None
    border_style: str | None = None


class _Entry(NamedTuple):
    item: MenuItem
    label: str = ""
    enabled: bool = False


class Menu(Overlay):
    """`on_choice` is called once, when the menu has left the client: with None if it was closed.

    With `takes_mouse`, releasing a button chooses; with `stays_open` as well, a click does.
    """

    def __init__(
        self,
        context: FormatContext,
        client: Client,
        title: str,
        items: Iterable[MenuItem],
        on_choice: Callable[[MenuItem | None], None],
        look: MenuLook = MenuLook(),  # noqa: B008
        takes_mouse: bool = True,
        stays_open: bool = False,
    ) -> None:
        self._world, self._on_choice = context.world, on_choice
        self._takes_mouse, self._stays_open = takes_mouse, stays_open
        self._entries = _entries(context, items, client.terminal.width - _FRAME_CELLS)
        widths = [styled_width(title), *(styled_width(entry.label) for entry in self._entries)]
        self.x = self.y = 0
        self.width, self.height = max(widths) + _FRAME_CELLS, len(self._entries) + 2
        self._selected: int | None = None
        self._chosen: MenuItem | None = None

        here = context.at(Target(client.session))
        self._style = flagged_style(here, "menu-style", look.style)
        self._selected_style = flagged_style(here, "menu-selected-style", look.selected_style)
        self._box = Box(
            look.lines or here.option("menu-border-lines") or "single",
            flagged_style(here, "menu-border-style", look.border_style),
            title,
        )

    def place(self, client: Client, x: int, y: int) -> bool:
        """As near as it fits. False if it is empty, or too large for the client."""
        terminal = client.terminal
        self.x = max(min(x, terminal.width - self.width), 0)
        self.y = max(min(y, terminal.height - self.height), 0)
        fits = self.width <= terminal.width and self.height <= terminal.height
        return fits and bool(self._entries)

    def open(self, client: Client, x: int, y: int) -> bool:
        """False, and no call of `on_choice`, if it cannot be shown."""
        if shown := self.place(client, x, y):
            set_overlay(self._world, client, self)
        return shown

    def select(self, index: int) -> None:
        """That item, or the next that can be chosen; beyond the end, the last."""
        enabled = self._enabled
        if enabled and index >= len(self._entries):
            self._selected = enabled[-1]
        elif enabled:
            self._selected = next((each for each in enabled if each >= index), enabled[0])

    def draw(self, client: Client) -> list[Picture]:
        rows = [self._row(index, entry) for index, entry in enumerate(self._entries)]
        return [Picture(self.x, self.y, self._box.around(rows, self.width))]

    def _row(self, index: int, entry: _Entry) -> Row | None:
        if entry.item is SEPARATOR:
            return None
        style = self._selected_style if entry.enabled and index == self._selected else self._style
        text_style = style if entry.enabled else style._replace(attrs=style.attrs | DIM)
        width, margin = self.width - _FRAME_CELLS, blank(1, style)
        return (
            margin + draw_format(entry.label, width, text_style, blank(width, style)).row + margin
        )

    def mouse_mode(self) -> int:
        return modes.MOUSE_MOTION if self._takes_mouse else 0

    def resize(self, client: Client) -> None:
        self.place(client, self.x, self.y)

    def close(self) -> None:
        self._on_choice(self._chosen)

    def take(self, event: Key | Mouse | Paste, client: Client) -> bool:
        if self.is_ended_by(event):
            set_overlay(self._world, client, None)
        return True

    def is_ended_by(self, event: Key | Mouse | Paste) -> bool:
        """Act on an event. Whoever shows the menu closes it once this is true."""
        if isinstance(event, Mouse):
            return self._point(event) if self._takes_mouse else event.released or event.button != 1
        return isinstance(event, Key) and self._press(event)

    @property
    def _enabled(self) -> list[int]:
        return [index for index, entry in enumerate(self._entries) if entry.enabled]

    def _press(self, key: Key) -> bool:
        name, enabled = key_name(key), self._enabled
        for index in enabled:
            if self._entries[index].item.key == key:
                self._selected = index
                return self._choose()
        if enabled and name in _STEPS:
            ahead = self._ahead(_STEPS[name])
            self._selected = ahead[0] if ahead else enabled[:: _STEPS[name]][0]
        elif enabled and name in _PAGES:
            ahead, end = self._ahead(_PAGES[name]), enabled[-1] if name == "NPage" else 0
            self._selected = ahead[_PAGE - 1] if len(ahead) >= _PAGE else end
        elif enabled and name in _ENDS:
            self._selected = enabled[_ENDS[name]]
        return self._choose() if name == "Enter" else name in _CANCEL

    def _ahead(self, direction: int) -> list[int]:
        """The items that can be chosen beyond the selected one, nearest first."""
        here = -1 if self._selected is None else self._selected
        return [index for index in self._enabled[::direction] if (index - here) * direction > 0]

    def _point(self, mouse: Mouse) -> bool:
        index = mouse.y - self.y - 1
        inside = self.x <= mouse.x <= self.x + self.width and 0 <= index < len(self._entries)
        no_button = mouse.released or not mouse.button
        is_click = not mouse.is_motion and mouse.button not in (4, 5)
        if inside and (is_click if self._stays_open else no_button):
            return self._choose()
        self._selected = index if inside else None
        return not inside and (is_click and not no_button if self._stays_open else no_button)

    def _choose(self) -> bool:
        if self._selected is None:
            return True
        entry = self._entries[self._selected]
        self._chosen = entry.item if entry.enabled else None
        return entry.enabled or not self._stays_open


def _entries(context: FormatContext, items: Iterable[MenuItem], room: int) -> list[_Entry]:
    entries: list[_Entry] = []
    for item in items:
        if not item.name:
            if entries and entries[-1].item is not SEPARATOR:
                entries.append(_Entry(SEPARATOR))
        elif name := context.expand(item.name):
            enabled = not name.startswith("-")
            label = _label(name, key_name(item.key) if item.key and enabled else "", room)
            entries.append(_Entry(item, label if enabled else label.removeprefix("-"), enabled))
    return entries


def _label(name: str, key: str, room: int) -> str:
    """In a narrow client a long key's name gives way first, then the start of the item's."""
    hint, width = f" #[align=right]({key})", styled_width(name)
    needed = styled_width(hint)
    if key and needed <= room // 4:
        room -= needed
    elif width + needed >= room:
        key = ""
    if width > room:
        name = (trim_to(name, 1 - room) if room > 1 else "") + ">"
    return f"{name}#[default]{hint}" if key else name
