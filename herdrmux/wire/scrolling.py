"""Having a client or a terminal move rows that it has, which is far less to send than the rows."""

from collections.abc import Sequence
from operator import eq
from typing import NamedTuple, TypeVar

T = TypeVar("T")

LEAST_ROWS_SAVED = 4


class Scroll(NamedTuple):
    """The rows from `top` to `bottom` go up by `lines`, or down if that is negative."""

    top: int
    bottom: int
    lines: int

    def applied(self, rows: list[T], blank: T) -> list[T]:
        region, blanks = rows[self.top : self.bottom + 1], [blank] * abs(self.lines)
        moved = region[self.lines :] + blanks if self.lines > 0 else blanks + region[: self.lines]
        return rows[: self.top] + moved + rows[self.bottom + 1 :]


def find_scroll(old: list[T], new: list[T], changed: Sequence[int]) -> Scroll | None:
    """`changed` holds the rows that may differ, in order."""
    if len(changed) <= LEAST_ROWS_SAVED:
        return None
    top, bottom = changed[0], changed[-1]
    before, after = old[top : bottom + 1], new[top : bottom + 1]
    for y in changed[len(changed) // 3] - top, changed[2 * len(changed) // 3] - top:
        if after[y] in before and (lines := before.index(after[y]) - y):
            kept = map(eq, before[max(lines, 0) :], after[max(-lines, 0) :])
            if sum(kept) - sum(map(eq, before, after)) >= LEAST_ROWS_SAVED:
                return Scroll(top, bottom, lines)
    return None
