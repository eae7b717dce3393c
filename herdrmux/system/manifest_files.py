"""Where manifests are kept, and reading them."""

import os
from functools import lru_cache
from pathlib import Path
from typing import Any

import platformdirs

from herdrmux.agents.library import ManifestFile, Source
from herdrmux.errors import UserError
from herdrmux.system.paths import config_folder, data_path
from herdrmux.system.yaml_files import load_yaml

MAX_MANIFEST_BYTES = 256 << 10
SUFFIXES = (".yaml", ".yml", ".toml")


def user_folder() -> Path:
    return config_folder() / "manifests"


def catalog_folder() -> Path:
    return platformdirs.user_state_path("herdrmux") / "catalog"


def manifest_files() -> list[ManifestFile]:
    """The weakest first. A file that has not changed is not parsed again."""
    config_home = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))
    folders = (
        (Source.BUNDLED, data_path("manifests")),
        (Source.CATALOG, catalog_folder()),
        (Source.USER, config_home / "herdr/agent-detection"),
        (Source.USER, user_folder()),
    )
    return [manifest_file(source, path) for source, folder in folders for path in _listed(folder)]


def manifest_file(source: Source, path: Path) -> ManifestFile:
    try:
        found = path.stat()
    except OSError as error:
        return ManifestFile(source, str(path), error=f"{path}: {error.strerror}")
    return _parsed(source, path, found.st_size, (found.st_ino, found.st_ctime_ns))


def load_document(path: Path) -> Any:
    if path.suffix != ".toml":
        return load_yaml(path)
    import tomllib  # few have any

    try:
        return tomllib.loads(path.read_text("utf-8-sig"))
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    except UnicodeDecodeError:
        raise UserError(f"{path}: not UTF-8") from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{path}: {error}") from None


def _listed(folder: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    return [folder / name for name in names if name.endswith(SUFFIXES) and name[0] != "."]


@lru_cache(maxsize=512)
def _parsed(source: Source, path: Path, size: int, stamp: object) -> ManifestFile:
    try:
        if size > MAX_MANIFEST_BYTES or not path.is_file():
            raise UserError(f"{path}: not a file of at most {MAX_MANIFEST_BYTES >> 10} KiB")
        return ManifestFile(source, str(path), load_document(path))
    except UserError as error:
        return ManifestFile(source, str(path), error=str(error))
