"""The import contract cannot see attributes, so they are checked here."""

import ast
from pathlib import Path

import herdrmux

PACKAGE = Path(herdrmux.__file__).parent
PRIVATE = {"grid", "palette", "pen", "style_ids"}


def test_nothing_outside_the_emulator_reads_its_grid_palette_or_style_ids():
    readers = [
        f"{path.relative_to(PACKAGE)}:{node.lineno}"
        for path in PACKAGE.rglob("*.py")
        if not path.is_relative_to(PACKAGE / "terminal")
        if any(f".{name}" in path.read_text() for name in PRIVATE)
        for node in ast.walk(ast.parse(path.read_text()))
        if isinstance(node, ast.Attribute) and node.attr in PRIVATE
    ]
    assert readers == []
