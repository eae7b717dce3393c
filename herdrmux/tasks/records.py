"""What is kept of a task. All that git knows is asked of git instead."""

from dataclasses import dataclass, field
from enum import StrEnum

from herdrmux.stored import stored


class Stage(StrEnum):
    """What must still be done before its agent is at work."""

    SETUP = "setup"
    LAUNCH = "launch"
    READY = "ready"


@stored("id path line last_line is_old quote text prompt_id")
@dataclass(frozen=True)
class Comment:
    id: str
    path: str
    line: int  # 0 for the whole file
    last_line: int
    is_old: bool  # its lines are removed ones, numbered as they were
    quote: str
    text: str
    prompt_id: str = ""  # of the prompt that is to carry it


@stored("status tree")
@dataclass(frozen=True)
class CheckResult:
    status: int
    tree: str  # the files that were checked


@stored("branch before after began")
@dataclass(frozen=True)
class Landing:
    """A merge that is moving its base, noted in case it is cut short."""

    branch: str
    before: str
    after: str
    began: float = 0.0


@stored(
    "name branch path base start created port agent command prompt rivalry stage problem "
    "turn_start turn_end check comments landing merged_at repository"
)
@dataclass(frozen=True)
class Task:
    name: str
    branch: str
    path: str
    base: str
    start: str  # the commit that it began from
    created: int  # in nanoseconds; it tells this task from an earlier one of its name
    port: int = 0
    agent: str = ""  # a kind
    command: list[str] = field(default_factory=list)  # with a kind, only its arguments
    prompt: str = ""
    rivalry: str = ""  # shared by the tasks that one `new` made
    stage: Stage = Stage.READY
    problem: str = ""  # why it has stopped at its stage
    turn_start: str = ""  # its files, as trees, around the last turn
    turn_end: str = ""
    check: CheckResult | None = None
    comments: list[Comment] = field(default_factory=list)
    landing: Landing | None = None
    merged_at: str = ""  # its own last commit, when it was merged
    repository: str = ""  # the main checkout, when it was made
