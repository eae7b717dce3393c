"""Running the commands in files."""

import asyncio
from dataclasses import replace

from herdrmux.commands.config.files import matching_files, parse_config, read_config, run_config
from herdrmux.commands.files import read_file
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.errors import UserError
from herdrmux.language.syntax import CommandList
from herdrmux.model.targets.target import Target, default_target


@command(
    "source-file",
    "source",
    flags="t:Fnqv",
    args=(1, None),
    usage="[-Fnqv] [-t target-pane] path ...",
    target=PANE,
    lenient=True,
    differs="A directory is an error unless -q is given, and so is a file of over 1 MB.",
)
async def source_file(call: Call) -> None:
    """Run the commands in files."""
    paths, syntax_errors, loaded = await _paths(call), [], []
    for path in paths:
        if (data := await _read(call, path)) is not None:
            try:
                loaded.append((path, _parse(call, data, path)))
            except UserError as error:
                syntax_errors.append(str(error))
    origin = replace(call.origin, current=call.target) if call.target.is_valid else call.origin
    for path, commands in loaded if "n" not in call.args else ():
        await run_config(call.runner, commands, path, origin)
    _report(call, syntax_errors)


async def _paths(call: Call) -> list[str]:
    paths, any_missing = [], False
    for word in call.args.strings:
        pattern = call.expand(word) if "F" in call.args else word
        if pattern == "-":
            paths.append(pattern)
        elif matches := await asyncio.to_thread(matching_files, call.directory, pattern):
            paths += matches
        elif "q" not in call.args:
            call.complain(f"No such file or directory: {pattern}")
            any_missing = True
    if any_missing and not paths:
        raise UserError
    return paths


async def _read(call: Call, path: str) -> bytes | None:
    try:
        return await (read_file(call, path) if path == "-" else read_config(path))
    except OSError as error:
        if not ("q" in call.args and isinstance(error, IsADirectoryError | FileNotFoundError)):
            call.complain(f"{error.strerror}: {path}")
    except UserError as error:
        call.complain(str(error))
    return None


def _parse(call: Call, data: bytes, path: str) -> CommandList:
    # Conditions are about the caller, whatever -t says.
    formats = call.formats(default_target(call.world, call.caller) or Target())
    trace = call.print if "v" in call.args or call.command.verbose else None
    return parse_config(call.runner, data, path, formats, "n" not in call.args, trace)


def _report(call: Call, syntax_errors: list[str]) -> None:
    """While the server loads its config, errors wait for the first client that attaches."""
    config = call.world.config
    if call.runner.loading_directory or call.caller is None:
        config.notes += syntax_errors
        return
    for note in config.take_notes():
        call.print(note)
    for error in syntax_errors:
        call.origin.output.parse_error(error)
