"""herdr's names for sessions (`w1`), windows (`w1:t1`) and panes (`w1:p1`)."""

import re
from dataclasses import dataclass

_DIGITS = "123456789ABCDEFGHJKMNPQRSTVWXYZ0"
HERDR_ID = re.compile(f"w[{_DIGITS}]+(?::([tp])[{_DIGITS}]+)?")


def spell(number: int) -> str:
    """Bijective base 32: 32 is `0`, and 33 is `11`."""
    text = ""
    while number:
        number, digit = divmod(number - 1, len(_DIGITS))
        text = _DIGITS[digit] + text
    return text


@dataclass
class Workspace:
    """Tab and pane numbers count up for each workspace, and are never used again."""

    number: int
    label: str | None = None
    tabs_made: int = 0
    panes_made: int = 0

    @property
    def id(self) -> str:
        return f"w{spell(self.number)}"

    def owns(self, herdr_id: str) -> bool:
        return herdr_id.partition(":")[0] == self.id

    def new_tab_id(self) -> str:
        self.tabs_made += 1
        return f"{self.id}:t{spell(self.tabs_made)}"

    def new_pane_id(self) -> str:
        self.panes_made += 1
        return f"{self.id}:p{spell(self.panes_made)}"
