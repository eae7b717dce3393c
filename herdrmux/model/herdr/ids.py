"""herdr's names for sessions (`w1`), windows (`w1:t1`) and panes (`w1:p1`)."""

import re
from dataclasses import dataclass

from herdrmux.stored import stored

PORTS_EACH = 10

_DIGITS = "123456789ABCDEFGHJKMNPQRSTVWXYZ0"
HERDR_ID = re.compile(f"w[{_DIGITS}]+(?::([tp])[{_DIGITS}]+)?")


def spell(number: int) -> str:
    """Bijective base 32: 32 is `0`, and 33 is `11`."""
    text = ""
    while number:
        number, digit = divmod(number - 1, len(_DIGITS))
        text = _DIGITS[digit] + text
    return text


def number_of(herdr_id: str) -> int:
    """Of a tab or a pane, within its workspace."""
    number = 0
    for digit in herdr_id.partition(":")[2][1:]:
        number = number * len(_DIGITS) + _DIGITS.index(digit) + 1
    return number


def workspace_of(herdr_id: str) -> str:
    return herdr_id.partition(":")[0]


@stored("git_folder repository path is_linked")
@dataclass(frozen=True)
class Checkout:
    """The git worktree that a workspace was opened for."""

    git_folder: str
    repository: str  # its main checkout
    path: str
    is_linked: bool

    @property
    def repository_name(self) -> str:
        """A bare one is often hidden in its project's folder, as `.bare` or `.git`."""
        *above, name = self.repository.split("/")
        return (above[-1] if name in (".bare", ".git") else name).removesuffix(".git")


@stored("name port")
@dataclass(frozen=True)
class TaskLabel:
    """The task that a workspace was opened for."""

    name: str
    port: int  # the first of its block

    def variables(self, repository: str) -> dict[str, str]:
        return {
            "HERDRMUX_TASK": self.name,
            "HERDRMUX_REPOSITORY": repository,
            "HERDRMUX_PORT": str(self.port),
            "HERDRMUX_LAST_PORT": str(self.port + PORTS_EACH - 1),
        }


@stored("number label tabs_made panes_made checkout chosen task")
@dataclass
class Workspace:
    """Tab and pane numbers count up for each workspace, and are never used again."""

    number: int
    label: str | None = None
    tabs_made: int = 0
    panes_made: int = 0
    checkout: Checkout | None = None
    chosen: float = 0  # when a tool last gave it the focus, with no client attached
    task: TaskLabel | None = None

    @property
    def id(self) -> str:
        return f"w{spell(self.number)}"

    @property
    def variables(self) -> dict[str, str]:
        return self.task.variables(self.checkout.repository) if self.task and self.checkout else {}

    def owns(self, herdr_id: str) -> bool:
        return workspace_of(herdr_id) == self.id

    def new_tab_id(self) -> str:
        self.tabs_made += 1
        return f"{self.id}:t{spell(self.tabs_made)}"

    def new_pane_id(self) -> str:
        self.panes_made += 1
        return f"{self.id}:p{spell(self.panes_made)}"
