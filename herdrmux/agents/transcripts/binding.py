"""Which conversation is a pane's, where only the prompts that it was sent can tell."""

import hashlib
import re
from collections.abc import Sequence
from typing import NamedTuple

from herdrmux.agents.keystrokes import TAIL_LENGTH, Submission
from herdrmux.agents.transcripts.entries import UserMessage

# An agent that is still loading, or in mid-turn, records a prompt late.
LATEST_SECONDS = 60.0
# The screen is weaker evidence than the keys.
_SHOWN_SECONDS = 5.0
# Transcripts' times are cut to milliseconds.
ROUNDING_SECONDS = 0.002
_ROW_LETTERS = 24


class CandidateTranscript(NamedTuple):
    id: str
    directory: str  # or its hash; empty if it is not recorded
    prompts: Sequence[UserMessage]


class Claimant(NamedTuple):
    """A pane."""

    directories: Sequence[str]  # that its agent may be working in
    submissions: Sequence[Submission]
    conversation: str = ""  # that it has so far


def unrecorded(
    submissions: Sequence[Submission], prompts: Sequence[UserMessage]
) -> list[Submission]:
    """Those since the last one that is among the prompts."""
    recorded = [n for n, each in enumerate(submissions) if _recording(each, prompts)]
    return list(submissions[max(recorded, default=-1) + 1 :])


def bind(
    claimants: Sequence[Claimant], candidates: Sequence[CandidateTranscript]
) -> dict[int, str]:
    """The new conversation of each claimant, by its position, that the evidence leaves only one."""
    options = fitting(claimants, candidates)
    bound: dict[int, str] = {}
    while sure := [
        n for n, ids in options.items() if len(ids) == 1 and list(options.values()).count(ids) == 1
    ]:
        (bound[sure[0]],) = chosen = options.pop(sure[0])
        options = {n: ids - chosen for n, ids in options.items()}
    return bound


def fitting(
    claimants: Sequence[Claimant], candidates: Sequence[CandidateTranscript]
) -> dict[int, set[str]]:
    """The conversations that have recorded each claimant's prompt."""
    prompts = {candidate.id: candidate.prompts for candidate in candidates}
    taken = {
        (claimant.conversation, _recording(submission, prompts.get(claimant.conversation, ())))
        for claimant in claimants
        for submission in claimant.submissions
    }
    free = [
        each._replace(prompts=[prompt for prompt in each.prompts if (each.id, prompt) not in taken])
        for each in candidates
    ]
    return {
        n: _options(claimant, prompts.get(claimant.conversation, ()), free)
        for n, claimant in enumerate(claimants)
    }


def _options(
    claimant: Claimant, own: Sequence[UserMessage], free: Sequence[CandidateTranscript]
) -> set[str]:
    hashes = (
        hashlib.sha256(each.encode(errors="replace")).hexdigest() for each in claimant.directories
    )
    places = {"", *claimant.directories, *hashes}
    nearby = [each for each in free if each.directory in places]
    for submission in reversed(unrecorded(claimant.submissions, own)):
        if ids := {each.id for each in nearby if _recording(submission, each.prompts)}:
            return ids
    return set()


def _recording(submission: Submission, prompts: Sequence[UserMessage]) -> UserMessage | None:
    for prompt in prompts:
        delay = prompt.time - submission.time + ROUNDING_SECONDS
        if 0 <= delay <= LATEST_SECONDS and _was_typed(submission.typed, prompt.text):
            return prompt
        if 0 <= delay <= _SHOWN_SECONDS and _was_shown(submission.shown, prompt.text):
            return prompt
    return None


def _was_typed(typed: str, prompt: str) -> bool:
    keys, ending = "".join(typed.split()), "".join(prompt[-2 * TAIL_LENGTH :].split())
    return bool(keys) and (ending.endswith(keys) if len(typed) >= TAIL_LENGTH else ending == keys)


def _was_shown(shown: str, prompt: str) -> bool:
    """A short prompt is a whole row. Of a long one, the box may have had room for one end only."""
    letters = _letters(prompt[:TAIL_LENGTH])
    if len(letters) < _ROW_LETTERS:
        return bool(letters) and letters in map(_letters, shown.split("\n"))
    ends = letters[:_ROW_LETTERS], _letters(prompt[-TAIL_LENGTH:])[-_ROW_LETTERS:]
    return any(len(end) == _ROW_LETTERS and end in _letters(shown) for end in ends)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text)
