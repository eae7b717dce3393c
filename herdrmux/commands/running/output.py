"""Where what a command prints, and its errors, end up."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from herdrmux.language.syntax import Command
from herdrmux.late import LateModule
from herdrmux.model.client import Client
from herdrmux.model.operations.clients import show_message
from herdrmux.model.operations.message_log import log_message
from herdrmux.model.world import World

if TYPE_CHECKING:
    from herdrmux.view.modes import output as output_mode
else:
    output_mode = LateModule("herdrmux.view.modes.output")


def readable(text: str, client: Client) -> str:
    if "UTF-8" in client.flags:
        return text
    return "".join(char if " " <= char <= "~" else "_" for char in text)


class Output:
    """Goes nowhere, as a hook's output does. Control mode brackets each command."""

    def write(self, text: str) -> None:
        """Exactly this text."""

    def print(self, line: str) -> None:
        self.write(line + "\n")

    def error(self, text: str, command: Command | None = None) -> None:
        pass

    def parse_error(self, text: str) -> None:
        """Names its own file and line."""
        self.error(text)

    @contextmanager
    def running(self, command: Command) -> Iterator[None]:
        yield


class ClientOutput(Output):
    """A caller's standard streams; for an attached client, view mode and the status line."""

    def __init__(self, world: World, client: Client) -> None:
        self._world, self._client = world, client

    def write(self, text: str) -> None:
        client = self._client
        if client.session is not None:
            output_mode.show_output(self._world, client.session.current.window.active, text)
        else:
            client.connection.write(text)

    def print(self, line: str) -> None:
        if line or self._client.session is None:  # tmux's view mode drops an empty one
            self.write(readable(line, self._client) + "\n")

    def error(self, text: str, command: Command | None = None) -> None:
        client = self._client
        if client.session is not None:
            show_message(self._world, client, text[:1].upper() + text[1:])
        else:
            log_message(self._world, client, text)
            client.connection.write_error(readable(text, client) + "\n")
            client.exit_status = 1

    def parse_error(self, text: str) -> None:
        self.print(text)  # tmux puts these on standard output
        self._client.exit_status = 1


class ConfigOutput(Output):
    """Keeps what loading a config says, with the file and line, until somebody can be shown it."""

    def __init__(self) -> None:
        self.notes: list[str] = []

    def error(self, text: str, command: Command | None = None) -> None:
        where = f"{command.file}:{command.line}: " if command and command.file else ""
        self.notes.append(where + text)
