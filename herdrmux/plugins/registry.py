"""Which plugins a user has, in a file that all their servers share. Everything here blocks."""

import fcntl
import json
import os
import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

from herdrmux.api.errors import not_found
from herdrmux.api.protocol.shapes import without_nulls
from herdrmux.checking import check
from herdrmux.errors import CodedError
from herdrmux.plugins.manifest import FILE_NAME, Plugin, PluginSource, blank_plugin, read_manifest
from herdrmux.system.paths import config_path, read_text, replace_file, state_folder


class _Entry(TypedDict):
    manifest_path: str
    enabled: bool
    source: PluginSource | None


def _path() -> Path:
    return config_path("plugins.json")


def folder_name(plugin_id: str) -> str:
    return re.sub("[^a-z0-9._-]", lambda found: f"%{ord(found[0]):02X}", plugin_id)


def own_folders(plugin_id: str) -> tuple[Path, Path]:
    """For its config and its state. They are never removed."""
    name = folder_name(plugin_id)
    return config_path(f"plugins/config/{name}"), state_folder() / "plugins" / name


def _entries() -> dict[str, _Entry]:
    try:
        return dict(
            check(json.loads(read_text(_path().read_bytes())), dict[str, _Entry], "plugins")
        )
    except (FileNotFoundError, NotADirectoryError):
        return {}
    except (OSError, ValueError, CodedError) as error:
        raise CodedError("plugin_registry_load_failed", f"{_path()}: {error}") from None


@contextmanager
def _editing() -> Iterator[dict[str, _Entry]]:
    try:
        _path().parent.mkdir(parents=True, exist_ok=True)
        with _path().with_suffix(".lock").open("w") as lock:
            fcntl.flock(lock, fcntl.LOCK_EX)
            entries = _entries()
            yield entries
            replace_file(_path(), json.dumps(without_nulls(entries), indent=2).encode())
    except OSError as error:
        raise CodedError(
            "plugin_registry_save_failed", f"{error.filename}: {error.strerror}"
        ) from None


def _plugin(plugin_id: str, entry: _Entry) -> Plugin:
    """One whose manifest has broken stays listed, with the cause and nothing to run."""
    try:
        plugin = read_manifest(path := Path(entry["manifest_path"]))
        if plugin["plugin_id"] != plugin_id:
            raise CodedError("invalid_plugin_id", f"{path}: its id has changed; link it again")
    except CodedError as error:
        plugin = blank_plugin(plugin_id, Path(entry["manifest_path"]))
        plugin["warnings"] = [str(error)]
    plugin["enabled"], plugin["source"] = entry["enabled"], entry["source"]
    return plugin


def plugins() -> dict[str, Plugin]:
    return {name: _plugin(name, entry) for name, entry in sorted(_entries().items())}


def link(path: str, enabled: bool = True, source: PluginSource | None = None) -> Plugin:
    if not os.path.isabs(path) or "\0" in path:
        raise CodedError("invalid_plugin_manifest_path", f"{path[:200]!r} is not an absolute path")
    manifest = Path(path, FILE_NAME) if os.path.isdir(path) else Path(path)
    name = read_manifest(manifest := manifest.resolve())["plugin_id"]
    with _editing() as entries:
        for folder in own_folders(name):
            folder.mkdir(parents=True, exist_ok=True)
        entries[name] = {"manifest_path": str(manifest), "enabled": enabled, "source": source}
    return _plugin(name, entries[name])


def unlink(plugin_id: str) -> bool:
    with _editing() as entries:
        return entries.pop(plugin_id, None) is not None


def set_enabled(plugin_id: str, enabled: bool) -> Plugin:
    with _editing() as entries:
        if plugin_id not in entries:
            raise not_found("plugin", plugin_id)
        entries[plugin_id]["enabled"] = enabled
    return _plugin(plugin_id, entries[plugin_id])
