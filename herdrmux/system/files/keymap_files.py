"""Finding and reading keymap files, with the line of everything in them."""

from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from herdrmux.errors import UserError
from herdrmux.late import LateModule
from herdrmux.model.keys.keymap import Keymap, KeymapError, Place, parse_keymap
from herdrmux.system.files.yaml_files import yaml_faults
from herdrmux.system.paths import config_folders, data_path

if TYPE_CHECKING:
    import yaml
else:
    yaml = LateModule("yaml")

DEFAULT_KEYMAP = "tmux"
MAX_KEYMAP_BYTES = 1 << 20
_DEEPEST = 4  # tables, a table, a key, its fields
_SUFFIXES = (".yaml", ".yml")


class KeymapFile(NamedTuple):
    path: Path
    keymap: Keymap
    lines: dict[Place, int]

    def error(self, place: Place, cause: object) -> UserError:
        known = next(place[:n] for n in range(len(place), -1, -1) if place[:n] in self.lines)
        return UserError(f"{self.path}:{self.lines[known]}: {cause}")


def load_keymaps(name: str, directory: Path) -> list[KeymapFile]:
    """The keymap and all that it extends, the base first. It blocks on the disk."""
    base = data_path("keymaps") / f"{DEFAULT_KEYMAP}.yaml"
    files = [_read(_find(name, directory, []))]
    while (last := files[0]).path != base:
        try:
            parent = last.keymap.extends or DEFAULT_KEYMAP
            path = _find(parent, last.path.parent, [each.path for each in files])
        except UserError as error:
            raise last.error(("extends",), error) from None
        files.insert(0, _read(path))
    return files


def _find(name: str, directory: Path, used: list[Path]) -> Path:
    """A user's keymap hides the shipped one of its name, and may extend it."""
    folders = (*(each / "keymaps" for each in config_folders()), data_path("keymaps"))
    if "/" in name or name.endswith(_SUFFIXES):
        found = [(directory / name).resolve()]
    else:
        found = [path for each in folders for path in _keymaps_in(each) if path.stem == name]
    if not found:
        names = sorted({path.stem for each in folders for path in _keymaps_in(each)})
        raise UserError(f"no keymap named {name} (there are: {', '.join(names)})")
    unused = [path for path in found if path not in used]
    if not unused:
        raise UserError(f"{name} extends itself")
    return unused[0]


def _keymaps_in(folder: Path) -> list[Path]:
    return sorted(path for path in folder.glob("*") if path.suffix in _SUFFIXES)


def _read(path: Path) -> KeymapFile:
    file = KeymapFile(path, Keymap(), {(): 1})
    try:
        with path.open("rb") as stream:
            data = stream.read(MAX_KEYMAP_BYTES + 1)
        if len(data) > MAX_KEYMAP_BYTES:
            raise UserError(f"{path}: file is too large")
        with yaml_faults(path, data):
            root = yaml.compose(data, yaml.SafeLoader)
        return file._replace(keymap=parse_keymap(_plain(root, (), file.lines)))
    except KeymapError as error:
        raise file.error(error.place, error) from None
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None


def _plain(node: "yaml.Node | None", place: Place, lines: dict[Place, int]) -> Any:
    """Every scalar stays text: to YAML, the keys `n`, `0` and `~` would be other things."""
    if not isinstance(node, yaml.MappingNode) or len(place) >= _DEEPEST:
        return node.value if isinstance(node, yaml.ScalarNode) else None
    mapping = {}
    for key, value in node.value:
        name = key.value if isinstance(key, yaml.ScalarNode) else "[...]"
        lines[*place, name] = key.start_mark.line + 1
        if name in mapping:
            raise KeymapError((*place, name), f"given twice: {name}")
        mapping[name] = _plain(value, (*place, name), lines)
    return mapping
