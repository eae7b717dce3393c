"""Waiting for several things at once."""

import sys
import threading
from collections.abc import Callable
from concurrent.futures import Future
from contextvars import copy_context
from typing import TypeVar

T = TypeVar("T")

_LONGEST_TURN_SECONDS = 0.0005


def favour_event_loop() -> None:
    """After each system call, the loop waits out a busy thread's turn: by default for 5 ms."""
    sys.setswitchinterval(_LONGEST_TURN_SECONDS)


def on_own_thread(work: Callable[..., T], *arguments: object) -> Future[T]:
    """A long wait must neither fill a pool nor keep the process alive."""
    outcome: Future[T] = Future()
    outcome.set_running_or_notify_cancel()

    def run() -> None:
        try:
            outcome.set_result(work(*arguments))
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=copy_context().run, args=(run,), daemon=True).start()
    return outcome
