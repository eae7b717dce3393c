"""Tells from the screen that a prompt was answered, when the turn was too short to be shown."""

import re
from collections import Counter

# As much of a prompt as a narrow pane shows on its first row.
_OPENING_LETTERS = 16
# A prompt box starts with such a line, this near the foot.
_FRAME, _BOX_ROWS = re.compile(r" ?[╭╻]?[─━▄]{20}"), 10


def _letters(text: str) -> str:
    """Without the markers, frames and wrapping that an agent adds."""
    return re.sub(r"[\W_]+", "", text)


def shows_reply(before: list[str], after: list[str], prompt: str) -> bool:
    """Whether the rows have gained the prompt, and below it something else."""
    opening = _letters(prompt.strip().partition("\n")[0])[:_OPENING_LETTERS]
    rows = list(filter(None, map(_letters, after)))
    gained = Counter(rows) - Counter(map(_letters, before))
    echoes = [at for at, row in enumerate(rows) if opening and opening in row and row in gained]
    if not echoes:
        return False
    echo, *below = rows[echoes[-1] :]
    unshown = _letters(prompt)[len(echo) - echo.index(opening) :]
    while below and unshown.startswith(below[0]):
        unshown = unshown.removeprefix(below.pop(0))
    return any(row in gained for row in below)


def reply_rows(rows: list[str], prompt: str) -> list[str]:
    """Those below the last that ends as the prompt does; none if the prompt is not among them."""
    wanted, found, seen = _letters(prompt)[-_OPENING_LETTERS:], None, ""
    for at, letters in enumerate(map(_letters, rows)):
        seen = (seen + letters)[-_OPENING_LETTERS:] if len(wanted) == _OPENING_LETTERS else letters
        found = at if letters and seen == wanted else found
    below = [] if found is None else rows[found + 1 :]
    below = below[next((at for at, row in enumerate(below) if _letters(row)), len(below)) :]
    foot = range(max(len(below) - _BOX_ROWS, 0), len(below))
    end = next((at for at in foot if _FRAME.match(below[at])), len(below))
    while end and not _letters(below[end - 1]):
        end -= 1
    return below[:end]


def shows_less(shown: str, answer: str) -> bool:
    return len(answer) > 4 * len(shown) or len(_letters(answer)) > len(_letters(shown))
