"""Entering copy mode."""

from herdrmux.commands.copy_mode import mouse as copy_mouse
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.panes import enter_mode, leave_mode
from herdrmux.model.pane import Pane
from herdrmux.view.modes.copy.cursor import DOWN, UP
from herdrmux.view.modes.copy.mode import CopyMode


@command(
    "copy-mode",
    flags="deHMqSs:t:u",
    usage="[-deHMqSu] [-s src-pane] [-t target-pane]",
    target=PANE,
    source=PANE,
    after_hook=True,
)
def copy_mode(call: Call) -> None:
    """Scroll, search and copy in a pane's history."""
    world, args, pane, mouse = call.world, call.args, call.pane, call.origin.mouse
    if "q" in args:
        while pane.modes:
            leave_mode(world, pane)
        return
    if "M" in args:
        if mouse is None or mouse.pane is None or mouse.pane.closed:
            return
        pane = mouse.pane
    shown = pane.mode
    mode = _enter(call, pane)
    if "M" in args and mode is not shown:
        copy_mouse.begin_drag(call, mode)
    if "u" in args:
        mode.caret.page(UP)
    if "d" in args:
        mode.caret.page(DOWN)
    if "S" in args and mouse is not None:
        copy_mouse.drag_slider(mode, mouse)
    mode.search.follow_view()
    world.publish(EventName.PANE_CHANGED, pane=pane)
    if "e" in args and ("d" in args or "S" in args) and not mode.caret.scroll_position:
        leave_mode(world, pane)


def _enter(call: Call, pane: Pane) -> CopyMode:
    """A copy mode that another mode covers comes back to the top."""
    mode = next((each for each in pane.modes if type(each) is CopyMode), None)
    if mode is None:
        mode = CopyMode(call.world, pane, (call.source.pane if "s" in call.args else None) or pane)
        mode.exits_at_bottom, mode.shows_position = "e" in call.args, "H" not in call.args
    elif mode is pane.mode:
        return mode
    else:
        pane.modes.remove(mode)
    enter_mode(call.world, pane, mode)
    return mode
