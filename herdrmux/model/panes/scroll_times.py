"""When rows scrolled into a history, to the second. Copy mode shows it."""

from __future__ import annotations

from bisect import bisect_right
from dataclasses import dataclass, field

from herdrmux.stored import stored
from herdrmux.terminal.storage.history import History


@stored("_totals _seconds _oldest")
@dataclass
class ScrollTimes:
    """One entry for each second in which rows scrolled, so a flood costs next to nothing."""

    # The history's total at the end of that second.
    _totals: list[int] = field(default_factory=list)
    _seconds: list[int] = field(default_factory=list)
    _oldest: int = 0

    def note(self, history: History, now: float) -> None:
        totals, seconds, total = self._totals, self._seconds, history.total
        if totals and totals[-1] == total:
            return
        while totals and (seconds[-1] == int(now) or totals[-1] > total):  # a resize lowers it
            del totals[-1], seconds[-1]
        if totals and totals[0] <= total - history.size:
            del totals[0], seconds[0]
        totals.append(total)
        seconds.append(int(now))

    def frozen(self, history: History) -> ScrollTimes:
        """For a copy of the history as it is now."""
        copy = ScrollTimes()
        copy._totals, copy._seconds = self._totals[:], self._seconds[:]
        copy._oldest = history.total - history.size
        return copy

    def time_of(self, row: int) -> int:
        """0 if it is not known."""
        position = bisect_right(self._totals, self._oldest + row)
        return self._seconds[position] if position < len(self._seconds) else 0
