"""Running the system's notifier, or a user's. The text is only ever an argument."""

import asyncio
import shutil
import sys
from asyncio.subprocess import DEVNULL
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING

from herdrmux.late import LateModule

if TYPE_CHECKING:
    import html
else:
    html = LateModule("html")

NOTIFIER_SECONDS = 30.0

_APPLESCRIPT = (
    *("-e", "on run argv"),
    *("-e", "display notification (item 2 of argv) with title (item 1 of argv)"),
    *("-e", "end run"),
)


def system_notifier(title: str, body: str) -> list[str] | None:
    if sys.platform == "darwin":
        argv = ["osascript", *_APPLESCRIPT, "--", title, body]
    else:
        # It reads backslash escapes in the body, and the desktop reads markup there.
        body = html.escape(body, quote=False).replace("\\", "\\\\")
        argv = ["notify-send", "--app-name=herdrmux", "--", title, body]
    return argv if shutil.which(argv[0]) else None


async def run_notifier(argv: Sequence[str], environment: Mapping[str, str] | None = None) -> str:
    """What went wrong, if anything did."""
    try:
        process = await asyncio.create_subprocess_exec(
            *argv,
            stdin=DEVNULL,
            stdout=DEVNULL,
            stderr=DEVNULL,
            env=environment,
            start_new_session=True,
        )
    except (OSError, ValueError) as error:
        return f"cannot run {argv[0]}: {getattr(error, 'strerror', error)}"
    try:
        status = await asyncio.wait_for(process.wait(), NOTIFIER_SECONDS)
    except TimeoutError:
        with suppress(ProcessLookupError):
            process.kill()
        await process.wait()
        return f"{argv[0]} was stopped after {NOTIFIER_SECONDS:g} s"
    return f"{argv[0]} returned {status}" if status else ""
