"""Prompts and shell commands under way in a pane. A caller that reconnects finds them by id."""

import re
from dataclasses import dataclass, field

from herdrmux.agents.outcomes import Ending
from herdrmux.stored import stored

_MOST_UNSENT = 256
_INPUT = re.compile(r"\x1b\[[0-?]*[ -/]*[@-~]|\x1bO.|\x1b.?|.", re.DOTALL)
# Enter, Ctrl+C and Ctrl+U, also as the extended keyboard protocols spell them.
_ENDS_LINE = re.compile(r"[\r\n\x03\x15]|\x1b\[(13(;1)?u|(99|117);5u|27;5;(99|117)~)")


@stored(
    "id text queued own_turn patience stage sent statuses error_code error "
    "created was_pasted trusts_reports ending"
)
@dataclass
class AgentPrompt:
    id: str
    text: str  # dropped once it is sent
    queued: bool = False  # what would refuse it holds it instead
    own_turn: bool = False  # it is held while the agent works
    patience: float = 0  # for the first sign of its turn, in seconds
    stage: str = "held"  # then pasted, sent, running and ended; or failed
    sent: float = 0
    statuses: list[str] = field(default_factory=list)  # that the agent had in its turn
    error_code: str = ""
    error: str = ""
    created: float = 0
    was_pasted: bool = False  # if it is held again, it may still be in the box
    trusts_reports: bool = False  # it may go to an agent that is known only by its own reports
    ending: Ending | None = None  # of its turn

    @property
    def is_undelivered(self) -> bool:
        """And its sender was no longer there to hear of that."""
        return self.stage == "failed" and bool(self.text)

    @property
    def is_unsent(self) -> bool:
        return self.stage in ("held", "pasted")


@stored("id marker stage output truncated exit_code")
@dataclass
class Execution:
    id: str
    marker: str  # in the sequences that the shell prints around the command's output
    stage: str = "typed"  # then running and ended; or lost
    output: str = ""  # as printed, a character for each byte
    truncated: bool = False
    exit_code: int = 0


@dataclass
class PendingInput:
    prompts: list[AgentPrompt] = field(default_factory=list)
    executions: list[Execution] = field(default_factory=list)
    unsent: str = ""  # typed since the last Enter
    interrupted: bool = False  # by Ctrl+C, since the last execution began
    held: str | None = None  # others' input, while a prompt or an answer is being typed


def unsent_after(unsent: str, written: str) -> str:
    """The end of what has been typed since the last Enter, as far as the keys alone tell."""
    if written.isprintable():
        return (unsent + written)[-_MOST_UNSENT:]
    is_pasted = False
    for key in _INPUT.findall(written[-_MOST_UNSENT:]):
        if key in ("\x1b[200~", "\x1b[201~"):
            is_pasted = key == "\x1b[200~"
        elif key.isprintable() or is_pasted:
            unsent += key
        elif key in ("\x7f", "\b"):
            unsent = unsent[:-1]
        elif _ENDS_LINE.fullmatch(key):
            unsent = ""
    return unsent[-_MOST_UNSENT:]
