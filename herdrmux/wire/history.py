"""What a search of earlier conversations finds."""

import re
from collections.abc import Sequence
from typing import NamedTuple

# Shorter words must match whole: too many others begin with them.
SHORTEST_PREFIX = 3
_TERM = re.compile(r'"([^"]*)"|([^\s"]+)')


class PastConversation(NamedTuple):
    kind: str
    id: str  # as the agent takes it to resume; empty if the transcript does not tell
    path: str  # of the transcript
    directory: str
    time: float  # of its last message
    title: str  # the start of its first prompt
    excerpt: str  # the words that were looked for, with those around them


def terms_of(query: str) -> list[tuple[str, bool]]:
    """Each word or quoted phrase, and whether it may be the start of a longer word."""
    terms = (
        (phrase or word, sum(map(str.isalnum, word)) >= SHORTEST_PREFIX)
        for phrase, word in _TERM.findall(query)
    )
    return [term for term in terms if any(map(str.isalnum, term[0]))]


def pattern_of(query: str) -> re.Pattern[str]:
    """Finds the terms in a text, much as the index does."""
    spellings = (
        r"[\W_]+".join(map(re.escape, re.findall(r"[^\W_]+", text))) + r"(?![a-z0-9])" * (not opens)
        for text, opens in terms_of(query)
    )
    return re.compile(rf"(?i)(?<![a-z0-9])(?:{'|'.join(spellings) or '(?!)'})")


def unpack_conversations(rows: Sequence[Sequence[object]]) -> list[PastConversation]:
    """Raises TypeError or ValueError if they are malformed."""
    types = PastConversation.__annotations__.values()
    return [
        PastConversation(*(cast(field) for cast, field in zip(types, row, strict=False)))
        for row in rows
    ]
