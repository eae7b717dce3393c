"""What all pickers share: moving, tags, search, filter, sorting and the preview's frame."""

from abc import abstractmethod
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from itertools import starmap
from string import ascii_lowercase, digits
from typing import Generic

from herdrmux.errors import UserError
from herdrmux.language.key_names import NO_KEY, key_name, parse_key
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.clients import show_message
from herdrmux.model.operations.layouts import set_zoom
from herdrmux.model.operations.panes import enter_mode, leave_mode, select_pane
from herdrmux.model.pane import Pane, PaneMode
from herdrmux.model.targets.target import Target, target_of_window
from herdrmux.model.variables.context import FormatContext
from herdrmux.terminal.input.keys import ENTER, META, Key, Mouse
from herdrmux.terminal.style import Style
from herdrmux.terminal.width import text_width
from herdrmux.view.modes.pickers.canvas import Canvas
from herdrmux.view.modes.pickers.following import Follower
from herdrmux.view.modes.pickers.host import MenuEntry, PickerHost
from herdrmux.view.modes.pickers.listing import Listing
from herdrmux.view.modes.pickers.settings import PreviewSize, Settings
from herdrmux.view.modes.pickers.tree import Node, T, Tree
from herdrmux.view.rows import Row, blank, cut, text_row
from herdrmux.view.status import option_style

Wanted = Callable[[T], bool]

_TAG = Key("t")
TAG_ENTRIES = (
    MenuEntry("Tag", _TAG),
    MenuEntry("Tag All", Key("\x14")),  # C-t, which tmux's menu shows as [DC4]
    MenuEntry("Tag None", Key("T")),
)
CANCEL_ENTRY = MenuEntry("Cancel", Key("q"))
_PREVIEW_MENU = (
    MenuEntry("Scroll Left", Key("<")),
    MenuEntry("Scroll Right", Key(">")),
    None,
    CANCEL_ENTRY,
)
_SHORTCUTS = (*map(Key, digits), *(Key(letter, META) for letter in ascii_lowercase))


