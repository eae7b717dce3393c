"""Handing text to the user's editor."""

import asyncio
import shlex
import shutil
import tempfile
from pathlib import Path

from herdrmux.commands.dialogs.popups import run_in_large_popup
from herdrmux.commands.running.ports import PopupLauncher
from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.variables.context import FormatContext


async def edit_in_popup(
    formats: FormatContext, launcher: PopupLauncher, client: Client, data: bytes
) -> bytes:
    """What the `editor` option's program saved."""
    editor = formats.world.server_options.text("editor")
    try:
        folder = await asyncio.to_thread(tempfile.mkdtemp, prefix="herdrmux-")
        try:
            path = Path(folder, "buffer")
            await asyncio.to_thread(path.write_bytes, data)
            if status := await run_in_large_popup(
                formats, launcher, client, f"{editor} {shlex.quote(str(path))}"
            ):
                raise UserError(f"Not changed: {editor} returned {status}")
            return await asyncio.to_thread(path.read_bytes)
        finally:
            await asyncio.to_thread(shutil.rmtree, folder, ignore_errors=True)
    except OSError as error:
        raise UserError(f"Not changed: {error.strerror}: {error.filename}") from None
