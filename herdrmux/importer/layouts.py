"""A window's outline from its layout string."""

import re

from herdrmux.model.layout.strings import load_layout
from herdrmux.model.saving.outline import PaneOutline, WindowOutline, cell_outline

_LEAF = re.compile(r"\d+x\d+,\d+,\d+,(\d+)")


def panes_in(layout: str) -> list[int]:
    return list(map(int, _LEAF.findall(layout)))


def window_outline(
    number: int,
    name: str,
    layout: str,
    panes: list[PaneOutline],
    recent: list[int],
    cells: list[int],
) -> WindowOutline:
    """`cells` are the panes' ids in the layout's order. Raises UserError."""
    root = load_layout(layout, cells).root
    return WindowOutline(
        number, name, (root.size[0], root.size[1]), cell_outline(root), panes, recent
    )
