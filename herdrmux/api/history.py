"""Earlier conversations, for the API and the inbox. Each function raises CodedError.

The work is done by another process, since parsing would hold this one's interpreter.
"""

import asyncio
import json
import subprocess
import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.errors import CodedError
from herdrmux.late import LateModule
from herdrmux.model.world import World
from herdrmux.system.loop.background import off_loop
from herdrmux.system.own_process.environment import ISOLATION
from herdrmux.wire.history import PastConversation, unpack_conversations

if TYPE_CHECKING:
    from herdrmux.system.history import shelves
else:
    shelves = LateModule("herdrmux.system.history.shelves")

_WORKER = "-m", "herdrmux.system.history"


async def update_index(world: World, report: Callable[[int], None] = lambda _: None) -> None:
    """`report` is told the percentage done, if it takes long."""
    await reload_manifests(world)
    found = await off_loop(shelves.shelves_of, world.manifests, world.environment.exported())
    loop = asyncio.get_running_loop()
    await off_loop(_ask, {"shelves": found}, lambda n: loop.call_soon_threadsafe(report, n))


async def search_index(query: str, limit: int) -> list[PastConversation]:
    return unpack_conversations((await off_loop(_ask, {"query": query, "limit": limit}))["found"])


async def clear_index() -> None:
    await off_loop(_ask, {})


def _ask(request: dict[str, object], report: Callable[[int], object] = id) -> dict[str, Any]:
    reply: dict[str, Any] = {}
    with subprocess.Popen(
        [sys.executable, ISOLATION, *_WORKER],
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,  # a traceback might quote a transcript
        cwd="/",
        text=True,
    ) as worker:
        assert worker.stdin and worker.stdout
        with worker.stdin:
            json.dump(request, worker.stdin)
        for reply in map(json.loads, worker.stdout):
            if "percent" in reply:
                report(reply["percent"])
    if worker.returncode or "problem" in reply:
        problem = reply.get("problem", "the search failed; `herdrmux agent history` may tell why")
        raise CodedError("history_unavailable", problem)
    return reply
