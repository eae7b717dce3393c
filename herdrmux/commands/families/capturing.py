"""Reading and clearing what a pane has printed."""

import asyncio
from collections.abc import Awaitable, Iterable, Iterator
from itertools import islice

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.errors import UserError
from herdrmux.language.numbers import INT_MAX, number_or_none
from herdrmux.model.operations.buffers import set_buffer
from herdrmux.model.operations.panes import leave_mode
from herdrmux.terminal.capture import CaptureOptions, captured_rows
from herdrmux.terminal.line import Line
from herdrmux.terminal.storage.scrollback import Scrollback
from herdrmux.view.modes.copy.mode import CopyMode

# A capture of more rows than this gives the rest of the server a turn after each slice.
_MOST_AT_ONCE, _SLICE_CELLS = 4000, 30_000


@command(
    "capture-pane",
    "capturep",
    flags="ab:CeE:JMNpPqS:Tt:",
    usage="[-aCeJMNpPqT] [-b buffer-name] [-E end-line] [-S start-line] [-t target-pane]",
    target=PANE,
    after_hook=True,
)
def capture_pane(call: Call) -> Awaitable[None] | None:
    """Copy a pane's text to a buffer, or with -p print it."""
    args, pane = call.args, call.pane
    if "P" in args:
        text = pane.emulator.pending
        if "C" in args:
            text = "".join(c if c >= " " and c != "\\" else f"\\{ord(c):03o}" for c in text)
    else:
        options = CaptureOptions("e" in args, "C" in args, "J" in args, "N" in args, "T" in args)
        lines, count = _lines(call)
        rows = captured_rows(lines, pane.width, options)
        # A control client takes what follows a capture to be newer, so nothing may come between.
        if count > _MOST_AT_ONCE and not (call.caller and "control-mode" in call.caller.flags):
            return _deliver_in_slices(call, rows)
        text = "".join(rows)
    _deliver(call, text)
    return None


def _deliver(call: Call, text: str) -> None:
    if "p" in call.args:
        call.origin.output.write(text if text.endswith("\n") else text + "\n")
    else:
        set_buffer(call.world, text.encode(errors="surrogateescape"), call.args.get("b"))


async def _deliver_in_slices(call: Call, rows: Iterator[str]) -> None:
    slices, size = [], _SLICE_CELLS // call.pane.width + 1
    while piece := list(islice(rows, size)):
        slices.append("".join(piece))
        await asyncio.sleep(0)
    _deliver(call, "".join(slices))


def _lines(call: Call) -> tuple[Iterable[Line], int]:
    """As they are now, however much later they are read; and how many there are."""
    screen, hidden, mode = call.pane.screen, call.pane.screen.main_screen, call.pane.mode
    if "a" not in call.args:
        rows = Scrollback.of(screen)
        if "M" in call.args and isinstance(mode, CopyMode):
            rows = mode.document
        first, end = _range(call, rows.history_size, rows.height)
        source = rows.copy() if end - first > _MOST_AT_ONCE else rows
        numbers = range(rows.history_size + first, rows.history_size + end)
        return map(source.line, numbers), len(numbers)
    if hidden is None and "q" not in call.args:
        raise UserError("no alternate screen")
    lines = hidden.lines[slice(*_range(call, 0, len(hidden.lines)))] if hidden else []
    return lines, len(lines)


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
