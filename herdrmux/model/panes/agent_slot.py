"""What a pane knows of the agent in it."""

from dataclasses import dataclass, field
from typing import NamedTuple

from herdrmux.agents.resuming.saved import SavedAgent
from herdrmux.agents.state import AgentStatus
from herdrmux.agents.tracking import Tracking
from herdrmux.stored import stored


@dataclass
class AgentSlot:
    status: AgentStatus | None = None
    tracking: Tracking = field(default_factory=Tracking)  # what `status` is derived from
    exited: AgentStatus | None = None  # the last of one that left in trouble, until it is seen
    resumed: SavedAgent | None = None  # what a restore has tried to bring back here
    token: str = ""  # with which the pane's programs sign a resume command
    last_announced: float = 0


@stored("session place status")
class LostAgent(NamedTuple):
    """One whose pane closed before anybody had seen its trouble."""

    session: int
    place: str
    status: AgentStatus
