"""A tree shown as lines: which are open, tagged, selected and in view."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Generic, TypeVar

T = TypeVar("T")


@dataclass(eq=False)
class Node(Generic[T]):
    """`identity` finds the same node again in a tree that was built afresh."""

    identity: Hashable
    item: T
    name: str
    describe: Callable[[], str] | None = None
    children: list[Node[T]] = field(default_factory=list)
    expanded: bool = False
    tagged: bool = False
    taggable: bool = True
    right_aligned: bool = False
    parent: Node[T] | None = None
    depth: int = 0
    is_last: bool = False
    is_flat: bool = False  # neither it nor a sibling has children

    @cached_property
    def text(self) -> str | None:
        """Made only for the lines that come into view."""
        return self.describe() if self.describe else None

    def forget_text(self) -> None:
        vars(self).pop("text", None)

    def ancestors(self) -> Iterator[Node[T]]:
        node = self.parent
        while node is not None:
            yield node
            node = node.parent


def walk(nodes: Iterable[Node[T]], only_open: bool = False) -> Iterator[Node[T]]:
    for node in nodes:
        yield node
        if node.expanded or not only_open:
            yield from walk(node.children, only_open)


class Tree(Generic[T]):
    """`height` lines are in view, from line `top`."""

    def __init__(self) -> None:
        self.roots: list[Node[T]] = []
        self.lines: list[Node[T]] = []
        self.cursor = self.top = 0
        self.height = 1

    @property
    def current(self) -> Node[T]:
        return self.lines[self.cursor]

    @property
    def tagged(self) -> list[Node[T]]:
        return [node for node in self.lines if node.tagged]

    def replace(self, roots: list[Node[T]]) -> None:
        """Nodes that were there before stay as open, tagged and selected as they were."""
        selected = self.current.identity if self.lines else None
        self._adopt(roots, None, {node.identity: node for node in walk(self.roots)})
        self.roots, self.lines = roots, list(walk(roots, only_open=True))
        if not self.select(selected):
            self.cursor = max(min(self.cursor, len(self.lines) - 1), 0)

    def _adopt(
        self, nodes: list[Node[T]], parent: Node[T] | None, before: dict[Hashable, Node[T]]
    ) -> None:
        is_flat = not any(node.children for node in nodes)
        for node in nodes:
            node.parent, node.depth = parent, parent.depth + 1 if parent else 0
            node.is_flat, node.is_last = is_flat, node is nodes[-1]
            if old := before.get(node.identity):
                node.expanded = old.expanded
                node.tagged = old.tagged and (parent is None or parent.expanded)
            self._adopt(node.children, node, before)

    def select(self, identity: Hashable) -> bool:
        for line, node in enumerate(self.lines):
            if node.identity == identity:
                self.cursor = line
                return True
        return False

    def reveal(self, node: Node[T]) -> None:
        for ancestor in node.ancestors():
            ancestor.expanded = True
        self.replace(self.roots)
        self.select(node.identity)

    def set_expanded(self, nodes: Iterable[Node[T]], expanded: bool) -> None:
        for node in nodes:
            node.expanded = expanded
        self.replace(self.roots)

    def move_to(self, line: int) -> None:
        """Scrolls no further than it takes to show the line."""
        self.cursor = max(min(line, len(self.lines) - 1), 0)
        self.top = max(min(self.top, self.cursor), self.cursor - self.height + 1)

    def move(self, lines: int, wrap: bool = False) -> None:
        line = self.cursor + lines
        self.move_to(line % len(self.lines) if wrap else line)

    def scroll_from_start(self, height: int) -> None:
        self.top = max(self.cursor - height + 1, 0)

    def sibling(self, direction: int) -> Node[T] | None:
        node = self.current
        siblings = node.parent.children if node.parent else self.roots
        index = siblings.index(node) + direction
        return siblings[index] if 0 <= index < len(siblings) else None

    def toggle_tag(self) -> None:
        """A node is never tagged together with one above or below it."""
        node = self.current
        for relative in () if node.tagged else (*node.ancestors(), *walk(node.children)):
            relative.tagged = False
        node.tagged = not node.tagged

    def tag_all(self, tagged: bool) -> None:
        for node in self.lines:
            is_outermost = not node.parent.taggable if node.parent else node.taggable
            node.tagged = tagged and is_outermost

    def find(self, matches: Callable[[Node[T]], bool], direction: int) -> Node[T] | None:
        """The next match, open or not, going round from the selected node."""
        nodes = list(walk(self.roots))
        at = nodes.index(self.current)
        return next(filter(matches, (nodes[at + 1 :] + nodes[:at])[::direction]), None)
