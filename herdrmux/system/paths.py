"""Where our files are: shipped data, the user's config, and each server's own folder."""

import hashlib
import os
import pwd
from pathlib import Path

import platformdirs

_PACKAGE = Path(__file__).parent.parent
# data/manifests is for running servers of the first release, which refuse keys added since.
_IN_WHEEL = {"manifests": "agents"}


def data_path(name: str) -> Path:
    """A shipped folder: inside the package in a wheel, else at the repository's root."""
    packaged = _PACKAGE / "data" / _IN_WHEEL.get(name, name)
    return packaged if packaged.exists() else _PACKAGE.parent / name


def config_folder() -> Path:
    return Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"), "herdrmux")


def config_folders() -> list[Path]:
    """The strongest first. On macOS the other is in ~/Library/Application Support."""
    return list(dict.fromkeys([config_folder(), platformdirs.user_config_path("herdrmux")]))


def config_path(name: str) -> Path:
    """Where that file or folder is, or else where it should be made."""
    places = [folder / name for folder in config_folders()]
    return next(filter(os.path.exists, places), places[0])


def state_folder() -> Path:
    return platformdirs.user_state_path("herdrmux")


def replace_file(path: Path, data: bytes) -> None:
    """A reader finds the old content or the new, never a part. Raises OSError."""
    unfinished = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
        unfinished.write_bytes(data)
        unfinished.replace(path)
    except OSError:
        unfinished.unlink(missing_ok=True)
        raise


def default_config_files() -> list[str]:
    home = os.path.expanduser("~")
    files = ["/etc/tmux.conf", f"{home}/.tmux.conf"]
    if config_home := os.environ.get("XDG_CONFIG_HOME"):
        files.append(f"{config_home}/tmux/tmux.conf")
    files.append(f"{home}/.config/tmux/tmux.conf")
    files += [str(folder / "herdrmux.conf") for folder in reversed(config_folders())]
    return list(dict.fromkeys(map(os.path.realpath, files)))


def server_folder_path(socket_path: str) -> Path:
    digest = hashlib.sha256(os.fsencode(socket_path)).hexdigest()[:8]
    return state_folder() / f"{Path(socket_path).name}-{digest}"


def server_folder(socket_path: str) -> Path:
    """Private to the user; made if need be. Holds the log, the snapshots and the `tmux` name."""
    folder = server_folder_path(socket_path)
    make_private_folder(folder)
    return folder


def make_private_folder(folder: Path) -> None:
    """With those above it, which `mkdir` would open to all. Raises OSError."""
    if not folder.parent.is_dir():
        make_private_folder(folder.parent)
    folder.mkdir(mode=0o700, exist_ok=True)


def home_of(user: str) -> str | None:
    """An empty name is the current user."""
    try:
        return (pwd.getpwnam(user) if user else pwd.getpwuid(os.getuid())).pw_dir
    except (KeyError, ValueError):
        return None


def is_usable_shell(path: str) -> bool:
    ourselves = os.path.basename(path) in ("tmux", "herdrmux")
    return path.startswith("/") and not ourselves and os.access(path, os.X_OK)


def read_text(data: bytes) -> str:
    """A file's text. Bytes that are not UTF-8 survive as surrogates."""
    return data.decode("utf-8-sig", "surrogateescape")
