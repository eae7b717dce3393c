"""What an agent that has ended leaves on the screen, where it could pass for the next one's."""

from dataclasses import replace
from typing import NamedTuple

from herdrmux.agents.detection.regions import Evidence, Lines
from herdrmux.terminal.screen import Screen


class LeftoverRows(NamedTuple):
    rows: Lines  # above the cursor
    scrolled: int  # the rows that had gone into history by then

    @classmethod
    def of(cls, screen: Screen) -> "LeftoverRows":
        return cls(Evidence.of(screen).lines[: screen.cursor.y], screen.history.total)

    def evidence_below(self, screen: Screen) -> Evidence | None:
        """None if they have been scrolled away or drawn over."""
        evidence, kept = Evidence.of(screen), self.rows[screen.history.total - self.scrolled :]
        is_in_place = screen.cursor.y > len(kept) and evidence.lines[: len(kept)] == kept
        return (
            replace(evidence, lines=evidence.lines[len(kept) :]) if kept and is_in_place else None
        )
