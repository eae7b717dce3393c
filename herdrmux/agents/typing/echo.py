"""Whether text that we typed is on an agent's screen, however it wraps, scrolls or folds it."""

import re
from collections import Counter
from itertools import accumulate

from herdrmux.agents.detection.regions import Lines

# How much of a text's start or end identifies it.
_SAMPLE = 16
# A text shorter than this could be part of any sentence.
_DISTINCTIVE = 8
# What stands for a long paste: [Pasted text #1 +40 lines], [paste #1 3007 chars], [Image #1].
_FOLD = re.compile(r"\[[^\[\]]{0,40}[0-9][^\[\]]{0,40}\]")
_NAMED_FOLD = re.compile(r"(?i)\[[^\[\]]*(past|lines?\b|chars?\b)[^\[\]]*\]")


def _bare(shown: str, text: str) -> str:
    """Without the markers, frames and wrapping that an agent adds to `text`."""
    has_letters = any(map(str.isalnum, text))
    return re.sub(r"[\W_]+" if has_letters else r"[\s\u200b\u2500-\u259f]+", "", shown)


def has_fold(shown: str) -> bool:
    """Whether a label stands in it for a long paste."""
    return any(map(_NAMED_FOLD.search, _FOLD.findall(shown)))


def is_ours(draft: str, text: str) -> bool:
    """For a box that was empty. It may show only the end of the text, or add a hint after it."""
    wanted, shown = _bare(text, text), _bare(draft, text)
    if wanted and shown.startswith(wanted[:_SAMPLE]):
        return True
    unfolded = _bare(_FOLD.sub("", draft), text)
    has_part = _FOLD.search(draft) is not None or bool(wanted and wanted[-_SAMPLE:] in shown)
    return has_part and unfolded[:_SAMPLE] in wanted


def follows_other_text(draft: str, text: str) -> bool:
    return not is_ours(draft, text) and _bare(text, text)[:_SAMPLE] in _bare(draft, text)


def has_appeared(before: Lines, after: Lines, text: str) -> bool:
    """Where no box is known: in rows that the screen did not have before."""
    old, new = Counter(_bare(row, text) for row in before), []
    for row in after:
        old[bare := _bare(row, text)] -= 1
        new += [(row, bare)] * (old[bare] < 0)
    wanted, gained = _bare(text, text), [bare for _, bare in new]
    if any(has_fold(row) for row, _ in new):
        return True
    if len(wanted) < _DISTINCTIVE:
        return bool(wanted) and any(each.endswith(wanted) for each in accumulate(gained))
    return any(sample in "".join(gained) for sample in (wanted[-_SAMPLE:], wanted[:_SAMPLE]))
