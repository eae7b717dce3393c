"""A client: one command-line call, or a terminal attached to a session."""

from __future__ import annotations

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol, final

from herdrmux.language.syntax import Command
from herdrmux.model.clients.control import ControlState
from herdrmux.model.clients.mouse import MouseEvent
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session
from herdrmux.model.window import Window
from herdrmux.stored import stored
from herdrmux.terminal.colours import NONE
from herdrmux.terminal.input.keys import Key, Mouse, Paste
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.style import Run
from herdrmux.wire.screen_protocol import Widget


class Connection(Protocol):
    """The way to a client's process, which the server provides."""

    def write(self, text: str) -> None:
        """To the caller's standard output."""

    def write_error(self, text: str) -> None: ...

    async def read_file(self, path: str, take: Callable[[bytes], bool] | None = None) -> bytes:
        """With the caller's rights; `-` is its standard input. Raises OSError.

        With `take`, each piece goes there instead, for as long as that returns True.
        """

    async def write_file(self, path: str, data: bytes, append: bool) -> None: ...

    def take_terminal(self) -> None:
        """The client now has a session to show."""

    def leave(self, reason: str, hang_up_parent: bool = False, run: str | None = None) -> None:
        """End the client, which prints the reason or becomes the shell command `run`."""

    def suspend(self) -> None: ...

    def lock(self, command: str) -> None:
        """Hand the terminal to a shell command until that ends."""

    def send_to_terminal(self, sequence: str) -> None:
        """A control sequence that is no part of the screen, such as a bell."""


class Picture(NamedTuple):
    """Rows of runs, with their top left corner on the client's screen."""

    x: int
    y: int
    rows: list[list[Run]]


class Overlay(ABC):
    """Takes a client's input before any binding, and draws over its screen: a prompt, a menu."""

    @abstractmethod
    def draw(self, client: Client) -> list[Picture]:
        """Drawing changes no state."""

    @abstractmethod
    def take(self, event: Key | Mouse | Paste, client: Client) -> bool:
        """False lets the event go on to the key tables."""

    def cursor(self, client: Client) -> tuple[int, int] | None:
        return None

    def mouse_mode(self) -> int:
        """The mouse tracking that it asks of the terminal, from `terminal.modes`; 0 for none."""
        return 0

    def program_screen(self) -> Screen | None:
        """That of the program which gets its keys, if there is one."""
        return None

    def job(self) -> tuple[str, int] | None:
        """The command and the process id of its program, while that runs."""
        return None

    def widgets(self, client: Client) -> list[Widget]:
        """What the client is to draw for it with prompt_toolkit, above all else."""
        return []

    def resize(self, client: Client) -> None:  # noqa: B027
        """The client has a new size."""

    def close(self) -> None:  # noqa: B027
        """The overlay has left its client, by its own wish or not."""


class Drag(NamedTuple):
    """Follows the mouse, in place of key bindings, until the button is released."""

    move: Callable[[MouseEvent], None]
    release: Callable[[MouseEvent], None] | None = None


class Message(NamedTuple):
    text: str
    seconds: float  # 0 waits for a key
    literal: bool = True  # no `#[style]` in it
    ignores_keys: bool = False


@stored(
    "name tty width height cell_width cell_height program features capabilities "
    "foreground background theme clipboard_requests last_passthrough"
)
@dataclass
class Terminal:
    name: str = ""  # TERM
    tty: str = ""
    width: int = 80
    height: int = 24
    cell_width: int = 0
    cell_height: int = 0
    program: str = ""  # its answer to XTVERSION
    features: set[str] = field(default_factory=set)
    capabilities: dict[str, str] = field(default_factory=dict)  # by terminfo's names
    foreground: int = NONE
    background: int = NONE
    theme: str = ""  # light or dark, if it has said
    # Until when each pane, by id, waits for the clipboard; None stands for a new buffer.
    clipboard_requests: dict[int | None, float] = field(default_factory=dict)
    last_passthrough: tuple[int, float] = (-1, 0)  # a pane's id, and when


@final
@stored(
    "created activity pid uid user directory environment terminal has_terminal flags "
    "session last_session key_table title cut_text pan own_panes control written "
    "exit_status closed",
    transient="connection message prompt overlay drag waits_in",
)
@dataclass(eq=False)
class Client:
    connection: Connection
    created: float
    activity: float
    pid: int = 0
    uid: int = 0
    user: str = ""
    directory: str = ""
    environment: dict[str, str] = field(default_factory=dict)
    terminal: Terminal = field(default_factory=Terminal)
    has_terminal: bool = False
    # Among: control-mode, focused, ignore-size, read-only, suspended, UTF-8
    flags: set[str] = field(default_factory=lambda: {"focused"})
    session: Session | None = None
    last_session: Session | None = None
    key_table: str | None = None  # None is the session's `key-table`
    message: Message | None = None
    title: str = ""  # for its terminal, from the API; it outranks `set-titles`
    prompt: Overlay | None = None
    cut_text: str = ""  # by C-w at a prompt, for C-y
    overlay: Overlay | None = None
    drag: Drag | None = None
    pan: tuple[int, int, int] | None = None  # a window's id, and where in it the view starts
    own_panes: dict[int, int] = field(default_factory=dict)  # by window, under active-pane
    control: ControlState | None = None
    written: int = 0  # bytes of drawing
    waits_in: Command | None = None  # a wait-for that nothing has ended yet
    exit_status: int = 0
    closed: bool = False

    @property
    def name(self) -> str:
        return self.terminal.tty or f"client-{self.pid}"

    def active_pane(self, window: Window) -> Pane:
        if "active-pane" not in self.flags:
            return window.active
        own = self.own_panes.get(window.id)
        return next((pane for pane in window.visible_panes if pane.id == own), window.active)

    @property
    def default_key_table(self) -> str:
        return (self.session and self.session.options.text("key-table")) or "root"

    @property
    def status_lines(self) -> int:
        lines = self.session.status_lines if self.session else 0
        return 0 if "control-mode" in self.flags or self.terminal.height <= lines else lines

    @property
    def window_size(self) -> tuple[int, int]:
        return self.terminal.width, self.terminal.height - self.status_lines
