"""Tree mode: sessions, their windows and their panes."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from functools import partial
from typing import Any

from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.operations import closing
from herdrmux.model.operations.moving import swap_windows
from herdrmux.model.operations.windows import select_window
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.window import Link
from herdrmux.terminal.input.keys import ENTER, Key, Mouse
from herdrmux.view.badges import badge_for
from herdrmux.view.modes.pickers.canvas import Canvas, glimpse
from herdrmux.view.modes.pickers.host import MenuEntry, PickerChoice
from herdrmux.view.modes.pickers.picker import CANCEL_ENTRY, TAG_ENTRIES, Picker, Wanted
from herdrmux.view.modes.pickers.settings import Level
from herdrmux.view.modes.pickers.strip import Strip, Tile
from herdrmux.view.modes.pickers.tree import Node, walk

_SESSION_ORDERS: dict[str, Callable[[Session], Any]] = {
    "index": lambda session: session.id,
    "name": lambda session: session.name,
    "time": lambda session: (-session.activity, session.name),
}
_WINDOW_ORDERS: dict[str, Callable[[Link], Any]] = {
    "index": lambda link: link.index,
    "name": lambda link: link.window.name,
    "time": lambda link: (-link.window.activity, link.window.name),
}


class SessionPicker(Picker[Target]):
    """An item is a target with only a session, with a window too, or with all three parts."""

    name = "tree-mode"
    orders = tuple(_SESSION_ORDERS)
    menu = (
        MenuEntry("Select", ENTER),
        MenuEntry("Expand", Key("Right")),
        MenuEntry("Mark", Key("m")),
        None,
        *TAG_ENTRIES,
        None,
        MenuEntry("Kill", Key("x")),
        MenuEntry("Kill Tagged", Key("X")),
        None,
        CANCEL_ENTRY,
    )
    _scroll = 0  # of the strip in the preview

    def first_selected(self) -> Hashable:
        origin = self.origin
        if self.settings.open_to == Level.PANE and len(self.pane.window.panes) > 1:
            return Target(origin.session, origin.link, origin.pane)
        return Target(
            origin.session, None if self.settings.open_to == Level.SESSION else origin.link
        )

    def context(self, item: Target) -> FormatContext:
        return self.formats.at(item)

    def build(self, wanted: Wanted[Target]) -> list[Node[Target]]:
        sessions = filter(self._is_listed, self.world.sessions.values())
        nodes = [
            self._session_node(each, wanted) for each in self._sorted(sessions, _SESSION_ORDERS)
        ]
        return [node for node in nodes if node.children]

    def _is_listed(self, session: Session) -> bool:
        """A group is listed once, by the picker's own session if that is a member."""
        if session.group is None or self.settings.whole_groups:
            return True
        members = session.group.sessions
        return session is (self.origin.session if self.origin.session in members else members[0])

    def _sorted(self, items: Iterable[Any], orders: dict[str, Callable[[Any], Any]]) -> list[Any]:
        return sorted(items, key=orders[self.order], reverse=self.reverse)

    def _session_node(self, session: Session, wanted: Wanted[Target]) -> Node[Target]:
        links = self._sorted(session.ordered_links, _WINDOW_ORDERS)
        node = self._node(Target(session), session.name)
        windows = (self._window_node(link, wanted) for link in links)
        node.children = [window for window in windows if window.children]
        node.expanded = self._starts_open(Level.SESSION)
        return node

    def _window_node(self, link: Link, wanted: Wanted[Target]) -> Node[Target]:
        node = self._node(Target(link.session, link), str(link.index))
        node.expanded = self._starts_open(Level.WINDOW)
        for pane in sorted(
            link.window.panes,
            key=lambda pane: pane.activated if self.order == "time" else pane.index,
            reverse=self.reverse,
        ):
            if wanted(item := Target(link.session, link, pane)):
                node.children.append(self._node(item, str(pane.index)))
        return node

    def _starts_open(self, level: Level) -> bool:
        """-s and -w close only what is there at the start."""
        return self.settings.open_to > level or bool(self.tree.roots)

    def _node(self, item: Target, name: str) -> Node[Target]:
        return Node(item, item, name, self.describer(item), right_aligned=item.link is not None)

    def badge(self, item: Target) -> str:
        return badge_for(self.context(item), self.settings.format)

    def searched_texts(self, node: Node[Target]) -> Sequence[str]:
        if node.item.pane is not None:
            return (self.context(node.item).variable("pane_current_command") or "",)
        return (node.item.link.window.name if node.item.link else node.name,)

    def previews(self, pane: Pane) -> bool:
        item = self.tree.current.item
        if item.pane is not None:
            return pane is item.pane
        return any(tile.pane is pane for tile in self._tiles(item)[0])

    def draw_preview(self, item: Target, canvas: Canvas) -> None:
        if item.pane is not None:
            canvas.put(0, 0, *glimpse(item.pane, canvas.width, canvas.height))
            return
        tiles, active = self._tiles(item)
        if tiles:
            Strip(len(tiles), active, canvas.width, self._scroll).draw(tiles, canvas)

    def _parts(self, item: Target) -> list[Target]:
        """A session's windows or a window's panes, whatever the filter and the order."""
        session, link = item.session, item.link
        if session is None or item.pane is not None or _completed(item) is None:
            return []
        if link is None:
            return [Target(session, each) for each in session.ordered_links]
        return [Target(session, link, pane) for pane in link.window.panes]

    def _tiles(self, item: Target) -> tuple[list[Tile], int]:
        """The tiles of the item's parts, and which of them is the active one."""
        tiles, active, shown = [], 0, _completed(item)
        for index, part in enumerate(self._parts(item)):
            assert part.link is not None
            window, options = part.link.window, part.link.session.options
            is_active = _completed(part) == shown
            active = index if is_active else active
            colour = options.number(f"display-panes{'-active' * is_active}-colour")
            short = f" {part.pane.index if part.pane else part.link.index} "
            label = short if part.pane else f" {part.link.index}:{window.name} "
            tiles.append(Tile(part.pane or window.active, label, short, colour, bool(part.pane)))
        return tiles, active

    def _strip(self, scroll: int) -> Strip | None:
        tiles, active = self._tiles(self.tree.current.item)
        size = self.preview_size
        return Strip(len(tiles), active, size[0], scroll) if tiles and size else None

    def _scroll_strip(self, tiles: int) -> None:
        strip = self._strip(self._scroll + tiles)
        self._scroll = strip.scroll if strip else 0

    def click_preview(self, x: int, client: Client) -> None:
        strip = self._strip(self._scroll)
        if strip and (direction := strip.arrow_at(x - 2)):
            self._scroll_strip(direction)
        elif strip:
            self._choose(self._parts(self.tree.current.item)[strip.tile_at(x - 2)], client)

    def press(self, key: Key, client: Client | None, mouse: Mouse | None = None) -> None:
        before = self.tree.current.identity
        super().press(key, client, mouse)
        if self.tree.lines and self.tree.current.identity != before:
            self._scroll = 0

    def act(self, key: str, client: Client | None) -> None:
        node, tagged = self.tree.current, [each.item for each in self.tree.tagged]
        match key:
            case "Enter":
                self._choose(node.item, client)
            case "<" | ">":
                self._scroll_strip(1 if key == ">" else -1)
            case "H":
                self._go_to_origin()
            case "m" | "M":
                self._mark(_completed(node.item) if key == "m" else None)
            case "S-Up" | "K":
                self._swap(self.tree.sibling(-1))
            case "S-Down" | "J":
                self._swap(self.tree.sibling(1))
            case "x":
                question = f"Kill {Level(node.depth).name.lower()} {node.name}? "
                self.confirm(client, question, partial(self._kill, [node.item]))
            case "X" if tagged:
                self.confirm(client, f"Kill {len(tagged)} tagged? ", partial(self._kill, tagged))
            case ":":
                label = f"({len(tagged)} tagged) " if tagged else "(current) "
                self.ask(client, label, "", partial(self._run_for, tagged or [node.item], client))

    def _choose(self, item: Target, client: Client | None) -> None:
        self.leave()
        self.host.run(client, self.settings.template, [PickerChoice(_spelled(item))])

    def _run_for(self, items: list[Target], client: Client | None, template: str) -> None:
        choices = [
            PickerChoice(_spelled(item), found) for item in items if (found := _completed(item))
        ]
        self.host.run(client, template, choices)

    def _go_to_origin(self) -> None:
        origin = self.origin
        own = (Target(origin.session, origin.link), Target(origin.session, origin.link, self.pane))
        for node in [each for each in walk(self.tree.roots) if each.identity in own]:
            self.reveal(node)

    def _mark(self, target: Target | None) -> None:
        link, pane = (target.link, target.pane) if target else (None, None)
        self.world.marked = (link, pane) if link and pane else None
        self.world.publish(EventName.SESSION_CHANGED, session=self.origin.session)

    def _swap(self, other: Node[Target] | None) -> None:
        """Only where changing the windows' indexes changes their places in the list."""
        first, second = self.tree.current.item.link, other.item.link if other else None
        if other is None or other.depth != Level.WINDOW or first is None or second is None:
            return
        place = _WINDOW_ORDERS[self.order]
        if self.order != "index" and place(first) != place(second):
            return
        swap_windows(self.world, first, second)
        if (current := first.session.current) in (first, second):
            select_window(self.world, second if current is first else first)
        self.tree.select(other.identity)
        self.rearranged()

    def _kill(self, items: list[Target]) -> None:
        for item in items:
            if item.session is None or _completed(item) is None:
                continue
            if item.pane is not None:
                closing.kill_pane(self.world, item.pane)
            elif item.link is not None:
                closing.kill_window(self.world, item.link.window)
            else:
                closing.kill_session(self.world, item.session)


def _completed(item: Target) -> Target | None:
    """The item with its current window and active pane filled in; None if it is gone."""
    if item.session is None or item.session.closed:
        return None
    target = Target.of_link(item.link or item.session.current, item.pane)
    return target if target.is_valid else None


def _spelled(item: Target) -> str:
    session = f"={item.session.name}:" if item.session else ""
    window = f"{item.link.index}." if item.link else ""
    return session + window + (f"%{item.pane.id}" if item.pane else "")
