"""Loading a config file."""

import asyncio
from dataclasses import replace
from pathlib import Path

from herdrmux.commands.origin import Origin
from herdrmux.commands.runner import Runner
from herdrmux.errors import UserError
from herdrmux.language.parser import parse_file
from herdrmux.language.syntax import CommandList
from herdrmux.model.variables.context import FormatContext
from herdrmux.system.paths import read_text

MAX_CONFIG_BYTES = 16 << 20


async def read_config(path: str) -> bytes:
    """Raises OSError."""

    def read() -> bytes:
        with Path(path).open("rb") as file:
            return file.read(MAX_CONFIG_BYTES + 1)

    return await asyncio.to_thread(read)


def parse_config(
    runner: Runner, data: bytes, path: str, formats: FormatContext, assigns: bool = True
) -> CommandList:
    if len(data) > MAX_CONFIG_BYTES:
        raise UserError(f"{path}: file is too large")
    formats = replace(formats, extra={**formats.extra, "current_file": path})
    return parse_file(
        read_text(data), path, replace(runner.parse_context(formats), assigns=assigns)
    )


async def run_config(runner: Runner, commands: CommandList, path: str, origin: Origin) -> None:
    origin = origin.nested()
    origin.formats["current_file"] = path
    await runner.run(commands, origin)
