"""Everything that one server holds. It is a registry: the behaviour is in `operations`."""

from __future__ import annotations

from collections import Counter, deque
from collections.abc import Callable
from dataclasses import dataclass, field

from herdrmux.agents.manifests.library import Library
from herdrmux.model.buffers import PasteBuffers
from herdrmux.model.channels import WaitChannel
from herdrmux.model.client import Client
from herdrmux.model.config_state import ConfigState
from herdrmux.model.environment import Environment
from herdrmux.model.event_names import EventName
from herdrmux.model.events import Event, EventStream
from herdrmux.model.herdr.agent_view import AgentView
from herdrmux.model.keys.bindings import KeyChoices, KeyTables
from herdrmux.model.options.kinds import Scope
from herdrmux.model.options.store import Options
from herdrmux.model.pane import Pane
from herdrmux.model.panes.agent_slot import LostAgent
from herdrmux.model.session import Session, SessionGroup
from herdrmux.model.window import Link, Window
from herdrmux.stored import stored


@dataclass
class ServerFacts:
    pid: int = 0
    uid: int = 0
    user: str = ""
    host: str = ""
    socket_path: str = ""
    started: float = 0
    config_files: list[str] = field(default_factory=list)


@stored(
    "environment key_tables key_choices messages prompt_history guests agent_view "
    "last_api_notification lost_agents counters",
    transient=(
        "clock facts events sessions windows panes groups clients marked server_options "
        "session_options window_options config buffers channels manifests"
    ),
)
@dataclass(eq=False)
class World:
    """A field that holds plain data is carried through upgrades and crashes: see saving/details."""

    clock: Callable[[], float]
    facts: ServerFacts
    events: EventStream = field(default_factory=EventStream)
    sessions: dict[int, Session] = field(default_factory=dict)  # in herdr's workspace order
    windows: dict[int, Window] = field(default_factory=dict)
    panes: dict[int, Pane] = field(default_factory=dict)
    groups: dict[str, SessionGroup] = field(default_factory=dict)
    clients: list[Client] = field(default_factory=list)
    marked: tuple[Link, Pane] | None = None
    server_options: Options = field(default_factory=lambda: Options.defaults(Scope.SERVER))
    session_options: Options = field(default_factory=lambda: Options.defaults(Scope.SESSION))
    window_options: Options = field(
        default_factory=lambda: Options.defaults(Scope.WINDOW, Scope.PANE)
    )
    environment: Environment = field(default_factory=Environment)
    config: ConfigState = field(default_factory=ConfigState)
    key_tables: KeyTables = field(default_factory=dict)
    key_choices: KeyChoices = field(default_factory=KeyChoices)
    buffers: PasteBuffers = field(default_factory=PasteBuffers)
    channels: dict[str, WaitChannel] = field(default_factory=dict)
    lost_agents: dict[int, LostAgent] = field(default_factory=dict)  # by the id of the pane
    messages: deque[tuple[float, str]] = field(default_factory=deque)  # show-messages, oldest first
    prompt_history: dict[str, list[str]] = field(default_factory=dict)  # by type, oldest first
    guests: dict[int, bool] = field(default_factory=dict)  # by user id, whether it may write
    manifests: Library = field(default_factory=Library)
    agent_view: AgentView | None = None
    last_api_notification: float = 0
    counters: Counter[str] = field(default_factory=Counter)

    def next_number(self, counter: str) -> int:
        self.counters[counter] += 1
        return self.counters[counter] - 1

    def publish(
        self,
        name: EventName,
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
