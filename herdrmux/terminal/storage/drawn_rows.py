"""A screen as runs, made afresh only for the rows that changed."""

from collections.abc import Callable

from herdrmux.terminal.screen import Snapshot
from herdrmux.terminal.style import Run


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
            known = dict(zip(zip(old.text, old.style_ids, strict=True), self._rows, strict=True))
        self._rows = [
            known.get(cells) or self._finish(new.line(y).runs(0, self._width))
            for y, cells in enumerate(zip(new.text, new.style_ids, strict=True))
        ]
        return self._rows
