"""A transcript's record. No format is promised, so any field may be missing or of another type."""

from datetime import datetime
from typing import Any

_LAST_YEAR = 1e11  # in seconds; a larger time is in milliseconds


class Record:
    __slots__ = ("_value",)

    def __init__(self, value: Any) -> None:
        self._value = value

    def __getitem__(self, key: str) -> "Record":
        return Record(self._value.get(key) if isinstance(self._value, dict) else None)

    def __bool__(self) -> bool:
        return bool(self._value)

    @property
    def text(self) -> str:
        return self._value if isinstance(self._value, str) else ""

    @property
    def number(self) -> float | None:
        is_number = type(self._value) in (int, float) and 0 <= self._value < 1e14
        return self._value if is_number else None

    @property
    def count(self) -> int:
        return int(self.number or 0)

    @property
    def items(self) -> list["Record"]:
        return list(map(Record, self._value)) if isinstance(self._value, list) else []

    @property
    def time(self) -> float:
        """Seconds since the epoch; 0 if it is no time."""
        if (number := self.number) is not None:
            return number / 1000 if number > _LAST_YEAR else number
        try:
            return datetime.fromisoformat(self.text).timestamp()
        except (ValueError, OverflowError):
            return 0

    @property
    def words(self) -> str:
        """Of a message's content, which is text or a list of parts. Reasoning is left out."""
        return self.text or "".join(
            part["text"].text
            for part in self.items
            if part["type"].text.lower() in ("", "text") and not part["thought"]
        )
