"""What commands need from the server, which lies above them."""

from __future__ import annotations

from asyncio.subprocess import Process
from collections.abc import Callable, Mapping, Sequence
from contextlib import AbstractAsyncContextManager
from typing import TYPE_CHECKING, NamedTuple, Protocol

from herdrmux.commands.running.queue import Step
from herdrmux.model.client import Client
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.pane import Pane
from herdrmux.model.saving.import_plan import ImportPlan
from herdrmux.model.session import Session
from herdrmux.terminal.input.keys import Key

if TYPE_CHECKING:
    from herdrmux.view.overlays.popup import Popup


class PaneLauncher(Protocol):
    async def start(
        self,
        pane: Pane,
        session: Session,
        environment: Mapping[str, str],
        first: Sequence[str] = (),
    ) -> None:
        """Run `pane.launch`, ending whatever ran before. Raises UserError.

        `first` is a command for the shell to run before its first prompt.
        """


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
        stdout: int = ...,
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

    async def running(self) -> list[tuple[str, int]]:
        """Each job's command and process id."""


class PipeRequest(NamedTuple):
    command: str
    session: Session
    directory: str
    to_job: bool
    from_job: bool


class PipeOpener(Protocol):
    def open(self, pane: Pane, request: PipeRequest) -> None: ...
    def close(self, pane: Pane) -> None: ...


class Build(NamedTuple):
    """One installation of herdrmux."""

    python: str
    launcher: str


class Continuity(Protocol):
    async def upgrade(
        self, build: Build | None, asker: Client | None, on_success: Callable[[], None] = ...
    ) -> None:
        """Hand everything to a new server, by default of this installation.

        Raises UserError, or calls `on_success` and ends the process.
        """

    async def import_sessions(self, plan: ImportPlan) -> list[str]: ...


class Restoring(Protocol):
    async def restore(self, choice: str | None, client: Client | None) -> list[str]:
        """A snapshot's name or path, or else the latest. Returns what the user should be told."""

    async def restore_waiting(self, client: Client | None) -> list[str]:
        """Only what the last server left open."""


class ServerLifetime(Protocol):
    is_ending: bool

    def stop(self, keep_sessions: bool = False, force: bool = False) -> None:
        """With `keep_sessions`, the next server restores them unasked.

        If they cannot be saved, it raises UserError and goes on, unless forced.
        """


class AttachedClients(Protocol):
    def redraw(self, client: Client) -> None:
        """Send the client its whole screen again."""

    def press(self, client: Client, key: Key) -> None:
        """As if typed at the client."""

    def enqueue(self, client: Client, step: Step) -> None:
        """Run after whatever the keys typed at the client have started."""


class Plugins(Protocol):
    async def run_action(self, name: str, pane: Pane | None) -> None: ...

    def follow_link(self, click: MouseEvent) -> bool:
        """Whether a plugin has taken the click."""


# Gets a name, a way to its arguments, and the target. Raises UserError to refuse the command.
Veto = Callable[[str, Callable[[], Sequence[str]], Pane | None], None]


class Services(Protocol):
    """Some of these run commands themselves, so each is looked up when a command uses it."""

    @property
    def panes(self) -> PaneLauncher: ...
    @property
    def jobs(self) -> JobRunner: ...
    @property
    def popups(self) -> PopupLauncher: ...
    @property
    def pipes(self) -> PipeOpener: ...
    @property
    def displays(self) -> AttachedClients: ...
    @property
    def lifetime(self) -> ServerLifetime: ...
    @property
    def continuity(self) -> Continuity: ...
    @property
    def restorer(self) -> Restoring: ...
    @property
    def plugins(self) -> Plugins: ...
