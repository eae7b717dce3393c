"""Running a repository's shell commands, with their output in a log."""

import asyncio
import os
import re
import signal
import subprocess
from collections.abc import Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from herdrmux.api.context import HungUp
from herdrmux.system.loop.background import off_loop

_TAIL_BYTES = 16 << 10
_COLOURS = re.compile(r"\x1b\[[0-9;?]*[ -/]*[@-~]")


class ScriptResult(NamedTuple):
    status: int
    tail: str  # the end of its output, as plain text


def shell_words(steps: Sequence[str], name: str = "sh") -> tuple[str, ...]:
    """One shell runs them all, up to the first that fails.

    They are not joined as lines, because `-e` passes over a line such as `false && true`.
    """
    return "/bin/sh", "-ec", 'for step do set --; eval "$step"; done', name, *steps


def plain_text(text: str) -> str:
    lines = (line.rstrip("\r").rpartition("\r")[2] for line in _COLOURS.sub("", text).split("\n"))
    return "\n".join("".join(c for c in line if c.isprintable() or c == "\t") for line in lines)


async def run_script(
    steps: Sequence[str],
    directory: str,
    environment: Mapping[str, str],
    log: Path,
    stop: asyncio.Future[Any],
) -> ScriptResult:
    """Once `stop` is done, it is ended with all that it started, and HungUp is raised."""

    def start() -> subprocess.Popen[bytes]:
        with log.open("wb") as output:
            return subprocess.Popen(
                shell_words(steps),
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=output,
                cwd=directory,
                env={**environment, "PWD": directory},
                start_new_session=True,
            )

    process = await off_loop(start)
    ended = asyncio.ensure_future(off_loop(process.wait))
    try:
        await asyncio.wait((ended, stop), return_when=asyncio.FIRST_COMPLETED)
    finally:
        if not ended.done():
            with suppress(ProcessLookupError):
                os.killpg(process.pid, signal.SIGTERM)
    if not ended.done():
        raise HungUp
    return ScriptResult(ended.result(), await off_loop(_tail, log))


def _tail(log: Path) -> str:
    with log.open("rb") as file:
        if log.stat().st_size > _TAIL_BYTES:
            file.seek(-_TAIL_BYTES, os.SEEK_END)
        return plain_text(file.read(_TAIL_BYTES).decode(errors="replace"))
