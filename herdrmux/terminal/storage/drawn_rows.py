"""A screen as runs, made afresh only for the rows that changed."""

from collections.abc import Callable
from itertools import compress, count, islice
from operator import ne, or_

from herdrmux.terminal.screen import Snapshot
from herdrmux.terminal.style import Run

_FEW_ROWS = 2


class DrawnRows:
    """`finish` is given each row that is made, and returns what to keep for it."""

    def __init__(self, width: int, finish: Callable[[list[Run]], list[Run]]) -> None:
        self._width, self._finish = width, finish
        self._drawn: Snapshot | None = None
        self._rows: list[list[Run]] = []

    def update(self, new: Snapshot) -> list[list[Run]]:
        """A row that is as it was, or has only moved, is the same object; so is the whole list."""
        old, self._drawn = self._drawn, new
        known = {}
        if old is not None and old.palette is new.palette:
            if old.text == new.text and old.style_ids == new.style_ids:
                return self._rows
            if len(old.text) == len(new.text) and self._mend(old, new):
                return self._rows
            known = dict(zip(zip(old.text, old.style_ids, strict=True), self._rows, strict=True))
        self._rows = [
            known.get(cells) or self._finish(new.line(y).runs(0, self._width))
            for y, cells in enumerate(zip(new.text, new.style_ids, strict=True))
        ]
        return self._rows

    def _mend(self, old: Snapshot, new: Snapshot) -> bool:
        """Typing changes a row or two, and those are quicker made than looked for elsewhere."""
        differ = map(or_, map(ne, old.text, new.text), map(ne, old.style_ids, new.style_ids))
        if len(changed := list(islice(compress(count(), differ), _FEW_ROWS + 1))) > _FEW_ROWS:
            return False
        self._rows = self._rows[:]
        for y in changed:
            self._rows[y] = self._finish(new.line(y).runs(0, self._width))
        return True
