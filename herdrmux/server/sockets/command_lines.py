"""From a caller's words to its commands, once the server is ready for them."""

from contextlib import nullcontext

from herdrmux.commands.running.runner import Runner
from herdrmux.language.parser import parse_words
from herdrmux.language.syntax import CommandList
from herdrmux.model.client import Client
from herdrmux.model.world import World
from herdrmux.server.continuity.restore.importing import without_continuums_restore
from herdrmux.server.continuity.restore.restoring import Restorer
from herdrmux.server.lifecycle.startup_config import StartupConfig
from herdrmux.wire.tmux_protocol import ATTACH_OR_CREATE


class CommandLines:
    def __init__(
        self, world: World, runner: Runner, config: StartupConfig, restorer: Restorer
    ) -> None:
        self._world, self._runner, self._config, self._restorer = world, runner, config, restorer

    async def commands_for(self, words: list[str], client: Client) -> CommandList:
        imports = "import-sessions" in words
        with without_continuums_restore(self._world) if imports else nullcontext():
            await self._config.load_once(client)
        if words == [ATTACH_OR_CREATE]:
            await self._restorer.before(None, client)
            return self._parse(words)
        await self._restorer.before(commands := self._parse(words), client)
        return commands

    def _parse(self, words: list[str]) -> CommandList:
        runner, world = self._runner, self._world
        if words == [ATTACH_OR_CREATE] and world.sessions:
            words = ["attach-session"]
        if words in ([], [ATTACH_OR_CREATE]):
            return runner.parse(str(world.server_options.get("default-client-command")))
        return parse_words(words, runner.parse_context())
