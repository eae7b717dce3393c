"""Making, choosing, naming and ending windows."""

from herdrmux.commands.launch_plan import plan_launch
from herdrmux.commands.launching import (
    print_if_asked,
    start_directory,
    start_new_pane,
)
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import INDEX, SESSION, WINDOW, command
from herdrmux.errors import UserError
from herdrmux.language.numbers import parse_number
from herdrmux.model.operations import closing, layouts, windows
from herdrmux.model.operations.sizing import size_for, size_for_new_window
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target
from herdrmux.model.window import Link


@command(
    "new-window",
    "neww",
    flags="abc:de:F:kn:PSt:",
    args=(0, None),
    usage="[-abdkPS] [-c start-directory] [-e environment] [-F format] [-n window-name] "
    "[-t target-window] [shell-command [argument ...]]",
    target=INDEX,
)
async def new_window(call: Call) -> None:
    """Make a window."""
    world, args, session, index = call.world, call.args, call.session, call.target.index
    name = args.get("n") and call.expand(args.get("n") or "", Target(session))
    if "S" in args and name and index is None and _select_by_name(call, name):
        return
    launch = plan_launch(session, start_directory(call), call.args.strings)
    if ("a" in args or "b" in args) and call.target.link is not None:
        index = call.link.index + ("b" not in args)
        windows.make_room(session, index)
    replaced = None if index is None else session.links.get(index)
    if replaced is not None:
        if "k" not in args:
            raise UserError(f"create window failed: index {index} in use")
        windows.vacate_index(replaced)
    select = "d" not in args or replaced is session.current

    link = windows.create_window(
        world,
        session,
        index,
        size_for_new_window(world, session, call.client),
        select,
        launch,
        name,
    )
    link.window.latest_client = call.client
    if select:
        call.origin.current = Target.of_link(link)
    if replaced is not None:
        windows.unlink_window(world, replaced)
    await start_new_pane(call, session, link.window.active, "create window failed")
    call.hook_target = Target.of_link(link)
    print_if_asked(call, call.hook_target)
    await call.runner.after(call, "after-new-window")


def _select_by_name(call: Call, name: str) -> bool:
    links = [link for link in call.session.links.values() if link.window.name == name]
    if len(links) > 1:
        raise UserError(f"multiple windows named {name}")
    if links and "d" not in call.args:
        windows.select_window(call.world, links[0])
    return bool(links)


def _neighbour(session: Session, step: int, alerted: bool = False) -> Link:
    links = session.ordered_links[::step]
    position = links.index(session.current)
    for link in links[position + 1 :] + links[:position]:
        if link.alerts or not alerted:
            return link
    raise UserError(f"no {'next' if step > 0 else 'previous'} window")


def _last(session: Session) -> Link:
    if not session.last_links:
        raise UserError("no last window")
    return session.last_links[0]


async def _select(call: Call, link: Link) -> None:
    call.hook_target = Target()
    if link is not link.session.current:
        windows.select_window(call.world, link)
        call.make_current(Target.of_link(link))
    if call.caller is not None and call.caller.session is not None:
        link.window.latest_client = call.caller
    await call.runner.after(call, "after-select-window")


@command(
    "select-window", "selectw", flags="lnpTt:", usage="[-lnpT] [-t target-window]", target=WINDOW
)
async def select_window(call: Call) -> None:
    """Make a window the current one."""
    args, session, link = call.args, call.session, call.link
    if "n" in args or "p" in args:
        link = _neighbour(session, 1 if "n" in args else -1)
    elif "l" in args:
        link = _last(session)
    elif "T" in args and link is session.current:
        link, current = _last(session), call.origin.current
        if current is not None and current.session is not session:
            windows.select_window(call.world, link)  # and what follows stays in its own session
    await _select(call, link)


@command("next-window", "next", flags="at:", usage="[-a] [-t target-session]", target=SESSION)
async def next_window(call: Call) -> None:
    """Go to the next window, or with -a the next that has an alert."""
    await _select(call, _neighbour(call.session, 1, "a" in call.args))


@command("previous-window", "prev", flags="at:", usage="[-a] [-t target-session]", target=SESSION)
async def previous_window(call: Call) -> None:
    """Go to the previous window, or with -a the previous that has an alert."""
    await _select(call, _neighbour(call.session, -1, "a" in call.args))


@command("last-window", "last", flags="t:", usage="[-t target-session]", target=SESSION)
async def last_window(call: Call) -> None:
    """Go to the window that was current before."""
    await _select(call, _last(call.session))


@command(
    "rename-window",
    "renamew",
    flags="t:",
    args=(1, 1),
    usage="[-t target-window] new-name",
    target=WINDOW,
    after_hook=True,
)
def rename_window(call: Call) -> None:
    """Rename a window, which then stops naming itself."""
    windows.rename_window(call.world, call.window, call.expand(call.args[0]))


@command("kill-window", "killw", flags="at:", usage="[-a] [-t target-window]", target=WINDOW)
def kill_window(call: Call) -> None:
    """End a window, or with -a all the others in its session."""
    others = [link.window for link in call.session.ordered_links if link is not call.link]
    for window in others if "a" in call.args else [call.window]:
        closing.kill_window(call.world, window)


@command(
    "resize-window",
    "resizew",
    flags="aADLRt:Ux:y:",
    args=(0, 1),
    usage="[-aADLRU] [-x width] [-y height] [-t target-window] [adjustment]",
    target=WINDOW,
    after_hook=True,
)
def resize_window(call: Call) -> None:
    """Give a window a size of its own, whatever its clients have."""
    world, args, window = call.world, call.args, call.window
    step = parse_number(args[0], 1, what="adjustment") if len(args) else 1
    width = call.number("x", "width", 1, layouts.MAX_WINDOW_SIZE) or window.width
    height = call.number("y", "height", 1, layouts.MAX_WINDOW_SIZE) or window.height
    if "L" in args or "R" in args:
        width += step if "L" not in args else -step * (width >= step)
    elif "U" in args or "D" in args:
        height += step if "U" not in args else -step * (height >= step)
    if "A" in args or "a" in args:
        size = size_for(world, window, "largest" if "A" in args else "smallest")
        width, height = size or size_for_new_window(world, call.session, None)
    layouts.set_manual_size(world, window, width, height)
