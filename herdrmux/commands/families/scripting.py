"""Running shell commands, and commands that depend on a condition."""

import asyncio
import os
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.errors import UserError
from herdrmux.language.format_values import parse_real
from herdrmux.language.syntax import Word
from herdrmux.model.targets.target import default_target
from herdrmux.system.loop.background import in_background
from herdrmux.view.modes.output import show_output


async def _run_later(call: Call, word: Word) -> None:
    """Commands that do not parse are reported, and what follows them still runs."""
    try:
        commands = call.commands(word)
    except UserError as error:
        call.complain(str(error))
    else:
        await call.run(commands)


async def _now_or_in_background(call: Call, work: Coroutine[Any, Any, None]) -> None:
    async def reporting() -> None:
        try:
            await work
        except UserError as error:
            call.complain(str(error))

    if "b" in call.args:
        call.origin = replace(call.origin.nested(), depth=0)
        in_background(reporting())
    else:
        await work


@command(
    "run-shell",
    "run",
    flags="bd:Ct:Es:c:",
    args=(0, 1),
    blocks=lambda args, _: "C" in args,
    usage="[-bCE] [-c start-directory] [-d delay] [-t target-pane] [shell-command]",
    target=PANE,
    lenient=True,
)
async def run_shell(call: Call) -> None:
    """Run a shell command, or with -C a herdrmux command, perhaps after a delay."""
    args = call.args
    if (delay := parse_real(args.get("d") or "")) is None:
        raise UserError(f"invalid delay time: {args.get('d')}")
    word = next(iter(args.values), None)
    word = call.formats().expand_or_refuse(word) if isinstance(word, str) else word
    directory = os.path.join(call.directory, *args.all("c")[-1:])

    async def work() -> None:
        await asyncio.sleep(delay)
        if word is not None:
            await (_run_later(call, word) if "C" in args else _run_job(call, str(word), directory))

    await _now_or_in_background(call, work())


async def _run_job(call: Call, text: str, directory: str) -> None:
    jobs, caller = call.services.jobs, call.caller
    code, output = await jobs.run(
        text, call.target.session, directory, with_errors="E" in call.args
    )
    lines = output.removesuffix("\n").split("\n") if output else []
    lines = [line.partition("\0")[0] for line in lines]
    if code:
        lines.append(
            f"'{text}' returned {code}" if code > 0 else f"'{text}' terminated by signal {-code}"
        )
    waits = "b" not in call.args and caller is not None
    if waits and caller is not None and caller.session is None:
        caller.exit_status = code if code >= 0 else 128 - code
    target = call.target if call.target.is_valid else default_target(call.world, None)
    for line in lines:
        if waits and not ("t" in call.args and call.target.pane):
            call.print(line)
        elif target is not None and target.pane is not None:
            show_output(call.world, target.pane, line + "\n")


@command(
    "if-shell",
    "if",
    flags="bFt:",
    args=(2, 3),
    blocks=lambda _, index: index > 0,
    usage="[-bF] [-t target-pane] shell-command command [command]",
    target=PANE,
    lenient=True,
)
async def if_shell(call: Call) -> None:
    """Run one command or another, by a shell command's success or with -F by a format."""
    condition, directory = call.formats().expand_or_refuse(call.args[0]), call.directory

    def chosen(holds: bool) -> list[Word]:
        return call.args.values[1 if holds else 2 :][:1]

    async def ask_shell() -> None:
        result = await call.services.jobs.run(condition, call.target.session, directory)
        for word in chosen(result.code == 0):
            await _run_later(call, word)

    if "F" not in call.args:
        await _now_or_in_background(call, ask_shell())
        return
    for word in chosen(condition[:1] not in ("", "0")):
        await call.run(call.commands(word))
