"""Reading and clearing what a pane has printed."""

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.errors import UserError
from herdrmux.language.numbers import INT_MAX, number_or_none
from herdrmux.model.operations.buffers import set_buffer
from herdrmux.model.operations.panes import leave_mode
from herdrmux.terminal.capture import CaptureOptions, capture
from herdrmux.terminal.line import Line
from herdrmux.terminal.scrollback import Scrollback
from herdrmux.view.modes.copy.mode import CopyMode


@command(
    "capture-pane",
    "capturep",
    flags="ab:CeE:JMNpPqS:Tt:",
    usage="[-aCeJMNpPqT] [-b buffer-name] [-E end-line] [-S start-line] [-t target-pane]",
    target=PANE,
    after_hook=True,
)
def capture_pane(call: Call) -> None:
    """Copy a pane's text to a buffer, or with -p print it."""
    args, pane = call.args, call.pane
    if "P" in args:
        text = pane.emulator.pending
        if "C" in args:
            text = "".join(c if c >= " " and c != "\\" else f"\\{ord(c):03o}" for c in text)
    else:
        options = CaptureOptions("e" in args, "C" in args, "J" in args, "N" in args, "T" in args)
        text = capture(_lines(call), pane.width, options)
    if "p" in args:
        call.origin.output.write(text.removesuffix("\n") + "\n")
    else:
        set_buffer(call.world, text.encode(errors="surrogateescape"), args.get("b"))


def _lines(call: Call) -> list[Line]:
    screen, hidden = call.pane.screen, call.pane.screen.main_screen
    if "a" not in call.args:
        mode = call.pane.mode
        rows = Scrollback.of(screen)
        if "M" in call.args and isinstance(mode, CopyMode):
            rows = mode.document
        first, end = _range(call, rows.history_size, rows.height)
        return [rows.line(rows.history_size + y) for y in range(first, end)]
    if hidden is None and "q" not in call.args:
        raise UserError("no alternate screen")
    return hidden.lines[slice(*_range(call, 0, len(hidden.lines)))] if hidden else []


def _range(call: Call, history: int, height: int) -> tuple[int, int]:
    def row(flag: str, usual: int, furthest: int) -> int:
        text = call.args.get(flag) or ""
        number = furthest if text == "-" else number_or_none(call.expand(text), -INT_MAX, 32767)
        return min(max(usual if number is None else number, -history), height - 1)

    first, last = sorted((row("S", 0, -history), row("E", height - 1, height - 1)))
    return first, last + 1


@command("clear-history", "clearhist", flags="Ht:", usage="[-H] [-t target-pane]", target=PANE)
def clear_history(call: Call) -> None:
    """Forget what has scrolled off a pane."""
    while call.pane.modes:
        leave_mode(call.world, call.pane)
    call.pane.screen.history.clear()
