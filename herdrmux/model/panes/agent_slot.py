"""What a pane knows of the agent in it."""

from dataclasses import dataclass, field

from herdrmux.agents.resuming.saved import SavedAgent
from herdrmux.agents.state import AgentStatus
from herdrmux.agents.tracking import Tracking


@dataclass
class AgentSlot:
    status: AgentStatus | None = None
    tracking: Tracking = field(default_factory=Tracking)  # what `status` is derived from
    resumed: SavedAgent | None = None  # what a restore has tried to bring back here
    token: str = ""  # with which the pane's programs sign a resume command
    last_announced: float = 0
