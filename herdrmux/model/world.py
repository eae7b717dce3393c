"""Everything that one server holds. It is a registry: the behaviour is in `operations`."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from herdrmux.agents.library import Library
from herdrmux.model.bindings import KeyTables
from herdrmux.model.buffers import PasteBuffers
from herdrmux.model.channels import WaitChannel
from herdrmux.model.client import Client
from herdrmux.model.config_state import ConfigState
from herdrmux.model.environment import Environment
from herdrmux.model.events import Event, EventStream
from herdrmux.model.options.kinds import Scope
from herdrmux.model.options.store import Options
from herdrmux.model.pane import Pane
from herdrmux.model.session import Session, SessionGroup
from herdrmux.model.window import Link, Window


@dataclass
class ServerFacts:
    pid: int = 0
    uid: int = 0
    user: str = ""
    host: str = ""
    socket_path: str = ""
    started: float = 0
    config_files: list[str] = field(default_factory=list)


class World:
    def __init__(self, clock: Callable[[], float], facts: ServerFacts) -> None:
        self.clock, self.facts = clock, facts
        self.events = EventStream()
        self.sessions: dict[int, Session] = {}  # in herdr's workspace order
        self.windows: dict[int, Window] = {}
        self.panes: dict[int, Pane] = {}
        self.groups: dict[str, SessionGroup] = {}
        self.clients: list[Client] = []
        self.marked: tuple[Link, Pane] | None = None
        self.server_options = Options.defaults(Scope.SERVER)
        self.session_options = Options.defaults(Scope.SESSION)
        self.window_options = Options.defaults(Scope.WINDOW, Scope.PANE)
        self.environment = Environment()
        self.config = ConfigState()
        self.key_tables: KeyTables = {}
        self.buffers = PasteBuffers()
        self.channels: dict[str, WaitChannel] = {}
        self.messages: deque[tuple[float, str]] = deque()  # for show-messages, oldest first
        self.prompt_history: dict[str, list[str]] = {}  # by prompt type, oldest first
        self.guests: dict[int, bool] = {}  # server-access: by user id, whether the user may write
        self.manifests = Library()
        self.counters: Counter[str] = Counter()

    def next_number(self, counter: str) -> int:
        self.counters[counter] += 1
        return self.counters[counter] - 1

    def publish(
        self,
        name: str,
        *,
        session: Session | None = None,
        window: Window | None = None,
        pane: Pane | None = None,
        client: Client | None = None,
        detail: str = "",
    ) -> None:
        self.events.publish(Event(name, session, window, pane, client, detail))

    @property
    def sessions_by_name(self) -> list[Session]:
        return sorted(self.sessions.values(), key=lambda session: session.name)

    def session_named(self, name: str) -> Session | None:
        return next((each for each in self.sessions.values() if each.name == name), None)

    def attached(self, session: Session | None = None) -> list[Client]:
        """The clients attached to the session, or to any."""
        return [c for c in self.clients if c.session is not None and session in (None, c.session)]

    def viewers(self, window: Window) -> list[Client]:
        return [c for c in self.clients if c.session and c.session.current.window is window]

    @property
    def marked_pane(self) -> Pane | None:
        link, pane = self.marked or (None, None)
        valid = link and pane and link.exists and not pane.closed and pane.window is link.window
        return pane if valid else None
