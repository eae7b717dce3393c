"""What a transcript's records mean, in the same terms for every agent."""

from enum import StrEnum
from typing import NamedTuple

from herdrmux.agents.outcomes import Ending, Usage

TOTAL = "total"  # the key of a running total


class Opened(NamedTuple):
    """Which conversation this is."""

    id: str
    directory: str  # or its SHA-256, in hexadecimal
    is_subagent: bool = False


class UserMessage(NamedTuple):
    """The user's message. It starts a turn."""

    time: float
    text: str


class Woken(NamedTuple):
    """A turn starts, perhaps with no word from the user."""

    time: float


class ModelMessage(NamedTuple):
    """The model's message, or one part of it. A part that comes again replaces itself."""

    time: float
    text: str
    message: str = ""
    part: str = ""


class Continued(NamedTuple):
    """The turn goes on, whatever seemed to end it."""

    time: float


class Used(NamedTuple):
    """What one request took. One that comes again under the same key replaces itself."""

    key: str
    usage: Usage


class JobKind(StrEnum):
    SHELL = "shell"
    SUBAGENT = "subagent"
    WAKE_UP = "wake-up"


class BackgroundJob(NamedTuple):
    """Something that outlives the turn that started it."""

    kind: JobKind
    id: str
    time: float
    until: float | None = None


class JobsEnded(NamedTuple):
    """The one with that id, or all of that kind."""

    id: str = ""
    kind: JobKind | None = None


Entry = (
    Opened
    | UserMessage
    | Woken
    | ModelMessage
    | Continued
    | Ending
    | Used
    | BackgroundJob
    | JobsEnded
)
