"""The lines of a tree as rows."""

from collections import Counter
from collections.abc import Callable, Sequence
from functools import lru_cache
from typing import Any, Generic

from herdrmux.language.key_names import key_name
from herdrmux.language.styled_text import styled_width
from herdrmux.terminal.input.keys import Key
from herdrmux.terminal.style import BOLD, PLAIN, Style
from herdrmux.view.format_draw import draw_format
from herdrmux.view.modes.pickers.tree import Node, T, Tree
from herdrmux.view.rows import Row, blank, fit, paste, row_width, text_row


class Listing(Generic[T]):
    """`keys` has each line's shortcut. It holds until the tree's lines change."""

    def __init__(self, tree: Tree[T], keys: Sequence[Key | None]) -> None:
        self._tree, self.keys = tree, keys
        self._labels = [f"({key_name(key)}) " if key else "" for key in keys]
        self._label_width = max(map(len, self._labels), default=0)
        self._name_widths: Counter[int] = Counter()  # by depth
        for node in tree.lines:
            if node.right_aligned:
                self._name_widths[node.depth] = max(self._name_widths[node.depth], len(node.name))

    def rows(self, width: int, highlight: Style, badge_of: Callable[[T], str]) -> list[Row]:
        tree, rows = self._tree, []
        for line, node in enumerate(tree.lines[tree.top : tree.top + tree.height], tree.top):
            name = node.name.rjust(self._name_widths[node.depth]) + "*" * node.tagged
            start = self._labels[line].ljust(self._label_width) + _branches(node) + name
            style = highlight if line == tree.cursor else PLAIN
            style = style._replace(attrs=style.attrs ^ BOLD) if node.tagged else style
            rows.append(_draw_line(start, node.text, badge_of(node.item), width, style))
        return rows + [blank(width)] * (tree.height - len(rows))


def _branches(node: Node[Any]) -> str:
    sign = "" if node.is_flat else "  " if not node.children else "- " if node.expanded else "+ "
    if node.parent is None:
        return sign
    trunk = ("    " if node.parent.is_last else "│   ") * (node.depth - 1)
    return trunk + ("└─> " if node.is_last else "├─> ") + sign


@lru_cache(maxsize=256)  # a frame has few lines that the last one lacked
def _draw_line(start: str, text: str | None, badge: str, width: int, style: Style) -> Row:
    background = Style(bg=style.bg)
    row = text_row(start if text is None else f"{start}: ", style)
    room = width - row_width(row)
    if text is None or room <= 0:
        return fit(row, width, background)
    drawn = draw_format(text, room, style, blank(room, background)).row
    if badge:
        size = styled_width(badge)
        x = max(min(styled_width(text) + 1, room - size), 0)
        drawn = paste(drawn, x, draw_format(badge, size, PLAIN).row)
    return row + drawn
