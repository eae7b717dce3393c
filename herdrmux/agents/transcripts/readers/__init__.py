"""One reader for each format. It takes a record, yields its entries, and skips the unknown."""

from collections.abc import Callable, Iterator

from herdrmux.agents.transcripts.entries import Entry
from herdrmux.agents.transcripts.readers import claude, codex, copilot, gemini, opencode, pi, qwen
from herdrmux.agents.transcripts.record import Record

Reader = Callable[[Record], Iterator[Entry]]

READERS: dict[str, Reader] = {
    "claude": claude.read,
    "codex": codex.read,
    "copilot": copilot.read,
    "gemini": gemini.read,
    "opencode": opencode.read,
    "pi": pi.read,
    "qwen": qwen.read,
}
