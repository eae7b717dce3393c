"""Reading keymaps and manifests."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Any

from herdrmux.errors import UserError
from herdrmux.late import LateModule

if TYPE_CHECKING:
    import yaml

    from herdrmux.system.files import careful_yaml
else:
    yaml, careful_yaml = LateModule("yaml"), LateModule("herdrmux.system.files.careful_yaml")


def not_utf8(name: object, data: bytes, position: int) -> UserError:
    line = data.count(b"\n", 0, position) + 1
    return UserError(f"{name}:{line}: this is not plain UTF-8 text; save the file as UTF-8")


@contextmanager
def yaml_faults(name: object, data: bytes) -> Iterator[None]:
    """Around the parsing of `data`. Each fault becomes a UserError that names its place."""
    try:
        yield
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        raise UserError(f"{name}:{line}: {error.problem}") from None
    except yaml.reader.ReaderError as error:
        raise not_utf8(name, data, error.position) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise UserError(f"{name}: {str(error).splitlines()[0]}") from None


def load_yaml(path: Path) -> Any:
    try:
        return parse_yaml(path.read_bytes(), str(path), is_ours=True)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None


def parse_yaml(data: bytes, name: str, is_ours: bool = False) -> Any:
    fast = getattr(yaml, "CSafeLoader", yaml.SafeLoader)
    with yaml_faults(name, data):
        return yaml.load(data, fast if is_ours else careful_yaml.CarefulLoader)
