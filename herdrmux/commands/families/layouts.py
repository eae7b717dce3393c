"""Arranging a window's panes."""

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, WINDOW, command
from herdrmux.errors import UserError
from herdrmux.model.event_names import EventName
from herdrmux.model.layout.presets import PRESETS, find_preset
from herdrmux.model.layout.strings import dump_layout
from herdrmux.model.operations import layouts


@command(
    "select-layout",
    "selectl",
    flags="Enopt:",
    args=(0, 1),
    usage="[-Enop] [-t target-pane] [layout-name]",
    target=PANE,
    after_hook=True,
)
def select_layout(call: Call) -> None:
    """Arrange a window by a preset's name or a layout string."""
    world, args, window = call.world, call.args, call.window
    if "n" in args or "p" in args:
        return _step(call, 1 if "n" in args else -1)
    layouts.set_zoom(world, window, False)
    before = dump_layout(window.layout)
    text = args[0] if len(args) else window.previous_layout if "o" in args else window.preset
    if "E" in args:
        layouts.spread_panes(world, call.pane)
    elif text is not None and "o" not in args and (preset := find_preset(text)):
        layouts.apply_preset(world, window, preset)
        _announce_again(call)
    elif text is not None:
        try:
            layouts.apply_layout_string(world, window, text)
        except UserError as error:
            raise UserError(f"{error}: {text}") from None
        _announce_again(call)
    window.previous_layout = before
    return None


@command("next-layout", "nextl", flags="t:", usage="[-t target-window]", target=WINDOW)
def next_layout(call: Call) -> None:
    """Arrange a window by the next preset."""
    _step(call, 1)


@command("previous-layout", "prevl", flags="t:", usage="[-t target-window]", target=WINDOW)
def previous_layout(call: Call) -> None:
    """Arrange a window by the previous preset."""
    _step(call, -1)


def _step(call: Call, step: int) -> None:
    window = call.window
    layouts.set_zoom(call.world, window, False)
    window.previous_layout = dump_layout(window.layout)
    position = min(step, 0) if window.preset is None else PRESETS.index(window.preset) + step
    layouts.apply_preset(call.world, window, PRESETS[position % len(PRESETS)])
    _announce_again(call)


def _announce_again(call: Call) -> None:
    """Hooks and control clients hear of a new layout twice in tmux."""
    call.world.publish(EventName.WINDOW_LAYOUT_CHANGED, window=call.window)
