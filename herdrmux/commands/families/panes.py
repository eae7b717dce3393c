"""Splitting, choosing, resizing and ending panes."""

from herdrmux.commands.files import show_input
from herdrmux.commands.launch_plan import plan_launch
from herdrmux.commands.launching import print_if_asked, start_directory, start_new_pane
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, WINDOW, command
from herdrmux.errors import UserError
from herdrmux.language.numbers import parse_number, parse_size
from herdrmux.model.client import Drag
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.event_names import EventName
from herdrmux.model.layout.splitting import Split
from herdrmux.model.layout.tree import Axis
from herdrmux.model.operations import closing, layouts, panes
from herdrmux.model.pane import Pane
from herdrmux.model.targets import neighbours
from herdrmux.model.targets.target import Target

_DIRECTIONS = {"L": "left", "R": "right", "U": "up", "D": "down"}


def read_split(call: Call) -> Split:
    """The flags that `split-window` and `join-pane` share."""
    args, axis = call.args, Axis.X if "h" in call.args else Axis.Y
    outer = call.window if "f" in args else call.pane
    whole, size = (outer.width, outer.height)[axis], None
    if (text := args.get("l")) is not None:
        size = parse_size(call.expand(text), whole, what="size")
    elif (text := args.get("p")) is not None:
        size = whole * parse_number(call.expand(text), 0, 100, "size") // 100
    return Split(axis, size, "b" in args, "f" in args)


@command(
    "split-window",
    "splitw",
    flags="bc:de:fF:hIl:p:Pt:vZ",
    args=(0, None),
    usage="[-bdefhIPvZ] [-c start-directory] [-e environment] [-F format] [-l size] "
    "[-t target-pane] [shell-command [argument ...]]",
    target=PANE,
)
async def split_window(call: Call) -> None:
    """Split a pane in two."""
    world, args, session = call.world, call.args, call.session
    launch = plan_launch(session, start_directory(call), call.args.strings)
    pane = panes.split_pane(
        world, call.pane, read_split(call), session.options.number("history-limit"), "d" not in args
    )
    pane.launch, call.hook_target = launch, Target.of_link(call.link, pane)
    if "d" not in args:
        call.origin.current = call.hook_target
    layouts.set_zoom(world, call.window, "Z" in args)
    if not pane.visible:  # tmux leaves it the window's size until the zoom ends
        pane.screen.resize(call.window.height, call.window.width)
    is_empty = args.strings == [""] or ("I" in args and not len(args))
    if not is_empty:
        await start_new_pane(call, session, pane, "create pane failed")
    print_if_asked(call, call.hook_target)
    await call.runner.after(call, "after-split-window")
    if is_empty and "I" in args:
        await show_input(call, pane)


@command(
    "select-pane",
    "selectp",
    flags="DdegLlMmP:RT:t:UZ",
    usage="[-DdeLlMmRUZ] [-T title] [-t target-pane]",
    target=PANE,
)
async def select_pane(call: Call) -> None:
    """Make a pane the active one, or mark it, title it or switch its input."""
    world, args = call.world, call.args
    if "l" in args:
        return last_pane(call)
    if "m" in args and not call.pane.visible:
        return None
    if "m" in args or "M" in args:
        marks = "m" in args and world.marked_pane is not call.pane
        world.marked = (call.link, call.pane) if marks else None
        return world.publish(EventName.SESSION_CHANGED, session=call.session)
    if (style := args.get("P")) is not None:
        call.pane.options.own.update({"window-style": style, "window-active-style": style})
        world.publish(EventName.OPTION_CHANGED, pane=call.pane, detail="window-style")
    if "g" in args:
        return call.print(call.pane.options.text("window-style"))
    direction = next((name for flag, name in _DIRECTIONS.items() if flag in args), None)
    pane = neighbours.beside(call.pane, direction) if direction else call.pane
    if pane is None or _switch_input(call, pane):
        return None
    if (title := args.get("T")) is not None:
        return panes.set_title(world, pane, call.expand(title))
    if (caller := call.caller) and caller.session and "active-pane" in caller.flags:
        caller.own_panes[call.window.id] = pane.id
        world.publish(EventName.CLIENT_CHANGED, client=caller)
    elif pane is not call.window.active:
        _activate(call, pane)
        await call.runner.after(call, "after-select-pane")
    return None


@command("last-pane", "lastp", flags="det:Z", usage="[-deZ] [-t target-window]", target=WINDOW)
def last_pane(call: Call) -> None:
    """Go to the pane that was active before."""
    window = call.window
    others = [pane for pane in window.panes if pane is not window.active]
    candidates = window.last_panes or (others if len(others) == 1 else [])
    if not candidates:
        raise UserError("no last pane")
    if not _switch_input(call, candidates[0]):
        _activate(call, candidates[0])


def _switch_input(call: Call, pane: Pane) -> bool:
    asked = "e" in call.args or "d" in call.args
    if asked:
        pane.input_off = "e" not in call.args
        call.world.publish(EventName.SESSION_CHANGED, session=call.session)
    return asked


def _activate(call: Call, pane: Pane) -> None:
    with layouts.unzoomed(call.world, call.window, restore="Z" in call.args):
        panes.select_pane(call.world, pane)
    call.make_current(Target.of_link(call.link, pane))


@command(
    "kill-pane", "killp", flags="at:", usage="[-a] [-t target-pane]", target=PANE, after_hook=True
)
def kill_pane(call: Call) -> None:
    """End a pane, or with -a all the others in its window."""
    others = [pane for pane in call.window.panes if pane is not call.pane]
    for pane in others if "a" in call.args else [call.pane]:
        closing.kill_pane(call.world, pane)


@command(
    "resize-pane",
    "resizep",
    flags="DLMRTt:Ux:y:Z",
    args=(0, 1),
    usage="[-DLMRTUZ] [-x width] [-y height] [-t target-pane] [adjustment]",
    target=PANE,
    after_hook=True,
)
def resize_pane(call: Call) -> None:
    """Resize a pane, or with -Z zoom it."""
    world, args, pane, window = call.world, call.args, call.pane, call.window
    if "T" in args:
        return panes.trim_below_cursor(world, pane)
    if "M" in args:
        return _drag_border(call)
    if "Z" in args:
        if not window.zoomed and len(window.panes) > 1:
            panes.select_pane(world, pane)
        return layouts.set_zoom(world, window, not window.zoomed)
    layouts.set_zoom(world, window, False)
    step = parse_number(args[0], 1, what="adjustment") if len(args) else 1
    for flag, axis, what, whole in (
        ("x", Axis.X, "width", window.width),
        ("y", Axis.Y, "height", window.height),
    ):
        if (text := args.get(flag)) == "":
            raise UserError(f"{what} empty")
        if text is not None:
            layouts.resize_pane_to(world, pane, axis, parse_size(text, whole, what=what))
    if flag := next((flag for flag in _DIRECTIONS if flag in args), ""):
        axis = Axis.X if flag in "LR" else Axis.Y
        layouts.resize_pane_by(world, pane, axis, step if flag in "RD" else -step)
    return None


def _drag_border(call: Call) -> None:
    window, mouse = call.window, call.origin.mouse

    def move(event: MouseEvent) -> None:
        if not window.closed:
            layouts.move_border(call.world, window, event.start, (event.x, event.y))

    if mouse is not None and call.caller is not None:
        call.caller.drag = Drag(move)
        move(mouse)
