"""Channels on which clients wait for each other."""

import asyncio
from collections.abc import Callable

from herdrmux.commands.call import Call
from herdrmux.commands.registry import command
from herdrmux.errors import UserError
from herdrmux.model.channels import WaitChannel


@command("wait-for", "wait", flags="LSU", args=(1, 1), usage="[-L|-S|-U] channel")
async def wait_for(call: Call) -> None:
    """Wait on a channel, signal it (-S), lock it (-L) or unlock it (-U)."""
    args, channels = call.args, call.world.channels
    channel = channels.setdefault(args[0], WaitChannel())
    try:
        if "S" in args:
            channel.signal()
        elif "U" in args and "L" not in args:
            if not channel.locked:
                raise UserError(f"channel {args[0]} not locked")
            channel.unlock()
        elif call.caller is None:
            raise UserError(f"not able to {'lock' if 'L' in args else 'wait'}")
        else:
            await _block(call, channel.lock if "L" in args else channel.wait)
    finally:
        if channel == WaitChannel() and channels.get(args[0]) is channel:
            del channels[args[0]]


async def _block(call: Call, enlist: Callable[[Callable[[], bool]], None]) -> None:
    woken = asyncio.Event()

    def wake() -> bool:
        woken.set()
        return call.caller is not None and not call.caller.closed

    enlist(wake)
    await woken.wait()
