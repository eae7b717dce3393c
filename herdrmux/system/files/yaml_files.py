"""Reading keymaps and manifests."""

from pathlib import Path
from typing import Any

import yaml

from herdrmux.errors import UserError


class _CarefulLoader(yaml.SafeLoader):
    """For what people write: of two equal keys, YAML would silently keep the last."""

    def compose_mapping_node(self, anchor: Any) -> yaml.MappingNode:
        node, seen = super().compose_mapping_node(anchor), set()
        for key in (key for key, _ in node.value if isinstance(key, yaml.ScalarNode)):
            if key.value in seen:
                raise yaml.MarkedYAMLError(
                    None, None, f"{key.value} is given twice", key.start_mark
                )
            seen.add(key.value)
        return node


def not_utf8(data: bytes, name: object) -> UserError | None:
    """The error for a file that is in another encoding."""
    if b"\0" in data[:4]:
        return UserError(f"{name}:1: this is UTF-16; save the file as UTF-8")
    try:
        data.decode()
    except UnicodeDecodeError as error:
        line = data.count(b"\n", 0, error.start) + 1
        return UserError(f"{name}:{line}: this is Latin-1 or the like; save the file as UTF-8")
    return None


def load_yaml(path: Path) -> Any:
    try:
        return parse_yaml(path.read_bytes(), str(path), is_ours=True)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None


def parse_yaml(data: bytes, name: str, is_ours: bool = False) -> Any:
    fast = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    try:
        return yaml.load(data, fast if is_ours else _CarefulLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        raise UserError(f"{name}:{line}: {error.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise not_utf8(data, name) or UserError(f"{name}: {str(error).splitlines()[0]}") from None
