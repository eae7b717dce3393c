"""Plugins' commands as child processes, none of which can hold up the server or another plugin."""

import asyncio
import os
import signal
from asyncio.subprocess import DEVNULL, PIPE
from collections.abc import Mapping
from contextlib import suppress
from contextvars import Context
from typing import Literal

from herdrmux.errors import CodedError
from herdrmux.plugins.log import PluginLog, finish

MAX_RUNNING = 32  # for each plugin
KEPT_OUTPUT_BYTES = 64 << 10
# What is not kept is read this slowly.
_FLOOD_SECONDS = 0.05


class Programs:
    def __init__(self) -> None:
        self._running: dict[asyncio.Task[None], str] = {}
        self._groups: dict[int, str] = {}

    def start(self, record: PluginLog, folder: str, environment: Mapping[str, str]) -> None:
        """Raises CodedError if the plugin runs too much already."""
        if list(self._running.values()).count(record["plugin_id"]) >= MAX_RUNNING:
            finish(
                record, problem := f"not started: {MAX_RUNNING} of its commands are still running"
            )
            raise CodedError("plugin_command_limit_reached", problem)
        task = asyncio.create_task(self._run(record, folder, environment), context=Context())
        self._running[task] = record["plugin_id"]
        task.add_done_callback(self._running.pop)

    def end(self, plugin_id: str | None = None) -> None:
        """One plugin's, or all."""
        for group, owner in self._groups.items():
            if plugin_id in (None, owner):
                with suppress(OSError):
                    os.killpg(group, signal.SIGTERM)

    async def _run(self, record: PluginLog, folder: str, environment: Mapping[str, str]) -> None:
        try:
            process = await asyncio.create_subprocess_exec(
                *record["command"],
                stdin=DEVNULL,
                stdout=PIPE,
                stderr=PIPE,
                cwd=folder,
                env=environment,
                start_new_session=True,
            )
        except (OSError, ValueError) as error:
            finish(record, f"cannot run it: {error}")
            return
        self._groups[process.pid] = record["plugin_id"]
        await asyncio.gather(
            _keep(process.stdout, record, "stdout"), _keep(process.stderr, record, "stderr")
        )
        code = await process.wait()
        del self._groups[process.pid]
        record["exit_code"] = code if code >= 0 else None
        finish(
            record, f"status {code}" if code > 0 else f"ended by signal {-code}" if code else None
        )


async def _keep(
    stream: asyncio.StreamReader | None, record: PluginLog, name: Literal["stdout", "stderr"]
) -> None:
    kept = b""
    while stream is not None and (data := await stream.read(KEPT_OUTPUT_BYTES)):
        if room := KEPT_OUTPUT_BYTES - len(kept):
            kept += data[:room]
            record[name] = kept.decode(errors="replace")
        if len(data) > room:
            record["error"] = f"only the first {KEPT_OUTPUT_BYTES >> 10} KiB of {name} are kept"
            await asyncio.sleep(_FLOOD_SECONDS)
