"""Files that a command names. A caller that is not attached opens them itself, with its rights."""

import asyncio
import errno
import os
from collections.abc import Iterator
from contextlib import contextmanager

from herdrmux.commands.running.call import Call
from herdrmux.errors import UserError
from herdrmux.model.client import Connection
from herdrmux.model.operations.panes import show_text
from herdrmux.model.pane import Pane

MAX_BYTES = 256 << 20


async def read_file(call: Call, path: str) -> bytes:
    """`-` is the caller's standard input."""
    with _explained(path):
        if connection := _opener(call, path):
            return await connection.read_file(path)
        return await asyncio.to_thread(_read, path)


async def show_input(call: Call, pane: Pane) -> None:
    """Print the caller's standard input in a pane as it comes, for as long as both last."""
    caller = call.caller
    if caller is None or caller.session is not None:
        return

    def show(data: bytes) -> bool:
        if not pane.closed:
            show_text(call.world, pane, data)
        return not pane.closed

    try:
        await caller.connection.read_file("-", show)
    except OSError:
        caller.exit_status = 1


async def write_file(call: Call, path: str, data: bytes, append: bool) -> None:
    """`-` is the caller's standard output."""
    with _explained(path):
        if connection := _opener(call, path):
            await connection.write_file(path, data, append)
        else:
            await asyncio.to_thread(_write, path, data, append)


def _opener(call: Call, path: str) -> Connection | None:
    caller = call.caller
    connection = caller.connection if caller and caller.session is None else None
    if path == "-" and (not caller or not connection or "control-mode" in caller.flags):
        raise OSError(errno.EBADF, os.strerror(errno.EBADF))
    return connection


@contextmanager
def _explained(path: str) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"{error.strerror}: {path}") from None


def _read(path: str) -> bytes:
    with open(path, "rb") as file:
        data = file.read(MAX_BYTES + 1)
    if len(data) > MAX_BYTES:
        raise OSError(errno.EFBIG, os.strerror(errno.EFBIG))
    return data


def _write(path: str, data: bytes, append: bool) -> None:
    with open(path, "ab" if append else "wb") as file:
        file.write(data)
