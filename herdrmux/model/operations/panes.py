"""Making, selecting and removing the panes of a window."""

from herdrmux.errors import UserError
from herdrmux.language.styled_text import styled_pieces
from herdrmux.model.event_names import EventName
from herdrmux.model.layout.splitting import Split, split
from herdrmux.model.layout.tree import Cell
from herdrmux.model.operations.layouts import fit_panes, layout_changed, set_zoom
from herdrmux.model.options.store import Options
from herdrmux.model.pane import Pane, PaneMode
from herdrmux.model.panes.scrollbar import shows_scrollbar
from herdrmux.model.window import Window
from herdrmux.model.world import World
from herdrmux.terminal import modes
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.style import PLAIN
from herdrmux.terminal.width import cut_cells

_ALTERNATE_SCREEN = 1047


def make_pane(world: World, window: Window, cell: Cell, history_limit: int) -> Pane:
    """A pane for an empty cell of the window's layout. The caller puts it in `window.panes`."""
    emulator = Emulator(cell.size[0], cell.size[1], history_limit)
    emulator.screen.declared.title = world.facts.host
    pane = Pane(world.next_number("pane"), window, Options(window.options), emulator)
    world.panes[pane.id], cell.pane_id = pane, pane.id
    return pane


def claim_herdr_ids(window: Window) -> None:
    """A window and its panes belong to the workspace of its first session."""
    if not window.links:
        return
    workspace = window.links[0].session.workspace
    if not workspace.owns(window.herdr_id):
        window.herdr_id = workspace.new_tab_id()
    for pane in window.panes:
        if not workspace.owns(pane.herdr_id):
            pane.former_herdr_ids += [pane.herdr_id] if pane.herdr_id else []
            pane.herdr_id = workspace.new_pane_id()


def split_pane(
    world: World, pane: Pane, how: Split, history_limit: int, select: bool = False
) -> Pane:
    window = pane.window
    set_zoom(world, window, False)
    cell = split(window.layout, window.layout.find(pane.id), how)
    if cell is None:
        raise UserError("no space for new pane")
    new = make_pane(world, window, cell, history_limit)
    if how.full:
        position = 0 if how.before else len(window.panes)
    else:
        position = window.panes.index(pane) + (not how.before)
    window.panes.insert(position, new)
    claim_herdr_ids(window)
    world.publish(EventName.PANE_CREATED, pane=new)
    if select:
        select_pane(world, new)
    layout_changed(world, window)
    return new


def select_pane(world: World, pane: Pane) -> None:
    window = pane.window
    if pane is window.active:
        return
    window.last_panes = [window.active, *(p for p in window.last_panes if p is not pane)]
    window.active, pane.activated = pane, world.next_number("activation")
    if window.zoomed:
        layout_changed(world, window)
    world.publish(EventName.WINDOW_PANE_CHANGED, window=window)


def detach_pane(world: World, pane: Pane) -> None:
    """Take a pane out of a window that has others."""
    set_zoom(world, pane.window, False)
    was_active = pane is pane.window.active
    lift_pane(world, pane)
    layout_changed(world, pane.window)
    if was_active:
        world.publish(EventName.WINDOW_PANE_CHANGED, window=pane.window)


def lift_pane(world: World, pane: Pane) -> None:
    """The caller fits the other panes to the layout, and announces a new active pane."""
    window = pane.window
    if world.marked_pane is pane:
        world.marked = None
    position = window.panes.index(pane)
    window.panes.remove(pane)
    window.last_panes = [other for other in window.last_panes if other is not pane]
    window.layout.remove(window.layout.find(pane.id))
    if pane is window.active:
        fallback = window.panes[max(position - 1, 0)]
        window.active = window.last_panes.pop(0) if window.last_panes else fallback


def close_pane(world: World, pane: Pane) -> None:
    """Forget a pane that is in no window, or whose window is going."""
    while pane.modes:
        pane.modes.pop().close()
    pane.closed = True
    del world.panes[pane.id]
    world.publish(EventName.PANE_CLOSED, pane=pane)


def is_running(pane: Pane) -> bool:
    return pane.process is not None and pane.exit is None


def reset_pane(world: World, pane: Pane) -> None:
    """A clean screen for a new program. The history and the title stay."""
    while pane.modes:
        leave_mode(world, pane)
    screen = pane.screen
    pane.emulator.abandon_sequence()
    screen.reset_mode(_ALTERNATE_SCREEN, private=True)
    screen.clear()
    screen.reset()
    world.publish(EventName.PANE_CHANGED, pane=pane)


def set_title(world: World, pane: Pane, title: str) -> None:
    if title != pane.screen.declared.title and title.isprintable():
        pane.screen.declared.title = title
        world.publish(EventName.PANE_TITLE_CHANGED, pane=pane)


def enter_mode(world: World, pane: Pane, mode: PaneMode) -> None:
    pane.modes.append(mode)
    _mode_changed(world, pane)


def leave_mode(world: World, pane: Pane) -> None:
    if pane.modes:
        pane.modes.pop().close()
        pane.unseen_changes = pane.unseen_changes and bool(pane.modes)
        _mode_changed(world, pane)


def _mode_changed(world: World, pane: Pane) -> None:
    if shows_scrollbar(pane) != any(pane.gutter):
        fit_panes(world, pane.window)
    world.publish(EventName.PANE_MODE_CHANGED, pane=pane)


def show_text(world: World, pane: Pane, data: bytes) -> None:
    """Print in a pane that has no program."""
    pane.emulator.feed(data.replace(b"\n", b"\r\n"))
    world.publish(EventName.PANE_CHANGED, pane=pane)


def show_last_line(world: World, pane: Pane, text: str) -> None:
    """Scroll up a row and write there, as a dead pane says that it is."""
    screen = pane.screen
    if text:
        screen.set_margins()
        screen.set_style(PLAIN)
        screen.move_to(screen.lines - 1, 0)
        screen.index()
        plain = "".join(piece.text for piece in styled_pieces(text) if not piece.is_style)
        screen.draw(cut_cells(plain, 0, screen.columns))
    screen.mode.discard(modes.CURSOR_VISIBLE)
    world.publish(EventName.PANE_CHANGED, pane=pane)


def trim_below_cursor(world: World, pane: Pane) -> None:
    """Drop the rows below the cursor, and bring history down in their place."""
    if pane.mode is None:
        pane.screen.trim_below_cursor()
        world.publish(EventName.PANE_CHANGED, pane=pane)
