"""One name in a list of a YAML file, such as the list of enabled plugins."""

import re
from collections.abc import Sequence

import yaml

_MARK = "  # herdrmux"


def appended(text: str, keys: Sequence[str], name: str) -> str:
    newline = "\r\n" if "\r\n" in text else "\n"
    node, missing = _find(text, keys)
    if node is None:
        at, column = len(text), 0
    elif not isinstance(node, yaml.MappingNode if missing else yaml.SequenceNode):
        raise ValueError(f"{'.'.join(keys)} is not a list")
    elif node.flow_style:
        if missing:
            raise ValueError(f"it has no list {'.'.join(keys)}")
        at = text.index("[", node.start_mark.index) + 1
        return text[:at] + name + ", " * bool(node.value) + text[at:]
    elif len(missing) == len(keys) and text.endswith("\n") and not text.rstrip().endswith("..."):
        at, column = len(text), node.start_mark.column
    else:
        at = text.rfind("\n", 0, node.start_mark.index) + 1
        line = text[at:]
        column = len(line) - len(line.lstrip(" "))
    lines = [*(f"{key}:" for key in missing), f"- {name}"]
    added = (f"{' ' * (column + 2 * n)}{line}{_MARK}{newline}" for n, line in enumerate(lines))
    text = text[:at] + "".join(added) + text[at:]
    if _listed(text, keys, name) is None:
        raise ValueError(f"{name} cannot be added to {'.'.join(keys)}")
    return text


def without(text: str, keys: Sequence[str], name: str) -> str:
    if (item := _listed(text, keys, name)) is None:
        return text
    before, after = text[: item.start_mark.index], text[item.end_mark.index :]
    if re.search(r"(\A|\n) *- +\Z", before):
        text = before[: before.rfind("\n") + 1] + after.partition("\n")[2]
    else:
        text = before + re.sub(r"\A\s*, ?", "", after)
    # The keys that we added go too, unless the user has put something under them since.
    for depth in reversed(range(len(keys))):
        if isinstance(_find(text, keys[: depth + 1])[0], yaml.ScalarNode):
            text = re.sub(rf"(?m)^ *{re.escape(keys[depth])}:{_MARK}\r?\n", "", text)
    return text


def _listed(text: str, keys: Sequence[str], name: str) -> yaml.Node | None:
    node, missing = _find(text, keys)
    items = node.value if isinstance(node, yaml.SequenceNode) and not missing else ()
    return next((item for item in items if item.value == name), None)


def _find(text: str, keys: Sequence[str]) -> tuple[yaml.Node | None, Sequence[str]]:
    """The last node on the way, and the keys that are not there."""
    try:
        node: yaml.Node | None = yaml.compose(text, yaml.SafeLoader)
    except yaml.YAMLError as error:
        raise ValueError(" ".join(str(error).split())) from None
    while keys and isinstance(node, yaml.MappingNode):
        inner = next((value for key, value in node.value if key.value == keys[0]), None)
        if inner is None:
            break
        node, keys = inner, keys[1:]
    return node, keys
