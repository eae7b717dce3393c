"""Moving panes between windows, and windows between sessions."""

from herdrmux.commands.families.panes import read_split
from herdrmux.commands.launching import print_if_asked
from herdrmux.commands.running.call import Call, required
from herdrmux.commands.running.registry import INDEX, PANE, SESSION, WINDOW, command
from herdrmux.errors import UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.operations import closing, moving, windows
from herdrmux.model.operations.layouts import set_zoom, unzoomed
from herdrmux.model.targets.target import Target


def _free_index(call: Call, place: Target) -> int | None:
    """The index that was asked for. -a and -b clear one beside the target."""
    if "a" not in call.args and "b" not in call.args:
        return place.index
    session = required(place.session, "session")
    index = (place.link or session.current).index + ("b" not in call.args)
    windows.make_room(session, index)
    return index


@command(
    "break-pane",
    "breakp",
    flags="abdPF:n:s:t:",
    usage="[-abdP] [-F format] [-n window-name] [-s src-pane] [-t dst-window]",
    source=PANE,
    target=INDEX,
)
def break_pane(call: Call) -> None:
    """Give a pane a window of its own."""
    world, session, name = call.world, call.session, call.args.get("n")
    old, pane = required(call.source.link, "window"), required(call.source.pane, "pane")
    index, select = _free_index(call, call.target), "d" not in call.args
    set_zoom(world, old.window, False)
    if len(old.window.panes) == 1:
        link = moving.link_again(world, old, session, index, False, select)
        if name is not None:
            windows.rename_window(world, link.window, name)
        closing.remove_link(world, old)
    else:
        if index in session.links:
            raise UserError(f"index in use: {index}")
        window = moving.break_pane(world, pane)
        window.latest_client = call.client
        windows.name_new_window(window, name)
        # As in tmux, before it has a session.
        world.publish(EventName.WINDOW_RENAMED, window=window)
        link = windows.link_window(world, session, window, index)
        if select:
            windows.select_window(world, link)
            call.make_current(Target.of_link(link))
    print_if_asked(call, Target.of_link(link))


_PERCENTAGE_WORKS = "-p gives a percentage, as in split-window. tmux 3.6a answers `size missing`."
_JOIN_FLAGS, _JOIN_USAGE = "bdfhvp:l:s:t:", "[-bdfhv] [-l size] [-s src-pane] [-t dst-pane]"


@command(
    "join-pane",
    "joinp",
    flags=_JOIN_FLAGS,
    usage=_JOIN_USAGE,
    source=PANE,
    source_is_marked=True,
    target=PANE,
    differs=_PERCENTAGE_WORKS,
)
@command(
    "move-pane",
    "movep",
    flags=_JOIN_FLAGS,
    usage=_JOIN_USAGE,
    source=PANE,
    source_is_marked=True,
    target=PANE,
    differs=_PERCENTAGE_WORKS,
)
def join_pane(call: Call) -> None:
    """Split a pane, and move another into the new half."""
    world, pane = call.world, required(call.source.pane, "pane")
    set_zoom(world, call.window, False)
    moving.check_distinct(pane, call.pane)
    how = read_split(call)
    moving.join_pane(world, pane, call.pane, how, None if "d" in call.args else call.link)
    if "d" not in call.args:
        call.make_current(Target.of_link(call.link))


@command(
    "swap-pane",
    "swapp",
    flags="dDs:t:UZ",
    usage="[-dDUZ] [-s src-pane] [-t dst-pane]",
    source=PANE,
    source_is_marked=True,
    target=PANE,
)
def swap_pane(call: Call) -> None:
    """Swap two panes, or one with the next (-D) or the previous (-U)."""
    world, args, target = call.world, call.args, call.pane
    source, panes = required(call.source.pane, "pane"), call.window.panes
    if "D" in args or "U" in args:
        source = panes[(panes.index(target) + (1 if "D" in args else -1)) % len(panes)]
    with unzoomed(world, target.window, "Z" in args), unzoomed(world, source.window, "Z" in args):
        if source is not target:
            moving.swap_panes(world, source, target, "d" in args)


@command(
    "rotate-window", "rotatew", flags="Dt:UZ", usage="[-DUZ] [-t target-window]", target=WINDOW
)
def rotate_window(call: Call) -> None:
    """Move each pane of a window to the place of the previous, or with -D of the next."""
    with unzoomed(call.world, call.window, "Z" in call.args):
        moving.rotate_panes(call.world, call.window, -1 if "D" in call.args else 1)
    call.make_current(Target.of_link(call.link))


@command(
    "link-window",
    "linkw",
    flags="abdks:t:",
    usage="[-abdk] [-s src-window] [-t dst-window]",
    source=WINDOW,
)
def link_window(call: Call) -> None:
    """Show a window at a further index, or in a further session."""
    args, link = call.args, required(call.source.link, "window")
    place = call.runner.find(INDEX, args.get("t"), call.origin)
    session, index = required(place.session, "session"), _free_index(call, place)
    moving.link_again(call.world, link, session, index, "k" in args, "d" not in args)


@command(
    "move-window",
    "movew",
    flags="abdkrs:t:",
    usage="[-abdkr] [-s src-window] [-t dst-window]",
    source=WINDOW,
    differs="With -r, a session that does not exist is reported; tmux says nothing.",
)
def move_window(call: Call) -> None:
    """Move a window to another index or session, or with -r renumber a session's windows."""
    world, args, link = call.world, call.args, required(call.source.link, "window")
    if "r" in args:
        found = call.runner.find(SESSION, args.get("t"), call.origin)
        windows.renumber_windows(world, required(found.session, "session"))
        return
    link_window(call)
    closing.remove_link(world, link)
    if "s" not in args:
        closing.close_gaps(world, link.session)


@command("unlink-window", "unlinkw", flags="kt:", usage="[-k] [-t target-window]", target=WINDOW)
def unlink_window(call: Call) -> None:
    """Take a linked window out of one session. With -k, its last link may go too."""
    group = call.session.group
    if "k" not in call.args and len(call.window.links) == (len(group.sessions) if group else 1):
        raise UserError("window only linked to one session")
    closing.remove_link(call.world, call.link)


@command(
    "swap-window",
    "swapw",
    flags="ds:t:",
    usage="[-d] [-s src-window] [-t dst-window]",
    source=WINDOW,
    source_is_marked=True,
    target=WINDOW,
)
def swap_window(call: Call) -> None:
    """Swap two windows."""
    world, source, target = call.world, required(call.source.link, "window"), call.link
    moving.swap_windows(world, source, target)
    if "d" in call.args and source.window is not target.window:
        windows.select_window(world, target)
        if source.session is not target.session:
            windows.select_window(world, source)
