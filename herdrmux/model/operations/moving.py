"""Taking panes to other places and windows, and windows to other indexes and sessions."""

from herdrmux.errors import UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.layout.splitting import Split, split
from herdrmux.model.layout.tree import Cell
from herdrmux.model.operations.closing import kill_window
from herdrmux.model.operations.layouts import fit_panes, layout_changed, set_zoom
from herdrmux.model.operations.panes import claim_herdr_ids, detach_pane, lift_pane, select_pane
from herdrmux.model.operations.windows import (
    link_window,
    make_window,
    name_new_window,
    replace_window,
    select_window,
    synchronize_group,
    unlink_window,
    vacate_index,
)
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World


def _seat(pane: Pane, window: Window, cell: Cell) -> None:
    pane.window, pane.options.parent, cell.pane_id = window, window.options, pane.id


def break_pane(world: World, pane: Pane) -> Window:
    """Give a pane a window of its own, which the caller links. Its old one must have others."""
    width, height = pane.window.width, pane.window.height
    detach_pane(world, pane)
    return _house(world, pane, make_window(world, width, height))


def rehouse_pane(world: World, pane: Pane, session: Session, name: str | None) -> None:
    """Into a new window at the end of a session. An old one that is left empty closes."""
    old = pane.window
    if len(old.panes) > 1:
        window = break_pane(world, pane)
    else:
        old.panes, window = [], _house(world, pane, make_window(world, old.width, old.height))
    name_new_window(window, name)
    link_window(world, session, window, max(session.links) + 1 if session.links else None)
    if not old.panes:
        kill_window(world, old)


def _house(world: World, pane: Pane, window: Window) -> Window:
    window.panes, window.active = [pane], pane
    _seat(pane, window, window.layout.root)
    fit_panes(world, window)
    world.publish(EventName.PANE_MOVED, pane=pane)
    return window


def check_distinct(pane: Pane, beside: Pane) -> None:
    if pane is beside:
        raise UserError("source and target panes must be different")


def join_pane(world: World, pane: Pane, beside: Pane, how: Split, show: Link | None = None) -> None:
    """Split `beside`, and put the pane in the new half. With `show`, select it there."""
    old, window = pane.window, beside.window
    set_zoom(world, window, False)
    set_zoom(world, old, False)
    check_distinct(pane, beside)
    cell = split(window.layout, window.layout.find(beside.id), how)
    if cell is None:
        raise UserError("create pane failed: pane too small")
    was_active = pane is old.active
    if len(old.panes) > 1:
        lift_pane(world, pane)
    else:
        old.panes = []
    _seat(pane, window, cell)
    window.panes.insert(window.panes.index(beside) + (not how.before), pane)
    claim_herdr_ids(window)
    world.publish(EventName.PANE_MOVED, pane=pane)
    if old.panes and old is not window:
        layout_changed(world, old)
    if old.panes and was_active:
        world.publish(EventName.WINDOW_PANE_CHANGED, window=old)
    if show is not None:
        select_pane(world, pane)
        select_window(world, show)
    if not old.panes:
        kill_window(world, old)
    layout_changed(world, window)


def swap_panes(world: World, source: Pane, target: Pane, keep_focus: bool) -> None:
    """Neither window may be zoomed. With `keep_focus`, the active place stays the active place."""
    here, there = source.window, target.window
    cells = here.layout.find(source.id), there.layout.find(target.id)
    positions = here.panes.index(source), there.panes.index(target)
    here.panes[positions[0]], there.panes[positions[1]] = target, source
    _seat(target, here, cells[0])
    _seat(source, there, cells[1])
    if not keep_focus or here.active is source:
        select_pane(world, target)
    if there.active is target if keep_focus else here is not there:
        select_pane(world, source)
    for window in dict.fromkeys((here, there)):
        window.last_panes = [pane for pane in window.last_panes if pane.window is window]
        claim_herdr_ids(window)
        layout_changed(world, window)
    for pane in (source, target) if here is not there else ():
        world.publish(EventName.PANE_MOVED, pane=pane)


def rotate_panes(world: World, window: Window, step: int) -> None:
    """Move each pane to the place of the one before (1) or after (-1) it."""
    cells = [window.layout.find(pane.id) for pane in window.panes]
    position = window.panes.index(window.active)
    window.panes = window.panes[step:] + window.panes[:step]
    for pane, cell in zip(window.panes, cells, strict=True):
        cell.pane_id = pane.id
    fit_panes(world, window)
    select_pane(world, window.panes[position])


def are_grouped(one: Session, other: Session) -> bool:
    return one is not other and one.group is not None and one.group is other.group


def link_again(
    world: World, link: Link, session: Session, index: int | None, replace: bool, select: bool
) -> Link:
    """Give a window a further place. `replace` unlinks whatever is there."""
    if are_grouped(link.session, session):
        raise UserError("sessions are grouped")
    taken = None if index is None else session.links.get(index)
    if taken is not None and taken.window is link.window:
        raise UserError(f"same index: {index}")
    replaced = vacate_index(taken) if taken and replace else None
    new = link_window(world, session, link.window, index)
    if world.marked and world.marked[0] is link:
        world.marked = (new, world.marked[1]) if session is link.session else None
    if select or replaced is session.current:
        select_window(world, new)
    if replaced is not None:
        unlink_window(world, replaced)
    return new


def swap_windows(world: World, source: Link, target: Link) -> None:
    if are_grouped(source.session, target.session):
        raise UserError("can't move window, sessions are grouped")
    first, second = source.window, target.window
    replace_window(source, second)
    replace_window(target, first)
    if world.marked and world.marked[0] in (source, target):
        follows = world.marked[0] is source and source.session is target.session
        world.marked = (target, world.marked[1]) if follows or source is target else None
    for link in (source, target):
        claim_herdr_ids(link.window)
        synchronize_group(world, link.session)
        world.publish(EventName.SESSION_CHANGED, session=link.session)
