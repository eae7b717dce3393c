"""Tasks that nobody awaits."""

import asyncio
from collections.abc import Coroutine
from typing import Any

# The loop holds its tasks only weakly.
_running: set[asyncio.Task[Any]] = set()


def in_background(work: Coroutine[Any, Any, object]) -> None:
    task = asyncio.create_task(work)
    _running.add(task)
    task.add_done_callback(_running.discard)
