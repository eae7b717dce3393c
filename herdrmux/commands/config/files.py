"""Finding, reading and running config files."""

import asyncio
import codecs
import os
import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path

from herdrmux.commands.running.origin import Origin
from herdrmux.commands.running.runner import Runner
from herdrmux.errors import UserError
from herdrmux.language.parser import LineError, parse_file
from herdrmux.language.patterns import glob_matches
from herdrmux.language.syntax import CommandList
from herdrmux.model.variables.context import FormatContext
from herdrmux.system.paths import read_text

# Parsing holds up the panes. This is ten times the largest configs in use.
MAX_CONFIG_BYTES = 1 << 20


def matching_files(directory: str, pattern: str) -> list[str]:
    """As glob(3), which unlike Python's knows backslashes and `[[:digit:]]`. It reads the disk."""
    paths = ["/" if pattern.startswith("/") else directory]
    for part in filter(None, pattern.split("/")):
        paths = [os.path.join(path, name) for path in paths for name in _names(path, part)]
    return sorted(filter(os.path.lexists, paths))


def _names(directory: str, pattern: str) -> list[str]:
    if not re.search(r"[*?\[\\]", pattern):
        return [pattern]
    with suppress(OSError):
        shown = (name for name in os.listdir(directory) if name[0] != "." or pattern[0] == ".")
        return [name for name in shown if glob_matches(pattern, name)]
    return []


async def read_config(path: str) -> bytes:
    """Raises OSError."""

    def read() -> bytes:
        with Path(path).open("rb") as file:
            return file.read(MAX_CONFIG_BYTES + 1)

    return await asyncio.to_thread(read)


def parse_config(
    runner: Runner,
    data: bytes,
    path: str,
    formats: FormatContext,
    assigns: bool = True,
    trace: Callable[[str], None] | None = None,
    errors: list[LineError] | None = None,
) -> CommandList:
    if len(data) > MAX_CONFIG_BYTES:
        raise UserError(f"{path}: file is too large (over {MAX_CONFIG_BYTES >> 20} MB)")
    if data.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        raise UserError(f"{path}: file is UTF-16; save it as UTF-8")
    if b"\n" not in data and b"\r" in data.strip():
        raise UserError(f"{path}: lines end in CR alone; save it with LF line ends")
    context = replace(runner.parse_context(formats), assigns=assigns)
    return parse_file(read_text(data), path, context, trace, errors)


async def run_config(runner: Runner, commands: CommandList, path: str, origin: Origin) -> None:
    origin = origin.nested()
    origin.formats["current_file"] = path
    with runner.formats.world.config.sourcing(path, origin.depth):
        await runner.run(commands, origin)
