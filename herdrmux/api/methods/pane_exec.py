"""Running a command at a pane's shell."""

import asyncio
from typing import TypedDict

from herdrmux.api.context import Api
from herdrmux.api.errors import not_found
from herdrmux.api.lookup import find_pane
from herdrmux.api.pane_io import executions, shells
from herdrmux.api.pane_io.keys import check_takes_input
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32, UInt64
from herdrmux.errors import CodedError
from herdrmux.model.pane import Pane
from herdrmux.model.panes.pending_input import Execution

MAX_COMMAND_LENGTH = 1 << 16
# A new shell, or one that is drawing its prompt, runs programs of its own.
_SHELL_SECONDS = 2.0
_STEP_SECONDS = 0.05


class PaneExec(TypedDict):
    pane_id: str
    exec_id: str
    output: str
    exit_code: UInt32
    truncated: bool


@method("pane.exec", "pane_exec", own=True)
async def execute(
    api: Api,
    *,
    pane_id: str,
    command: str | None,
    exec_id: str | None,
    timeout_ms: UInt64 | None,
    rejoin: bool = False,
) -> PaneExec:
    """Run a command at the pane's shell, and wait for its output and status."""
    pane = find_pane(api.world, pane_id)
    execution = next((each for each in pane.input.executions if each.id == exec_id), None)
    if execution is None and (rejoin or command is None) and exec_id is not None:
        raise not_found("exec", exec_id)
    execution = execution or await _start(api, pane, command or "", exec_id)

    def look() -> int | None:
        code = executions.exit_code(pane, execution)
        if code is None and pane.closed:
            raise not_found("pane", pane_id)
        if code is None and (pane.exit or execution.stage == "lost"):
            raise CodedError("pane_exec_failed", "the shell never reported the command's end")
        return code

    api.executions.awaited.add(pane)
    try:
        code = await api.until(pane, look, timeout_ms, "the command, which goes on", output=True)
    finally:
        api.executions.awaited.discard(pane)
    was_interrupted = execution.stage != "ended" and pane.exit is None
    output = executions.plain_output(execution, was_interrupted)
    execution.stage = "lost" if was_interrupted else execution.stage
    return {
        "pane_id": pane.herdr_id,
        "exec_id": execution.id,
        "output": output,
        "exit_code": code,
        "truncated": execution.truncated,
    }


async def _start(api: Api, pane: Pane, command: str, exec_id: str | None) -> Execution:
    if not command.strip() or "\0" in command or len(command) > MAX_COMMAND_LENGTH:
        message = f"a command has 1 to {MAX_COMMAND_LENGTH} characters, and no NUL"
        raise CodedError("invalid_params", message)
    for _ in range(int(_SHELL_SECONDS / _STEP_SECONDS)):
        check_takes_input(pane)
        if pane not in api.executions.awaited and (shell := shells.waiting_shell(pane)):
            break
        await asyncio.sleep(_STEP_SECONDS)
    else:
        raise CodedError("pane_busy", f"pane {pane.herdr_id} is not at a shell prompt")
    if shell not in (*shells.POSIX_SHELLS, "fish"):
        raise CodedError("pane_exec_failed", f"{shell} is neither a POSIX shell nor fish")
    if shells.has_unsent_line(pane):
        raise CodedError("pane_busy", f"pane {pane.herdr_id} has unsent text at its prompt")
    return api.executions.start(pane, shell, command, exec_id)
