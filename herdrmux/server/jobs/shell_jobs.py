"""Shell commands that run outside any pane."""

import asyncio
import os
from asyncio.subprocess import DEVNULL, PIPE, STDOUT, Process
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress

from herdrmux.commands.running.ports import JobResult
from herdrmux.errors import UserError
from herdrmux.model.session import Session
from herdrmux.server.jobs.process_environment import ProcessEnvironment

MAX_OUTPUT = 16 << 20


class Jobs:
    def __init__(self, environment: ProcessEnvironment) -> None:
        self._environment = environment
        self._running: dict[Process, str] = {}
        self._starting = 0

    @asynccontextmanager
    async def started(
        self,
        command: str,
        session: Session | None,
        directory: str,
        stdin: int = DEVNULL,
        stderr: int = DEVNULL,
        stdout: int = PIPE,
    ) -> AsyncIterator[Process]:
        """The job is ended if it outlives the block."""
        environment = self._environment.build(session)
        directories = (directory, environment.get("HOME", ""), "/")
        directory = await asyncio.to_thread(lambda: next(filter(os.path.isdir, directories)))
        self._starting += 1
        try:
            process = await asyncio.create_subprocess_exec(
                *("sh", "-c", command),
                executable="/bin/sh",
                stdin=stdin,
                stdout=stdout,
                stderr=stderr,
                cwd=directory,
                env=environment | {"PWD": directory},
            )
        except (OSError, ValueError) as error:
            raise UserError(f"failed to run command: {command} ({error})") from None
        finally:
            self._starting -= 1
        self._running[process] = command
        try:
            yield process
        finally:
            del self._running[process]
            _terminate(process)

    async def run(
        self,
        command: str,
        session: Session | None = None,
        directory: str = "",
        with_errors: bool = False,
        stdin: bytes | None = None,
    ) -> JobResult:
        streams = DEVNULL if stdin is None else PIPE, STDOUT if with_errors else DEVNULL
        async with self.started(command, session, directory, *streams) as process:
            if process.stdin is not None and stdin is not None:
                process.stdin.write(stdin)
                process.stdin.close()
            output = bytearray()
            while process.stdout is not None and (data := await process.stdout.read(1 << 16)):
                output += data[: MAX_OUTPUT - len(output)]
            return JobResult(await process.wait(), output.decode(errors="surrogateescape"))

    async def running(self) -> list[tuple[str, int]]:
        while self._starting:  # a job may ask before asyncio has told us of it
            await asyncio.sleep(0)
        return [(command, process.pid) for process, command in self._running.items()]

    def end_all(self) -> None:
        for process in self._running:
            _terminate(process)


def _terminate(process: Process) -> None:
    if process.returncode is None:
        with suppress(ProcessLookupError):
            process.terminate()
