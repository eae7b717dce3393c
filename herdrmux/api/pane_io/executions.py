"""Commands run at a pane's shell. The shell prints an unseen marker before and after each."""

import os
import re

from herdrmux.api.pane_io.shells import quote, type_command, waiting_shell
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import Execution
from herdrmux.model.world import World

MAX_OUTPUT_BYTES = 1 << 20
KEPT_EXECUTIONS = 4
INTERRUPTED = 130

_OSC = "6973"  # no terminal gives it a meaning
_MARKER_ROOM = 64
_SEQUENCE = re.compile(
    r"\x1b\[[0-?]*[ -/]*[@-~]|\x1b[\]PX^_k][^\x07\x1b]*(?:\x07|\x1b\\)?|\x1b[ -/]*[0-~]"
)


class Executions:
    def __init__(self, world: World) -> None:
        self._world = world
        self.awaited: set[Pane] = set()
        world.events.subscribe(self._printed, EventName.PANE_OUTPUT)

    def start(self, pane: Pane, shell: str, command: str, name: str | None) -> Execution:
        marker = os.urandom(4).hex()
        for earlier in pane.input.executions:
            earlier.stage = earlier.stage if earlier.stage == "ended" else "lost"
        execution, pane.input.interrupted = Execution(name or marker, marker), False
        pane.input.executions = [*pane.input.executions, execution][-KEPT_EXECUTIONS:]
        # Without `command`, an error in what a POSIX shell evaluates drops the rest of the line.
        run = "eval" if shell in ("bash", "zsh", "fish") else "command eval"
        mark, status = f"printf '\\033]{_OSC};{marker};%s\\007'", "$status" * (shell == "fish")
        type_command(
            pane, f" {mark} s; {run} {quote(shell, ' ' + command)}; {mark} {status or '$?'}"
        )
        self._world.publish(EventName.EXECUTION_CHANGED, pane=pane)
        return execution

    def _printed(self, event: Event) -> None:
        pane = event.pane
        if (
            pane is None
            or not pane.input.executions
            or pane.input.executions[-1].stage in ("ended", "lost")
        ):
            return
        execution = pane.input.executions[-1]
        take_output(execution, event.data)
        if execution.stage == "ended":
            self._world.publish(EventName.EXECUTION_CHANGED, pane=pane)


def take_output(execution: Execution, data: bytes) -> None:
    opening = f"\x1b]{_OSC};{execution.marker};"
    searched = max(len(execution.output) - _MARKER_ROOM, 0)
    output = execution.output + data.decode("latin-1")
    if execution.stage == "typed":
        _, found, rest = output.partition(f"{opening}s\a")
        execution.stage = "running" if found else "typed"
        output, searched = rest if found else output[-_MARKER_ROOM:], 0
    if end := re.compile(f"{re.escape(opening)}([0-9]{{1,3}})\a").search(output, searched):
        output, execution.stage, execution.exit_code = output[: end.start()], "ended", int(end[1])
    if len(output) > MAX_OUTPUT_BYTES * (1 if end else 2):
        output, execution.truncated = output[-MAX_OUTPUT_BYTES:], True
    execution.output = output


def exit_code(pane: Pane, execution: Execution) -> int | None:
    """None while it runs. After `exit` or Ctrl+C the shell never gets to the closing marker."""
    if execution.stage == "ended":
        return execution.exit_code
    if execution.stage != "running":
        return None
    if pane.exit is not None:
        return 128 + pane.exit.signal if pane.exit.signal else pane.exit.status or 0
    is_cut_short = pane.input.interrupted and "^C" in execution.output[-4096:]
    return INTERRUPTED if is_cut_short and waiting_shell(pane) else None


def plain_output(execution: Execution, was_interrupted: bool) -> str:
    """As it would read in a file: no colours, and only the last of a line's redrawings."""
    text = _SEQUENCE.sub("", execution.output.encode("latin-1").decode(errors="replace"))
    text = text.rpartition("^C")[0] if was_interrupted else text
    return "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
