"""What a folder of files and a database have in common."""

from typing import Protocol

from herdrmux.agents.transcripts.digest import Digest


class Transcript(Protocol):
    id: str  # its path, if it does not tell its id
    path: str
    is_whole: bool  # the digest covers it from its start to its end
    is_current: bool  # the digest covers its end

    @property
    def digest(self) -> Digest: ...

    def advance(self) -> None:
        """Read what was appended, or one slice of a backlog. Raises OSError."""


class Store(Protocol):
    def find(self, conversation: str) -> Transcript | None:
        """By its id or its path."""

    def recent(self, since: float) -> list[Transcript]:
        """Those written to since then, each with its end read."""
