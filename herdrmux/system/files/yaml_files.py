"""Reading keymaps and manifests."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

from herdrmux.errors import UserError
from herdrmux.late import LateModule

if TYPE_CHECKING:
    import yaml

    from herdrmux.system.files import careful_yaml
else:
    yaml, careful_yaml = LateModule("yaml"), LateModule("herdrmux.system.files.careful_yaml")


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
        return yaml.load(data, fast if is_ours else careful_yaml.CarefulLoader)
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 0
        raise UserError(f"{name}:{line}: {error.problem}") from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise not_utf8(data, name) or UserError(f"{name}: {str(error).splitlines()[0]}") from None
