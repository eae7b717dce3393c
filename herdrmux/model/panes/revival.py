"""An agent's way back into its pane, after a restore, a sleep or a restart, or into a new one.

A small launcher stands in the pane's foreground, waits for the server's word, and becomes the
agent. So the agent is a job of the user's shell, and its words never pass through that shell.
"""

from dataclasses import dataclass
from enum import StrEnum

from herdrmux.agents.manifests.manifest import Words
from herdrmux.agents.resuming.saved import SavedAgent
from herdrmux.stored import stored


class RevivalStage(StrEnum):
    LEAVING = "leaving"  # the old process is being ended
    CALLED = "called"  # the shell has been given the launcher
    WAITING = "waiting"  # the launcher is there, until the agent's turn comes or it is woken
    STARTING = "starting"


@stored(
    "agent ticket stage since is_restore is_urgent keeps_keys typed screen pid lacks changes argv"
)
@dataclass
class Revival:
    agent: SavedAgent
    ticket: str  # by which the launcher asks for its orders
    stage: RevivalStage
    since: float  # in this stage
    is_restore: bool = False
    is_urgent: bool = True  # somebody waits for it, so it does not wait for its turn
    keeps_keys: bool = False  # in `typed`, for the agent
    typed: str = ""
    screen: str = ""  # the agent's last, to show while it sleeps
    pid: int = 0  # the launcher's, and then the agent's
    lacks: Words = ()  # the secret variables that the launcher does not have
    changes: Words = ()  # to the launcher's environment, as `env` takes them
    argv: Words = ()
