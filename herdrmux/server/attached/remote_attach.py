"""Attaching a terminal that is on another machine."""

from collections.abc import Awaitable, Callable
from typing import cast

from herdrmux.commands.running.runner import Runner
from herdrmux.errors import UserError
from herdrmux.language.syntax import CommandList
from herdrmux.model.client import Client, Connection
from herdrmux.model.operations.access import is_onlooker
from herdrmux.model.operations.clients import close_client
from herdrmux.model.world import World
from herdrmux.server.attached.display import Display
from herdrmux.system.users import user_name
from herdrmux.wire.screen_protocol import MERGES, REMOTE, VERSION, RemoteAttach
from herdrmux.wire.tmux_protocol import ATTACH_OR_CREATE

CommandsFor = Callable[[list[str], Client], Awaitable[CommandList]]


def admit_remote_client(world: World, request: RemoteAttach, uid: int) -> tuple[Client, list[str]]:
    """With its command. It replaces the client that a dropped link may have left behind."""
    now, words = world.clock(), list(request.words)
    client = Client(
        cast(Connection, None), now, now, uid=uid, user=user_name(uid), has_terminal=True
    )
    client.directory, client.environment = request.directory, request.environment
    client.terminal.name, client.terminal.tty = request.term, request.name
    client.flags |= {"UTF-8", MERGES, REMOTE} & set(request.flags)
    client.flags |= {"read-only"} if is_onlooker(world, client) else set()
    world.clients.append(client)
    for earlier in [
        each for each in world.attached() if (each.name, each.uid) == (request.name, uid)
    ]:
        if earlier.session is not None and not words:
            words = ["attach-session", "-t", f"${earlier.session.id}"]
        close_client(world, earlier)
    return client, words or [ATTACH_OR_CREATE]


async def run_remote_attach(
    runner: Runner,
    commands_for: CommandsFor,
    display: Display,
    request: RemoteAttach,
    words: list[str],
) -> None:
    client = display.client
    try:
        if request.version != VERSION:
            raise UserError("the server there runs another version; run `herdrmux upgrade` there")
        await runner.run(await commands_for(words, client), runner.origin_of(client))
    except UserError as error:
        display.write_error(str(error))
    if client.session is None:
        display.tell("exit", display.last_error or "exited", int(bool(display.last_error)))
