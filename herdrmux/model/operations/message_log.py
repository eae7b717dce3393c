"""The log that show-messages prints."""

from herdrmux.language.key_names import key_name
from herdrmux.language.syntax import Command
from herdrmux.model.client import Client
from herdrmux.model.world import World
from herdrmux.terminal.input.keys import Key


def log_command(world: World, client: Client | None, key: Key | None, command: Command) -> None:
    how = f"key {key_name(key)}" if key is not None and client and client.session else "command"
    _log(world, client, f"{how}: {command}")


def log_message(world: World, client: Client | None, text: str) -> None:
    _log(world, client, f"message: {text}")


def _log(world: World, client: Client | None, text: str) -> None:
    world.messages.append((world.clock(), f"{client.name} {text}" if client else text))
    while len(world.messages) > world.server_options.number("message-limit"):
        world.messages.popleft()
