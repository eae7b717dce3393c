"""A pane: a terminal, the program in it, and any mode laid over it."""

from __future__ import annotations

from abc import ABC, abstractmethod
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple, Protocol, final

from herdrmux.agents.state import AgentStatus
from herdrmux.agents.tracking import Tracking
from herdrmux.model.herdr.metadata import Metadata
from herdrmux.model.options.store import Options
from herdrmux.model.panes.agent_slot import AgentSlot
from herdrmux.model.panes.pending_input import PendingInput, unsent_after
from herdrmux.model.panes.scroll_times import ScrollTimes
from herdrmux.stored import stored
from herdrmux.terminal.emulator import Emulator
from herdrmux.terminal.input.keys import Key, Mouse
from herdrmux.terminal.screen import Screen
from herdrmux.terminal.style import Run

if TYPE_CHECKING:
    from herdrmux.model.client import Client
    from herdrmux.model.window import Window


@stored("argv directory shell")
class Launch(NamedTuple):
    """What to run: a login shell, one shell command, or a program with its arguments."""

    argv: tuple[str, ...] = ()
    directory: str = ""
    shell: str = ""


@stored("time status signal pid")
class Exit(NamedTuple):
    time: float
    status: int | None = None
    signal: int | None = None
    pid: int = 0


@stored("pane pid tty")
class Bridge(NamedTuple):
    """The pane of a tmux server whose program this one shows."""

    pane: str
    pid: int
    tty: str


@dataclass
class Extension:
    """What a plugin, or another client of the API, has made of a pane."""

    plugin: tuple[str, str] | None = None  # the one that opened it, and its entry point
    takes_right_clicks: bool = False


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

    def catch_up(self) -> None:
        """Read what it has printed, without waiting for its turn."""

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

    def variable(self, name: str) -> str | None:
        return self.variables().get(name)


@final
@stored(
    "id launch x y exit closed input_off search_string search_is_regex scroll_times "
    "gutter unseen_changes activated label herdr_id former_herdr_ids metadata bridge",
    agent="agent_slot.status",
    tracking="agent_slot.tracking",
    exited_agent="agent_slot.exited",
    resumed="agent_slot.resumed",
    agent_launch="agent_slot.launch",
    revival="agent_slot.revival",
    agent_note="agent_slot.note",
    token="agent_slot.token",
    last_announced="agent_slot.last_announced",
    prompts="input.prompts",
    executions="input.executions",
    unsent="input.unsent",
    interrupted="input.interrupted",
    held_input="input.held",
    plugin="extension.plugin",
    takes_right_clicks="extension.takes_right_clicks",
    transient="window options emulator process piped modes agent_slot.on_keys agent_slot.leftovers",
)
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
    agent_slot: AgentSlot = field(default_factory=AgentSlot)
    input: PendingInput = field(default_factory=PendingInput)
    extension: Extension = field(default_factory=Extension)
    label: str | None = None
    herdr_id: str = ""
    former_herdr_ids: list[str] = field(default_factory=list)  # its program may still hold one
    metadata: Metadata = field(default_factory=Metadata)
    bridge: Bridge | None = None

    @property
    def agent(self) -> AgentStatus | None:
        return self.agent_slot.status

    @property
    def listed_agent(self) -> AgentStatus | None:
        """Its agent, or else one that left it in trouble that nobody has seen."""
        return self.agent_slot.status or self.agent_slot.exited

    @property
    def tracking(self) -> Tracking:
        return self.agent_slot.tracking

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
        if self.agent_slot.revival is not None and self.agent_slot.keeps(text):
            return
        if self.input.held is not None:
            self.input.held += text
        else:
            self.input.unsent = unsent_after(self.input.unsent, text)
            self.input.interrupted |= "\x03" in text
            self.send(text)

    def hold_input(self) -> None:
        self.input.held = self.input.held or ""

    def release_input(self) -> None:
        held, self.input.held = self.input.held, None
        self.write(held or "")

    def send(self, text: str) -> None:
        """Input from whoever holds the pane."""
        if text and self.process is not None and self.exit is None:
            self.process.write(text.encode(errors="surrogateescape"))
            if self.tracking.process is not None and not self.tracking.suspended:
                self.tracking.keys.note(text, self.last_input, self.screen.text)

    def reply(self, text: str) -> None:
        """Send what the program has asked its terminal for."""
        if text and self.process is not None and self.exit is None:
            self.process.reply(text.encode(errors="surrogateescape"))

    @property
    def last_input(self) -> float:
        return self.process.last_input if self.process else 0