class Picker(PaneMode, Generic[T]):
    orders: tuple[str, ...] = ()
    menu: tuple[MenuEntry | None, ...] = ()

    def __init__(
        self, host: PickerHost, formats: FormatContext, origin: Target, settings: Settings
    ) -> None:
        assert origin.pane is not None
        self.host, self.formats, self.world = host, formats, formats.world
        self.origin, self.pane, self.settings = origin, origin.pane, settings
        self.tree: Tree[T] = Tree()
        self.order = next(iter(self.orders), "")
        if settings.order.lower() in self.orders:
            self.order = settings.order.lower()
        self.reverse, self.filter = settings.reverse, settings.filter
        self._preview = settings.preview
        self._listing = Listing(self.tree, [])
        self._search = ""
        self._no_matches = self._unzooms = self._closed = False
        self._follower = Follower(self.world, host.later, self._refresh, self._reword, self._shows)

    @property
    def home(self) -> Target:
        """The picker's own pane, wherever that has moved to."""
        if self.origin.is_valid:
            return self.origin
        moved = target_of_window(self.world, self.pane.window, self.pane, self.origin.session)
        return moved or self.origin

    @abstractmethod
    def build(self, wanted: Wanted[T]) -> list[Node[T]]:
        """The items that are wanted, in `order`."""

    @abstractmethod
    def context(self, item: T) -> FormatContext: ...

    @abstractmethod
    def draw_preview(self, item: T, canvas: Canvas) -> None: ...

    @abstractmethod
    def act(self, key: str, client: Client | None) -> None:
        """Take a key, by its name, that is not one of those common to all pickers."""

    def first_selected(self) -> Hashable:
        return None

    def searched_texts(self, node: Node[T]) -> Sequence[str]:
        return (node.name,)

    def previews(self, pane: Pane) -> bool:
        """Whether the pane's output may be in the preview."""
        return False

    def badge(self, item: T) -> str:
        """Styled text to show after the item's own."""
        return ""

    def preview_title(self, node: Node[T]) -> str:
        return node.name

    def click_preview(self, x: int, client: Client) -> None:
        """`x` is counted from the picker's left edge."""

    def list_height(self, height: int) -> int:
        lines = len(self.tree.lines)
        if self._preview is PreviewSize.BIG:
            return max(min(height // 4, lines), 2)
        wanted = height // 3 * 2 if height // 3 * 2 <= lines else height // 2
        return wanted if wanted >= 10 else height

    def open(self, zoom: bool) -> None:
        """Show the picker in its pane, unless there is nothing to pick."""
        world, window = self.world, self.pane.window
        self._load()
        if not self.tree.lines:
            return
        if zoom and not window.zoomed:
            self._unzooms = True
            select_pane(world, self.pane)
            set_zoom(world, window, True)
        enter_mode(world, self.pane, self)
        self._lay_out()
        self.tree.select(self.first_selected())
        self.tree.scroll_from_start(self.tree.height)
        self._follower.start()

    def come_to_front(self) -> None:
        if self.pane.mode is not self:
            self.pane.modes.remove(self)
            enter_mode(self.world, self.pane, self)

    def leave(self) -> None:
        if self.pane.mode is self:
            leave_mode(self.world, self.pane)
        elif self in self.pane.modes:
            self.pane.modes.remove(self)
            self.close()

    def close(self) -> None:
        self._closed, window = True, self.pane.window
        self._follower.stop()
        if self._unzooms and window.links and self.pane in window.panes:
            set_zoom(self.world, window, False)

    def rebuild(self) -> None:
        """List the items again, or leave if there are none."""
        if self._closed:
            return
        self._load()
        if not self.tree.lines:
            self.leave()

    def _load(self) -> None:
        self._follower.stale, condition = False, self.filter
        try:
            roots = self.build(lambda item: not condition or self.context(item).holds(condition))
        except UserError:
            self.filter = None  # it would fail again, and as slowly, at every change
            raise
        self._no_matches = not roots
        self.tree.replace(roots or self.build(lambda _: True))
        self._lay_out()

    def _lay_out(self) -> None:
        tree, height = self.tree, self.pane.height
        wanted = height if self._preview is PreviewSize.OFF else self.list_height(height)
        tree.height = wanted if height - wanted >= 2 else height
        tree.move_to(tree.cursor)
        self._listing = Listing(tree, list(starmap(self._shortcut, enumerate(tree.lines))))

    def _shortcut(self, line: int, node: Node[T]) -> Key | None:
        if self.settings.key_format is None:
            return _SHORTCUTS[line] if line < len(_SHORTCUTS) else None
        context = self.context(node.item)
        context = replace(context, extra={**context.extra, "line": line})
        key = parse_key(expand(context, self.settings.key_format))
        return None if key == NO_KEY else key

    def describer(self, item: T) -> Callable[[], str]:
        return lambda: expand(self.context(item), self.settings.format)

    def _refresh(self) -> None:
        if self._follower.stale:
            self.rebuild()

    def _reword(self) -> None:
        for node in self.tree.lines:
            node.forget_text()
        if self.pane.mode is self and self.world.viewers(self.pane.window):
            self.world.publish(EventName.PANE_CHANGED, pane=self.pane)

    def _shows(self, pane: Pane) -> bool:
        return self.preview_size is not None and self.previews(pane)

    def resize(self, width: int, height: int) -> None:
        old_height = self.tree.height
        self._lay_out()
        self._scroll_afresh(old_height)

    @property
    def preview_size(self) -> tuple[int, int] | None:
        width, height = self.pane.width - 4, self.pane.height - self.tree.height - 2
        return (width, height) if width > 0 and height > 2 else None

    def rows(self, width: int, height: int) -> list[Row]:
        highlight = option_style(self.formats.at(self.home), "mode-style")
        rows = self._listing.rows(width, highlight, self.badge)
        if self.tree.lines and (size := self.preview_size):
            self.draw_preview(self.tree.current.item, preview := Canvas(*size))
            rows += preview.framed(self._caption(width - 2, highlight))
        return rows + [blank(width)] * (height - len(rows))

    def _caption(self, room: int, highlight: Style) -> Row:
        title = f" {self.preview_title(self.tree.current)}"
        if self.orders:
            title += f" (sort: {self.order}{', reversed' * self.reverse})"
        if text_width(title) > room:
            return []
        state = "no matches" if self._no_matches else "active"
        if self.filter is None or text_width(f"{title} (filter: {state}) ") > room:
            return cut(text_row(f"{title} "), 0, room)
        shown = text_row(state, highlight) if self._no_matches else text_row(state)
        return text_row(f"{title} (filter: ") + shown + text_row(") ")

    def press(self, key: Key, client: Client | None, mouse: Mouse | None = None) -> None:
        with self._acting(client):
            if self._closed:
                return
            if mouse is not None and client is not None:
                self._click(key_name(key), mouse, client)
            elif key in self._listing.keys:
                self.tree.move_to(self._listing.keys.index(key))
                self.act("Enter", client)
            elif not self._navigate(name := key_name(key)) and not self._arrange(name, client):
                self.act(name, client)

    def press_sent(self, key: Key, client: Client | None) -> None:
        """From a script or a menu, `t` does not move on to the next line."""
        if key != _TAG:
            self.press(key, client)
            return
        with self._acting(client):
            if not self._closed and self.tree.current.taggable:
                self.tree.toggle_tag()

    @contextmanager
    def _acting(self, client: Client | None) -> Iterator[None]:
        """Act on the items as they are now, show any error, and then what came of it."""
        try:
            self._refresh()
            yield
            self._refresh()
        except UserError as error:
            if client is not None:
                show_message(self.world, client, str(error)[:1].upper() + str(error)[1:])
        self.world.publish(EventName.PANE_CHANGED, pane=self.pane)

    def _navigate(self, key: str) -> bool:
        tree, node = self.tree, self.tree.current
        match key:
            case "Up" | "k" | "C-p" | "WheelUpPane":
                tree.move(-1, wrap=True)
            case "Down" | "j" | "C-n" | "WheelDownPane":
                tree.move(1, wrap=True)
            case "PPage" | "C-b":
                tree.move(-tree.height)
            case "NPage" | "C-f":
                tree.move(tree.height)
            case "Home" | "g":
                tree.move_to(0)
            case "End" | "G":
                tree.move_to(len(tree.lines))
            case "Left" | "h" | "-":
                closing = node.parent if node.is_flat or not node.expanded else node
                if closing is None:
                    tree.move(-1)
                else:
                    tree.select(closing.identity)
                    self.set_expanded([closing], False)
            case "Right" | "l" | "+":
                tree.move(1) if node.is_flat or node.expanded else self.set_expanded([node], True)
            case "M--" | "M-+":
                self.set_expanded(tree.roots, key == "M-+")
            case "n" | "N":
                self._find(1 if key == "n" else -1)
            case _:
                return False
        return True

    def _arrange(self, key: str, client: Client | None) -> bool:
        match key:
            case "q" | "Escape" | "C-[" | "C-g":
                self.leave()
            case "t" if self.tree.current.taggable:
                self.tree.toggle_tag()
                self.tree.move(1)
            case "T" | "C-t" | "[DC4]":
                self.tree.tag_all(key != "T")
            case "/" | "?" | "C-s":
                self.ask(client, "(search) ", "", self._search_for, "search")
            case "f":
                self.ask(client, "(filter) ", self.filter or "", self._filter_by, "search")
            case "O" if self.orders:
                self.order = self.orders[(self.orders.index(self.order) + 1) % len(self.orders)]
                self.rearranged()
            case "r":
                self.reverse = not self.reverse
                self.rearranged()
            case "v":
                self._preview = PreviewSize((self._preview.value + 1) % len(PreviewSize))
                self.rearranged()
            case _:
                return False
        return True

    def rearranged(self) -> None:
        height = self.tree.height
        self.rebuild()
        self._scroll_afresh(height)

    def _scroll_afresh(self, old_height: int) -> None:
        """As in tmux, a list that has grown taller keeps the lines above it out of view."""
        tree = self.tree
        tree.scroll_from_start(tree.height if tree.cursor >= tree.height else old_height)

    def set_expanded(self, nodes: Sequence[Node[T]], expanded: bool) -> None:
        self.tree.set_expanded(nodes, expanded)
        self.resize(self.pane.width, self.pane.height)

    def reveal(self, node: Node[T]) -> None:
        self.tree.reveal(node)
        self.resize(self.pane.width, self.pane.height)

    def _filter_by(self, text: str) -> None:
        self.filter = text or None

    def _search_for(self, text: str) -> None:
        self._search = text
        self._find(1)

    def _find(self, direction: int) -> None:
        """Text with no capitals matches in any case."""
        fold = str.lower if self._search == self._search.lower() else str

        def matches(node: Node[T]) -> bool:
            return any(self._search in fold(text) for text in self.searched_texts(node))

        if self._search and (found := self.tree.find(matches, direction)):
            self.reveal(found)

    def _click(self, key: str, mouse: Mouse, client: Client) -> None:
        tree, line = self.tree, self.tree.top + mouse.y
        in_preview = mouse.y > tree.height
        on_line = mouse.y < tree.height and line < len(tree.lines)
        if on_line and key in ("MouseDown1Pane", "MouseDown3Pane", "DoubleClick1Pane"):
            tree.move_to(line)
        if key == "DoubleClick1Pane" and on_line:
            self.press(ENTER, client)
        elif key == "MouseDown1Pane" and in_preview and self.preview_size:
            self.click_preview(mouse.x, client)
        elif key == "MouseDown3Pane":
            self.host.menu(
                client,
                "" if in_preview else tree.current.name,
                _PREVIEW_MENU if in_preview else self.menu,
                (mouse.x, mouse.y),
                partial(self.press_sent, client=client),
            )

    def ask(
        self,
        client: Client | None,
        label: str,
        text: str,
        done: Callable[[str], None],
        kind: str = "command",
    ) -> None:
        def answered(answer: str) -> None:
            self._resume(client, partial(done, answer))

        if client is not None:
            self.host.ask(client, label, text, answered, kind)

    def confirm(self, client: Client | None, question: str, action: Callable[[], None]) -> None:
        if not self.settings.confirms:
            self._resume(client, action)
        elif client is not None:
            self.host.confirm(client, question, partial(self._resume, client, action))

    def _resume(self, client: Client | None, action: Callable[[], None]) -> None:
        with self._acting(client):
            if not self._closed:
                action()
                self.rearranged()


def expand(context: FormatContext, template: str) -> str:
    """A format that is refused says why in place of its text."""
    try:
        return context.expand(template)
    except UserError as error:
        return str(error)
