"""What a pane knows of the agent in it."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from herdrmux.agents.detection.leftovers import LeftoverRows
from herdrmux.agents.resuming.launch import AgentLaunch
from herdrmux.agents.resuming.saved import SavedAgent
from herdrmux.agents.state import AgentStatus
from herdrmux.agents.tracking import Tracking
from herdrmux.model.panes.revival import Revival
from herdrmux.stored import stored


@dataclass
class AgentSlot:
    status: AgentStatus | None = None
    tracking: Tracking = field(default_factory=Tracking)  # what `status` is derived from
    exited: AgentStatus | None = None  # the last of one that left in trouble, until it is seen
    leftovers: LeftoverRows | None = None  # of the last one, until the next has drawn itself
    resumed: SavedAgent | None = None  # one that could not be brought back here
    launch: AgentLaunch | None = None  # of the agent's process
    revival: Revival | None = None
    note: str = ""  # on how it was restored, until its next turn
    on_keys: Callable[[], None] | None = None  # when `revival` has kept some
    token: str = ""  # with which the pane's programs sign a resume command
    last_announced: float = 0

    def keeps(self, keys: str) -> bool:
        """For an agent that is away. A report of the focus is not typing."""
        if not (self.revival and self.revival.keeps_keys) or keys in ("", "\x1b[I", "\x1b[O"):
            return False
        self.revival.typed += keys
        if self.on_keys is not None:
            self.on_keys()
        return True


@stored("session place status")
class LostAgent(NamedTuple):
    """One whose pane closed before anybody had seen its trouble."""

    session: int
    place: str
    status: AgentStatus
