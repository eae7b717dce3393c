"""Channels on which clients wait for each other."""

import asyncio
from collections.abc import Callable

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import command
from herdrmux.errors import UserError
from herdrmux.language.syntax import Command
from herdrmux.model.channels import WaitChannel, Waker
from herdrmux.model.client import Client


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
            await _block(call.caller, call.command, channel.lock if "L" in args else channel.wait)
    finally:
        if channel == WaitChannel() and channels.get(args[0]) is channel:
            del channels[args[0]]


async def _block(client: Client, wait: Command, enlist: Callable[[Waker], None]) -> None:
    woken, client.waits_in = asyncio.Event(), wait

    def wake() -> bool:
        woken.set()
        client.waits_in = None
        return not client.closed

    enlist(wake)
    await woken.wait()
