"""Where manifests are kept, and reading them."""

import os
import shutil
from dataclasses import replace
from functools import cache, lru_cache, partial
from pathlib import Path
from typing import Any

from herdrmux.agents.manifests.library import Library, ManifestFile, Source
from herdrmux.errors import UserError
from herdrmux.system.files.yaml_files import not_utf8, parse_yaml
from herdrmux.system.paths import config_folders, data_path, state_folder

MAX_MANIFEST_BYTES = 256 << 10
SUFFIXES = (".yaml", ".yml", ".toml")


def catalog_folder() -> Path:
    return state_folder() / "catalog"


def manifest_files() -> list[ManifestFile]:
    """The weakest first. A file that has not changed is not parsed again."""
    config_home = Path(os.environ.get("XDG_CONFIG_HOME") or os.path.expanduser("~/.config"))
    folders = (
        (Source.CATALOG, catalog_folder()),
        (Source.USER, config_home / "herdr/agent-detection"),
        *((Source.USER, each / "manifests") for each in reversed(config_folders())),
    )
    others = (manifest_file(source, path) for source, folder in folders for path in _listed(folder))
    return [*_bundled(), *others]


@cache
def _bundled() -> list[ManifestFile]:
    """Read once: an install takes the files away for a moment, and brings a later version's."""
    return [manifest_file(Source.BUNDLED, path) for path in _listed(data_path("manifests"))]


def installed_agents(library: Library) -> dict[str, str]:
    """By kind, the programs that are on this process's PATH."""
    found = {each.id: shutil.which(each.command) for each in library.names()}
    return {kind: path for kind, path in sorted(found.items()) if path}


def manifest_file(source: Source, path: Path) -> ManifestFile:
    try:
        found = path.stat()
    except OSError as error:
        return ManifestFile(source, str(path), error=f"{path}: {error.strerror}")
    return _parsed(source, path, found.st_size, (found.st_ino, found.st_ctime_ns))


def parse_document(data: bytes, name: str, suffix: str) -> Any:
    if suffix.lower() != ".toml":
        return parse_yaml(data, name)
    import tomllib  # few have any

    try:
        return tomllib.loads(data.decode("utf-8-sig"))
    except UnicodeDecodeError as error:
        raise not_utf8(name, data, error.start) from None
    except (ValueError, RecursionError) as error:
        raise UserError(f"{name}: {error}") from None


def _listed(folder: Path) -> list[Path]:
    try:
        names = sorted(os.listdir(folder))
    except OSError:
        return []
    return [folder / name for name in names if name.lower().endswith(SUFFIXES) and name[0] != "."]


@lru_cache(maxsize=512)
def _parsed(source: Source, path: Path, size: int, stamp: object) -> ManifestFile:
    file = ManifestFile(source, str(path), stamp=stamp)
    try:
        if size > MAX_MANIFEST_BYTES or not path.is_file():
            raise UserError(f"{path}: not a file of at most {MAX_MANIFEST_BYTES >> 10} KiB")
        data = path.read_bytes()
        if source is not Source.BUNDLED:
            return replace(file, document=parse_document(data, file.path, path.suffix))
        # A bundled file names its agent in its first paragraph. The rest waits until that runs.
        parse = partial(parse_yaml, name=file.path, is_ours=True)
        return replace(file, document=parse(data.partition(b"\n\n")[0]), whole=partial(parse, data))
    except OSError as error:
        return replace(file, error=f"{path}: {error.strerror}")
    except UserError as error:
        return replace(file, error=str(error))
