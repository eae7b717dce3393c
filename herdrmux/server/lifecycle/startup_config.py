"""The config files that a server loads when it starts."""

import asyncio
from typing import TYPE_CHECKING

from herdrmux.commands.config.files import parse_config, read_config, run_config
from herdrmux.commands.running.origin import Origin
from herdrmux.commands.running.output import ConfigOutput
from herdrmux.commands.running.runner import Runner
from herdrmux.errors import UserError
from herdrmux.late import LateModule
from herdrmux.model.client import Client
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event
from herdrmux.model.world import World
from herdrmux.server.input.prompt_history_file import load_prompt_history
from herdrmux.system.paths import default_config_files

if TYPE_CHECKING:
    from herdrmux.view.modes import output as output_mode
else:
    output_mode = LateModule("herdrmux.view.modes.output")


class StartupConfig:
    """Only the first client waits for it: the config's own jobs call the server meanwhile."""

    def __init__(self, world: World, runner: Runner, files: list[str] | None) -> None:
        self._world, self._runner = world, runner
        self._are_optional = files is None
        if not self._world.facts.config_files:
            self._world.facts.config_files = default_config_files() if files is None else files
        self._started = False
        self._output = ConfigOutput()
        self._output.notes = self._world.config.notes
        self._world.events.subscribe(self._report_soon, EventName.CLIENT_SESSION_CHANGED)

    def skip(self) -> None:
        """An earlier server has loaded it."""
        self._started = True

    async def load_once(self, client: Client | None) -> None:
        if self._started:
            return
        self._started, runner = True, self._runner
        runner.loading_directory = (client and client.directory) or "/"
        for path in self._world.facts.config_files:
            try:
                commands = parse_config(runner, await read_config(path), path, runner.formats)
                await run_config(runner, commands, path, Origin(None, self._output))
            except OSError as error:
                if not (
                    self._are_optional and isinstance(error, FileNotFoundError | NotADirectoryError)
                ):
                    self._output.error(f"{path}: {error.strerror}")
            except UserError as error:
                self._output.error(str(error))
        runner.loading_directory = ""
        await load_prompt_history(self._world)
        if client and "control-mode" in client.flags:
            self._report_to_control(client)
        self._report(next(iter(self._world.attached()), None))

    def _report_soon(self, event: Event) -> None:
        asyncio.get_running_loop().call_soon(self._report, event.client)

    def _report(self, client: Client | None) -> None:
        if client is None or client.session is None or self._runner.loading_directory:
            return
        if "control-mode" in client.flags:
            self._report_to_control(client)
        elif notes := self._world.config.take_notes():
            text = "".join(f"{note}\n" for note in notes)
            output_mode.show_output(self._world, client.session.current.window.active, text)

    def _report_to_control(self, client: Client) -> None:
        for note in self._world.config.take_notes():
            client.connection.write(f"%config-error {note}\n")
