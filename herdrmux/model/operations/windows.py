"""Windows, and their places in sessions."""

from herdrmux.errors import UserError
from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.event_names import EventName
from herdrmux.model.layout.tree import Layout
from herdrmux.model.operations.layouts import fit_panes
from herdrmux.model.operations.panes import claim_herdr_ids, close_pane, make_pane
from herdrmux.model.options.store import Options
from herdrmux.model.pane import Launch
from herdrmux.model.session import Session
from herdrmux.model.variables.pane import command_name, start_command
from herdrmux.model.window import Link, Window
from herdrmux.model.world import World


def make_window(world: World, width: int, height: int) -> Window:
    """A window with one empty cell, in no session yet."""
    options, layout = Options(world.window_options), Layout.single(-1, width, height)
    window = Window(world.next_number("window"), options, width, height, layout, world.clock())
    world.windows[window.id], window.manual_size = window, (width, height)
    return window


def create_window(
    world: World,
    session: Session,
    index: int | None,
    size: tuple[int, int],
    select: bool = False,
    launch: Launch | None = None,
    name: str | None = None,
) -> Link:
    """A window with one pane, whose program the caller starts."""
    if index in session.links:
        raise UserError(f"index {index} in use")
    window = make_window(world, *size)
    limit = session.options.number("history-limit")
    window.active = make_pane(world, window, window.layout.root, limit)
    window.active.launch = launch or Launch()
    window.active.activated = world.next_number("activation")
    window.panes.append(window.active)
    name_new_window(window, name)
    fit_panes(world, window)
    link = link_window(world, session, window, index, select)
    world.publish(EventName.PANE_CREATED, pane=window.active)
    return link


def name_new_window(window: Window, name: str | None) -> None:
    if name is None:
        window.name = command_name(start_command(window.active) or window.active.launch.shell)
    else:
        window.name, window.label = escape_unprintable(name, keep="\\"), name
        window.options.own["automatic-rename"] = False


def link_window(
    world: World, session: Session, window: Window, index: int | None, select: bool = False
) -> Link:
    index = session.free_index() if index is None else index
    if index in session.links:
        raise UserError(f"index in use: {index}")
    link = _add_link(session, window, index)
    claim_herdr_ids(window)
    if select:
        select_window(world, link)
    world.publish(EventName.WINDOW_LINKED, session=session, window=window)
    synchronize_group(world, session)
    return link


def _add_link(session: Session, window: Window, index: int) -> Link:
    link = Link(session, index, window)
    if not session.links:
        session.current = link
    session.links[index] = link
    window.links.append(link)
    return link


def unlink_window(world: World, link: Link, synchronize: bool = True) -> None:
    """A window with no link left is closed. The caller ends a session that is left empty."""
    session, window = link.session, link.window
    if link is session.current and len(session.links) > 1 and not session.closed:
        links = session.ordered_links
        select_window(world, next(iter(session.last_links), links[links.index(link) - 1]))
    del session.links[link.index]
    session.last_links = [other for other in session.last_links if other is not link]
    window.links.remove(link)
    world.publish(EventName.WINDOW_UNLINKED, session=session, window=window)
    if synchronize:
        synchronize_group(world, session)
    if window.links:
        claim_herdr_ids(window)
    elif not window.closed:
        window.closed = True
        del world.windows[window.id]
        for pane in window.panes:
            close_pane(world, pane)
        world.publish(EventName.WINDOW_CLOSED, window=window)


def synchronize_group(world: World, source: Session) -> None:
    """Give the other sessions of a group the same windows. Each stays at its current index."""
    for session in source.group.sessions if source.group else ():
        if session is source:
            continue
        before = {link.window for link in session.links.values()}
        for index, theirs in sorted(source.links.items()):
            if index < 0:  # on its way out
                continue
            if index in session.links:
                replace_window(session.links[index], theirs.window)
            else:
                _add_link(session, theirs.window, index).alerts |= theirs.alerts
            if theirs.window not in before:
                world.publish(EventName.WINDOW_LINKED, session=session, window=theirs.window)
        for link in session.ordered_links:
            if link.index not in source.links:
                unlink_window(world, link, synchronize=False)
        world.publish(EventName.SESSION_CHANGED, session=session)


def replace_window(link: Link, window: Window) -> None:
    """The caller sees to it that the old window has a link in the end."""
    if link.window is not window:
        link.window.links.remove(link)
        link.window = window
        window.links.append(link)


def vacate_index(link: Link) -> Link:
    """Set a link aside, to be unlinked once its successor is there: a session is never empty."""
    move_link(link, -1)
    return link


def move_link(link: Link, index: int) -> None:
    del link.session.links[link.index]
    link.index, link.session.links[index] = index, link


def make_room(session: Session, index: int) -> None:
    """Free an index by moving the windows from there up to the next gap. The caller fills it."""
    end = index
    while end in session.links:
        end += 1
    for taken in range(end - 1, index - 1, -1):
        move_link(session.links[taken], taken + 1)


def renumber_windows(world: World, session: Session) -> None:
    first = session.options.number("base-index")
    for member in session.group.sessions if session.group else [session]:
        member.links = dict(enumerate(member.ordered_links, first))
        for index, link in member.links.items():
            link.index = index
        world.publish(EventName.SESSION_CHANGED, session=member)


def select_window(world: World, link: Link) -> None:
    session = link.session
    if link is session.current:
        return
    earlier = [session.current, *session.last_links]
    session.last_links = [other for other in earlier if other is not link and other.exists]
    session.current = link
    clear_alerts(link.window)
    link.window.activity = world.clock()
    world.publish(EventName.SESSION_WINDOW_CHANGED, session=session)


def clear_alerts(window: Window) -> None:
    for link in window.links:
        link.alerts.clear()


def rename_window(
    world: World, window: Window, name: str, automatic: bool = False, announce: bool = True
) -> None:
    """A name that somebody chose stops the window from renaming itself."""
    if not automatic:
        window.options.own["automatic-rename"] = False
    window.name, window.label = escape_unprintable(name), None if automatic else name
    if announce:
        world.publish(EventName.WINDOW_RENAMED, window=window)
