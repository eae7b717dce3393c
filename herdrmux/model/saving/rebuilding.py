"""From an outline back to sessions, windows and panes. The caller starts their programs."""

from collections.abc import Iterator
from dataclasses import replace

from herdrmux.errors import UserError
from herdrmux.model.environment import Environment
from herdrmux.model.event_names import EventName
from herdrmux.model.layout.tree import Cell, Layout
from herdrmux.model.operations.layouts import MAX_WINDOW_SIZE, fit_panes
from herdrmux.model.operations.panes import make_pane
from herdrmux.model.operations.sessions import create_session
from herdrmux.model.operations.windows import link_window, make_window
from herdrmux.model.pane import Launch, Pane
from herdrmux.model.saving.outline import CellOutline, Outline, SessionOutline, WindowOutline
from herdrmux.model.session import Session, SessionGroup
from herdrmux.model.window import Window
from herdrmux.model.world import World


def check_outline(outline: Outline) -> None:
    """Whatever passes can be rebuilt whole."""
    windows = {window.id for window in outline.windows}
    identities = (
        [pane.id for pane in outline.panes],
        [window.id for window in outline.windows],
        [session.id for session in outline.sessions],
        [session.name for session in outline.sessions],
    )
    if any(len(set(each)) < len(each) for each in identities):
        raise UserError("an id or a session's name is used twice")
    for session in outline.sessions:
        recent = set(session.recent_indexes)
        if not (
            recent and recent <= set(session.windows) and set(session.windows.values()) <= windows
        ):
            raise UserError(f"session {session.name} names a window that is not there")
    for window in outline.windows:
        panes, cells = sorted(pane.id for pane in window.panes), list(_cells(window.layout))
        sizes = [*window.size, *(extent for cell in cells for extent in cell.size)]
        if (
            sorted(cell.pane for cell in cells if not cell.children) != panes
            or any((cell.axis is None) == bool(cell.children) for cell in cells)
            or not (window.recent_panes and set(window.recent_panes) <= set(panes))
            or not 0 < min(sizes) <= max(sizes) <= MAX_WINDOW_SIZE
        ):
            raise UserError(f"window {window.name} has a broken layout")


def _cells(cell: CellOutline) -> Iterator[CellOutline]:
    yield cell
    for child in cell.children:
        yield from _cells(child)


class Rebuilding:
    """Ids are kept in a server that has handed out none. Sessions' names must be free."""

    def __init__(self, world: World, outline: Outline, environment: Environment) -> None:
        self._world, self._environment = world, environment
        self._outline = outline
        self._keeps_ids = not any(world.counters[name] for name in outline.counters)
        self._saved_windows = {window.id: window for window in outline.windows}
        self.windows: dict[int, Window] = {}  # by their saved ids
        self._groups: dict[str, SessionGroup] = {}
        self._highest = dict(outline.counters)
        self.panes: dict[int, Pane] = {}  # by their saved ids
        self.sessions = list(map(self._session, outline.sessions))
        for name, count in self._highest.items():
            world.counters[name] = max(world.counters[name], count * self._keeps_ids)

    def mark(self) -> None:
        """The pane that was marked, unless another is now."""
        world, marked = self._world, self._outline.marked
        for saved, session in zip(self._outline.sessions, self.sessions, strict=True):
            if marked and marked[0] == saved.id and not world.marked_pane:
                link, pane = session.links.get(marked[1]), self.panes.get(marked[2])
                world.marked = (link, pane) if link and pane else None

    def _ask_for(self, counter: str, number: int) -> None:
        if self._keeps_ids:
            self._world.counters[counter] = number
            self._highest[counter] = max(self._highest.get(counter, 0), number + 1)

    def _session(self, saved: SessionOutline) -> Session:
        world = self._world
        self._ask_for("session", saved.id)
        session = create_session(world, saved.name, saved.directory, Environment(self._environment))
        session.activity = saved.activity
        if self._keeps_ids:
            session.workspace = replace(saved.workspace)
        for index, window_id in saved.windows.items():
            if window_id not in self.windows:
                limit = session.options.number("history-limit")
                self.windows[window_id] = self._window(self._saved_windows[window_id], limit)
            self._link(session, self.windows[window_id], index)
        session.current, *session.last_links = (session.links[at] for at in saved.recent_indexes)
        if saved.group is not None:
            self._join(session, saved.group)
        world.publish(EventName.SESSION_CREATED, session=session)
        return session

    def _link(self, session: Session, window: Window, index: int) -> None:
        """A window stays in the workspace that it was in, whichever of its sessions comes first."""
        ids = window.herdr_id, [pane.herdr_id for pane in window.panes]
        workspace = replace(session.workspace)
        link_window(self._world, session, window, index)
        if self._keeps_ids and ids[0]:
            window.herdr_id, session.workspace = ids[0], workspace
            for pane, herdr_id in zip(window.panes, ids[1], strict=True):
                pane.herdr_id, pane.former_herdr_ids = herdr_id, []
            window.links.sort(key=lambda link: not link.session.workspace.owns(window.herdr_id))

    def _join(self, session: Session, name: str) -> None:
        if name not in self._groups:
            free = name
            while free in self._world.groups:  # a live group has windows of its own
                free += "+"
            self._groups[name] = self._world.groups[free] = SessionGroup(free)
        session.group = self._groups[name]
        session.group.sessions.append(session)

    def _window(self, saved: WindowOutline, history_limit: int) -> Window:
        world = self._world
        self._ask_for("window", saved.id)
        window = make_window(world, *saved.size)
        window.layout = Layout(_cell(saved.layout))
        cells = {cell.pane_id: cell for cell in window.layout.root.leaves()}
        for each in saved.panes:
            self._ask_for("pane", each.id)
            pane = self.panes[each.id] = make_pane(world, window, cells[each.id], history_limit)
            pane.launch, pane.label = Launch(directory=each.directory), each.label
            pane.herdr_id = each.herdr_id * self._keeps_ids
            window.panes.append(pane)
        window.active, *window.last_panes = (self.panes[each] for each in saved.recent_panes)
        window.name, window.label, window.zoomed = saved.name, saved.label, saved.zoomed
        window.herdr_id = saved.herdr_id * self._keeps_ids
        if saved.keeps_name:
            window.options.own["automatic-rename"] = False
        fit_panes(world, window)
        return window


def _cell(saved: CellOutline) -> Cell:
    cell = Cell(list(saved.size), saved.pane)
    return cell if saved.axis is None else cell.adopt(saved.axis, list(map(_cell, saved.children)))
