"""Learning that a process has ended, without being its parent."""

import asyncio
import os
import select
import sys
from collections.abc import Callable


def watch_exit(pid: int, on_exit: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    try:
        descriptor = _exit_descriptor(pid)
    except ProcessLookupError:
        loop.call_soon(on_exit)
        return

    def ended() -> None:
        loop.remove_reader(descriptor)
        os.close(descriptor)
        on_exit()

    loop.add_reader(descriptor, ended)


def _exit_descriptor(pid: int) -> int:
    """Readable once the process has ended."""
    if sys.platform == "linux":
        return os.pidfd_open(pid)
    queue = select.kqueue()
    queue.control([select.kevent(pid, select.KQ_FILTER_PROC, fflags=select.KQ_NOTE_EXIT)], 0)
    return os.dup(queue.fileno())
