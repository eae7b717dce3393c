"""Running files, shell commands and conditions."""

import asyncio
import glob
import math
import os
from collections.abc import Coroutine
from dataclasses import replace
from typing import Any

from herdrmux.commands.call import Call
from herdrmux.commands.config_files import parse_config, read_config, run_config
from herdrmux.commands.launching import start_directory
from herdrmux.commands.registry import PANE, command
from herdrmux.errors import UserError
from herdrmux.model.target import default_target
from herdrmux.view.modes.output import show_output

MAX_NESTED_FILES = 50


@command(
    "source-file",
    "source",
    flags="t:Fnqv",
    args=(1, None),
    usage="[-Fnqv] [-t target-pane] path ...",
    target=PANE,
    lenient=True,
)
async def source_file(call: Call) -> None:
    """Run the commands in files."""
    if call.origin.depth > MAX_NESTED_FILES:
        raise UserError("too many nested files")
    args, failed, loaded = call.args, False, []
    for word in args.strings:
        pattern = call.expand(word) if "F" in args else word
        matches = [pattern] if pattern == "-" else await _matching_files(call, pattern)
        if not matches and "q" not in args:
            call.complain(f"No such file or directory: {pattern}")
            failed = True
        for path in matches:
            try:
                from_caller = path == "-" and call.caller is not None
                data = await (
                    call.caller.connection.read_file(path)
                    if from_caller and call.caller
                    else read_config(path)
                )
                loaded.append(
                    (path, parse_config(call.runner, data, path, call.formats(), "n" not in args))
                )
            except OSError as error:
                call.complain(f"{error.strerror}: {path}")
            except UserError as error:
                call.origin.output.parse_error(str(error))
    for path, commands in loaded:
        for each in commands if "v" in args else ():
            call.print(f"{path}:{each.line}: {each}")
        if "n" not in args:
            await run_config(call.runner, commands, path, call.origin)
    if failed:
        raise UserError


async def _matching_files(call: Call, pattern: str) -> list[str]:
    return sorted(
        await asyncio.to_thread(glob.glob, os.path.join(glob.escape(call.directory), pattern))
    )


async def _now_or_in_background(call: Call, work: Coroutine[Any, Any, None]) -> None:
    async def reporting() -> None:
        try:
            await work
        except UserError as error:
            call.complain(str(error))

    if "b" in call.args:
        call.origin = replace(call.origin.nested(), depth=0)
        call.runner.in_background(reporting())
    else:
        await work


@command(
    "run-shell",
    "run",
    flags="bd:Ct:Es:c:",
    args=(0, 1),
    blocks=True,
    usage="[-bCE] [-c start-directory] [-d delay] [-t target-pane] [shell-command]",
    target=PANE,
    lenient=True,
)
async def run_shell(call: Call) -> None:
    """Run a shell command, or with -C a herdrmux command, perhaps after a delay."""
    args = call.args
    try:
        delay = float(args.get("d") or 0)
    except ValueError:
        delay = math.nan
    if not math.isfinite(delay):
        raise UserError(f"invalid delay time: {args.get('d')}")
    word = next(iter(args.values), None)
    word = call.expand(word) if isinstance(word, str) else word
    directory = start_directory(call)

    async def work() -> None:
        await asyncio.sleep(delay)
        if word is not None:
            await (
                call.run(call.commands(word))
                if "C" in args
                else _run_job(call, str(word), directory)
            )

    await _now_or_in_background(call, work())


async def _run_job(call: Call, text: str, directory: str) -> None:
    jobs, caller = call.runner.services.jobs, call.caller
    code, output = await jobs.run(
        text, call.target.session, directory, with_errors="E" in call.args
    )
    lines = output.removesuffix("\n").split("\n") if output else []
    if code:
        lines.append(
            f"'{text}' returned {code}" if code > 0 else f"'{text}' terminated by signal {-code}"
        )
    waits = "b" not in call.args and caller is not None
    if waits and caller is not None and caller.session is None:
        caller.exit_status = code if code >= 0 else 128 - code
    target = call.target if call.target.is_valid else default_target(call.world, None)
    for line in lines:
        if waits and "t" not in call.args:
            call.print(line)
        elif target is not None and target.pane is not None:
            show_output(call.world, target.pane, line + "\n")


@command(
    "if-shell",
    "if",
    flags="bFt:",
    args=(2, 3),
    blocks=True,
    usage="[-bF] [-t target-pane] shell-command command [command]",
    target=PANE,
    lenient=True,
)
async def if_shell(call: Call) -> None:
    """Run one command or another, by a shell command's success or with -F by a format."""
    condition, directory = call.expand(call.args[0]), call.directory

    async def choose(holds: bool) -> None:
        for word in call.args.values[1 if holds else 2 :][:1]:
            await call.run(call.commands(word))

    async def ask_shell() -> None:
        result = await call.runner.services.jobs.run(condition, call.target.session, directory)
        await choose(result.code == 0)

    if "F" in call.args:
        await choose(condition[:1] not in ("", "0"))
    else:
        await _now_or_in_background(call, ask_shell())
