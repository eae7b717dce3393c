"""What a page is made from: a list, and a sheet about the entry that is selected."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from herdrmux.client.panels.lines import Line


class Sheet(NamedTuple):
    body: Sequence[Line] = ()  # its end is shown, and it scrolls
    pinned: Sequence[Line] = ()  # below the body
    details: Sequence[Line] = ()  # above it, if there is room
    warnings: Sequence[Line] = ()  # above it, in any case
    lead_up: Sequence[Line] = ()  # its end fills the room that is left above the body
    is_question: bool = False  # the list gives up room for it
    is_start: bool = False  # the start of the body is shown instead


class View(Protocol):
    count: int
    at: int  # which entry is selected

    def title(self, width: int) -> Line: ...

    def entry(self, index: int, width: int, height: int) -> list[Line]:
        """In 1, 2 or 3 lines."""

    def remarks(self, width: int) -> list[Line]:
        """Below the list."""

    def subject(self) -> Line: ...

    def sheet(self, width: int) -> Sheet: ...
