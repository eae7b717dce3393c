"""What commands need from the server, which lies above them."""

from asyncio.subprocess import Process
from collections.abc import Mapping
from contextlib import AbstractAsyncContextManager
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from herdrmux.commands.queue import Step
from herdrmux.model.client import Client
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.terminal.keys import Key
from herdrmux.view.overlays.popup import Popup


class PaneLauncher(Protocol):
    async def start(self, pane: Pane, session: Session, environment: Mapping[str, str]) -> None:
        """Run `pane.launch`, ending whatever ran before. Raises UserError."""


class PopupLauncher(Protocol):
    async def start(self, popup: Popup, client: Client, environment: Mapping[str, str], /) -> None:
        """Run `popup.content.launch`. Raises UserError."""


class JobResult(NamedTuple):
    code: int  # negative for a signal
    output: str


class JobRunner(Protocol):
    def started(
        self,
        command: str,
        session: Session | None,
        directory: str,
        stdin: int = ...,
        stderr: int = ...,
    ) -> AbstractAsyncContextManager[Process]:
        """A job to stream to and from. It is ended if it outlives the block."""

    async def run(
        self,
        command: str,
        session: Session | None = None,
        directory: str = "",
        with_errors: bool = False,
        stdin: bytes | None = None,
    ) -> JobResult: ...

    def running(self) -> list[tuple[str, int]]:
        """Each job's command and process id."""


class ServerControl(Protocol):
    def stop(self) -> None: ...

    def redraw(self, client: Client) -> None:
        """Send the client its whole screen again."""

    def press(self, client: Client, key: Key) -> None:
        """As if typed at the client."""

    def enqueue(self, client: Client, step: Step) -> None:
        """Run after whatever the keys typed at the client have started."""


@dataclass(frozen=True)
class Services:
    panes: PaneLauncher
    jobs: JobRunner
    server: ServerControl
    popups: PopupLauncher
