"""Learning that a process has ended, without being its parent."""

import asyncio
import os
import select
import sys
from collections.abc import Callable
from contextlib import suppress

from herdrmux.system.own_process.limits import spare_descriptors
from herdrmux.system.processes import has_ended

_LEFT_FOR_OTHERS, _LOOK_SECONDS = 256, 1.0
_PIDFD_OPEN = 434  # Linux's number for the call


def watch_exit(pid: int, on_exit: Callable[[], None]) -> None:
    loop = asyncio.get_running_loop()
    descriptor = None
    with suppress(OSError):
        descriptor = _exit_descriptor(pid) if spare_descriptors() > _LEFT_FOR_OTHERS else None
    if descriptor is None:
        loop.call_soon(_look, pid, on_exit)
        return

    def ended() -> None:
        loop.remove_reader(descriptor)
        os.close(descriptor)
        on_exit()

    loop.add_reader(descriptor, ended)


def _look(pid: int, on_exit: Callable[[], None]) -> None:
    if has_ended(pid):
        on_exit()
    else:
        asyncio.get_running_loop().call_later(_LOOK_SECONDS, _look, pid, on_exit)


def _exit_descriptor(pid: int) -> int:
    """Readable once the process has ended."""
    if sys.platform == "linux":
        # Portable builds of Python, such as uv's and conda's, may lack os.pidfd_open.
        import ctypes  # here, since only a dead keeper makes it worth the start-up time

        descriptor: int = ctypes.CDLL(None, use_errno=True).syscall(_PIDFD_OPEN, pid, 0)
        if descriptor < 0:
            raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
        return descriptor
    queue = select.kqueue()
    queue.control([select.kevent(pid, select.KQ_FILTER_PROC, fflags=select.KQ_NOTE_EXIT)], 0)
    return os.dup(queue.fileno())
