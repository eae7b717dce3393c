"""A pane: a terminal, the program in it, and any mode laid over it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol, final

from herdrmux.agents.resuming.saved import SavedAgent
from herdrmux.agents.state import AgentStatus
from herdrmux.agents.tracking import Tracking
from herdrmux.model.herdr.metadata import Metadata
from herdrmux.model.options.store import Options
from herdrmux.model.panes.pending_input import AgentPrompt, Execution, unsent_after
from herdrmux.model.panes.scroll_times import ScrollTimes
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.input.keys import Key, Mouse
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.style import Run

if TYPE_CHECKING:
    from herdrmux.model.client import Client
    from herdrmux.model.window import Window


class Launch(NamedTuple):
    """What to run: a login shell, one shell command, or a program with its arguments."""

    argv: tuple[str, ...] = ()
    directory: str = ""
    shell: str = ""


class Exit(NamedTuple):
    time: float
    status: int | None = None
    signal: int | None = None
    pid: int = 0


class Bridge(NamedTuple):
    """The pane of a tmux server whose program this one shows."""

    pane: str
    pid: int
    tty: str


class PaneProgram(Protocol):
    """The running side of a pane, which the server provides."""

    pid: int
    tty: str
    last_input: float  # when it was last written to, replies aside

    @property
    def backlog(self) -> int:
        """How much input the program has not taken yet."""

    def hold(self, held: bool) -> None:
        """Stop reading its output, or go on."""

    def write(self, data: bytes) -> None: ...
    def reply(self, data: bytes) -> None: ...
    def foreground_group(self) -> int | None: ...
    def has_group(self, group: int) -> bool: ...
    def foreground_command(self) -> str | None: ...
    def foreground_directory(self) -> str | None: ...


class PaneMode(ABC):
    """Shown in place of the pane's screen, and given its keys: copy mode, a picker, the clock."""

    name: str

    @abstractmethod
    def rows(self, width: int, height: int) -> list[list[Run]]:
        """Each row exactly `width` cells wide. Drawing changes no state."""

    def cursor(self) -> tuple[int, int] | None:
        return None

    def scroll_extent(self) -> tuple[int, int] | None:
        return None

    def key_table(self) -> str | None:
        """The table whose bindings take the mode's keys; None if `press` takes them."""
        return None

    def press(self, key: Key, client: Client | None, mouse: Mouse | None = None) -> None:  # noqa: B027
        """A mouse position is relative to the pane."""

    def resize(self, width: int, height: int) -> None:  # noqa: B027
        """The pane has a new size."""

    def close(self) -> None:  # noqa: B027
        """The mode has left its pane."""

    def variables(self) -> dict[str, str]:
        """Format variables that exist only in this mode."""
        return {}


@final
@dataclass(eq=False)
class Pane:
    id: int
    window: Window
    options: Options
    emulator: Emulator
    launch: Launch = field(default_factory=Launch)
    x: int = 0
    y: int = 0
    process: PaneProgram | None = None
    exit: Exit | None = None
    closed: bool = False
    input_off: bool = False
    piped: bool = False
    modes: list[PaneMode] = field(default_factory=list)  # the one on show is last
    search_string: str = ""
    search_is_regex: bool = False
    scroll_times: ScrollTimes = field(default_factory=ScrollTimes)
    gutter: tuple[int, int] = (0, 0)  # columns that a scrollbar takes, left and right
    unseen_changes: bool = False
    activated: int = 0  # orders panes by when they were last active
    agent: AgentStatus | None = None
    tracking: Tracking = field(default_factory=Tracking)  # what `agent` is derived from
    resumed: SavedAgent | None = None  # what a restore has tried to bring back here
    token: str = ""  # with which its programs sign a resume command
    last_announced: float = 0
    label: str | None = None
    herdr_id: str = ""
    former_herdr_ids: list[str] = field(default_factory=list)  # its program may still hold one
    metadata: Metadata = field(default_factory=Metadata)
    bridge: Bridge | None = None
    plugin: tuple[str, str] | None = None  # the one that opened it, and its entry point
    takes_right_clicks: bool = False
    prompts: list[AgentPrompt] = field(default_factory=list)
    executions: list[Execution] = field(default_factory=list)
    unsent: str = ""  # typed since the last Enter
    interrupted: bool = False  # by Ctrl+C, since the last execution began
    held_input: str | None = None  # others' input, while a prompt or an answer is being typed

    @property
    def screen(self) -> Screen:
        return self.emulator.screen

    @property
    def width(self) -> int:
        return self.emulator.screen.columns

    @property
    def height(self) -> int:
        return self.emulator.screen.lines

    @property
    def left_edge(self) -> int:
        return self.x - self.gutter[0]

    @property
    def right_edge(self) -> int:
        return self.x + self.width + self.gutter[1]

    @property
    def mode(self) -> PaneMode | None:
        return self.modes[-1] if self.modes else None

    @property
    def index(self) -> int:
        return self.window.panes.index(self) + self.window.options.number("pane-base-index")

    @property
    def visible(self) -> bool:
        return not self.window.zoomed or self is self.window.active

    def write(self, text: str) -> None:
        """Input from a person or a script, which waits while the pane is held."""
        if self.held_input is not None:
            self.held_input += text
        else:
            self.unsent = unsent_after(self.unsent, text)
            self.interrupted |= "\x03" in text
            self.send(text)

    def hold_input(self) -> None:
        self.held_input = self.held_input or ""

    def release_input(self) -> None:
        held, self.held_input = self.held_input, None
        self.write(held or "")

    def send(self, text: str) -> None:
        """Input from whoever holds the pane."""
        if text and self.process is not None and self.exit is None:
            self.process.write(text.encode(errors="surrogateescape"))

    def reply(self, text: str) -> None:
        """Send what the program has asked its terminal for."""
        if text and self.process is not None and self.exit is None:
            self.process.reply(text.encode(errors="surrogateescape"))

    @property
    def last_input(self) -> float:
        return self.process.last_input if self.process else 0
