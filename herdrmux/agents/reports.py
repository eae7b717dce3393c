"""What agents and their hooks tell us, checked as herdr checks it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from herdrmux.agents.manifests.manifest import Words
from herdrmux.agents.state import AgentState
from herdrmux.errors import CodedError
from herdrmux.stored import stored

START_SOURCES = ("startup", "resume", "clear", "compact", "branch", "new", "fork", "select")
MAX_ID_BYTES = 512
MAX_PATH_BYTES = 4096
MAX_RESUME_WORDS = 64
MAX_RESUME_BYTES = 8192

_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f]")


@stored("source kind value is_path")
@dataclass(frozen=True)
class Conversation:
    source: str
    kind: str
    value: str
    is_path: bool = False


@stored("source kind argv")
@dataclass(frozen=True)
class ResumeCommand:
    source: str
    kind: str
    argv: Words


@dataclass(frozen=True)
class Report:
    source: str
    label: str
    state: AgentState | None = None  # none in a report of the conversation alone
    message: str = ""
    seq: int | None = None
    conversation_id: str = ""
    conversation_path: str = ""
    start_source: str = ""
    resume_argv: Words | None = None

    def conversation(self, uses_path: bool) -> Conversation | None:
        path = self.conversation_path
        if uses_path and path.startswith("/") and _is_plain(path, MAX_PATH_BYTES):
            return Conversation(self.source, self.label, path, is_path=True)
        if self.conversation_id and _is_plain(self.conversation_id, MAX_ID_BYTES):
            return Conversation(self.source, self.label, self.conversation_id)
        return None


def check_resume_argv(argv: Sequence[str]) -> None:
    if not (
        1 <= len(argv) <= MAX_RESUME_WORDS
        and re.fullmatch(r"[A-Za-z0-9_.][A-Za-z0-9_.-]*", argv[0])
        and _is_plain("".join(argv), MAX_RESUME_BYTES)
        and "'" not in "".join(argv)
    ):
        raise CodedError(
            "invalid_resume_argv",
            f"a resume command is a bare program name and its arguments, at most "
            f"{MAX_RESUME_WORDS} words and {MAX_RESUME_BYTES} bytes, and no ' or control codes",
        )


def _is_plain(text: str, most_bytes: int) -> bool:
    return len(text.encode(errors="replace")) <= most_bytes and not _CONTROL.search(text)
