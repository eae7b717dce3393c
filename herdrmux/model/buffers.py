"""Paste buffers."""

from typing import NamedTuple

from herdrmux.stored import stored


@stored("name data created automatic")
class PasteBuffer(NamedTuple):
    name: str
    data: bytes
    created: float
    automatic: bool  # named by the server, and dropped when there are too many

    @property
    def text(self) -> str:
        return self.data.decode(errors="surrogateescape")


class PasteBuffers(dict[str, PasteBuffer]):
    """By name, oldest first."""

    @property
    def newest_first(self) -> list[PasteBuffer]:
        return list(reversed(self.values()))

    @property
    def top(self) -> PasteBuffer | None:
        """What commands use when no buffer is named."""
        return next((buffer for buffer in self.newest_first if buffer.automatic), None)
