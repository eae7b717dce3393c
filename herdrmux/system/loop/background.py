"""Work that goes on beside the event loop's own."""

import asyncio
from collections.abc import Callable, Coroutine
from functools import partial
from typing import Any, ParamSpec, TypeVar

from herdrmux.errors import UserError
from herdrmux.system.loop.threads import on_own_thread

P = ParamSpec("P")
T = TypeVar("T")

# The loop holds its tasks only weakly.
_running: set[asyncio.Task[Any]] = set()


def in_background(work: Coroutine[Any, Any, object]) -> None:
    task = asyncio.create_task(work)
    _running.add(task)
    task.add_done_callback(_running.discard)


async def off_loop(work: Callable[P, T], *arguments: P.args, **named: P.kwargs) -> T:
    """For work that blocks, perhaps for ever. What the system refuses is the user's to read."""
    try:
        return await asyncio.wrap_future(on_own_thread(partial(work, *arguments, **named)))
    except OSError as error:
        raise UserError(str(error)) from None
