"""What to write so that one row of the terminal becomes another."""

from collections.abc import Callable
from typing import Any

from herdrmux.terminal.compiled import prefer_compiled


@prefer_compiled
def row_change(
    y: int,
    old: list[Any],
    new: list[Any],
    select: Callable[[int, int, int, int], str] | None,
    spell: Callable[[str, Any, bool], str],
) -> str:
    """`spell` takes a run's text, its style and whether it ends the row.

    `select` gives a style's sequence. Where there is one, it is a short cut for most runs.
    """
    unchanged, x = {}, 0
    for run in old:
        unchanged[x] = run
        x += run[1]
    out, x, position = [], 0, -1
    for number, run in enumerate(new, 1):
        text, cells, style = run
        before = unchanged.get(x)
        if before != run:
            skip = _shared_prefix(before, run) if before and before[0][:1] == text[:1] else 0
            if position != x + skip:
                out.append(f"\x1b[{y + 1};{x + skip + 1}H")
            fg, bg, underline, attrs, link = style
            if link or select is None or number == len(new):
                out.append(spell(text[skip:], style, number == len(new)))
            else:
                out.append(select(fg, bg, underline, attrs) + text[skip:])
            # Terminals disagree on widths, so after anything but ASCII the next run is placed.
            position = x + cells if text.isascii() else -1
        x += cells
    return "".join(out)


def _shared_prefix(old: list[Any], new: list[Any]) -> int:
    """How many leading cells are on the terminal already, when text was only added or removed."""
    if old[2] != new[2] or not (old[0].isascii() and new[0].isascii()):
        return 0
    shorter, longer = sorted((old[0].rstrip(" "), new[0].rstrip(" ")), key=len)
    return len(shorter) if longer.startswith(shorter) else 0
