"""What `herdrmux import` hands the server: an outline, and all that an outline leaves out."""

from dataclasses import dataclass, field

from herdrmux.model.pane import Bridge
from herdrmux.model.saving.outline import Outline
from herdrmux.stored import stored


@stored("title history_limit line submits bridge bridge_command settings")
@dataclass
class PanePlan:
    title: str = ""
    history_limit: int = 0
    line: str = ""  # typed at its shell
    submits: bool = False
    bridge: Bridge | None = None
    bridge_command: tuple[str, ...] = ()
    settings: list[str] = field(default_factory=list)


@stored("origin environment settings")
@dataclass
class SessionPlan:
    origin: str
    environment: dict[str, str | None] = field(default_factory=dict)
    settings: list[str] = field(default_factory=list)


@stored("outline sessions window_settings panes settings buffers")
@dataclass
class ImportPlan:
    """Settings are lines of tmux's language, each run with its holder as the current target."""

    outline: Outline
    sessions: dict[int, SessionPlan] = field(default_factory=dict)
    window_settings: dict[int, list[str]] = field(default_factory=dict)
    panes: dict[int, PanePlan] = field(default_factory=dict)
    settings: list[str] = field(default_factory=list)
    buffers: list[tuple[str, bytes]] = field(default_factory=list)  # the oldest first
