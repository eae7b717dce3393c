"""Fetching newer manifests from a catalog. It blocks, so the server calls it from a thread."""

import json
import re
import time
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple
from urllib.parse import quote, urljoin

from herdrmux.agents.manifests.library import ManifestFile, ManifestSelection, Source, is_older
from herdrmux.errors import UserError
from herdrmux.system.files.manifest_files import (
    MAX_MANIFEST_BYTES,
    SUFFIXES,
    catalog_folder,
    manifest_files,
    parse_document,
)
from herdrmux.system.paths import replace_file

URL_OPTION = "@agent-catalog"
URL_VARIABLE = "HERDR_AGENT_DETECTION_MANIFEST_CATALOG_URL"
MAX_AGENTS = 256

_STATUS_FILE = "status.json"


class CatalogResult(NamedTuple):
    agent: str
    result: str  # updated, current or failed
    version: str = ""
    error: str = ""


def update_from_catalog(url: str) -> list[CatalogResult]:
    """A manifest that fails leaves the one before in place. Raises UserError for a bad catalog."""
    from herdrmux.system.download import download  # slow to import, and seldom needed

    files = [file for file in manifest_files() if file.source is not Source.USER]
    outcomes = []
    listed = _listed(parse_document(download(url, MAX_MANIFEST_BYTES), url, ".toml"), url)
    for agent, path in listed.items():
        try:
            address = urljoin(url, quote(path))
            outcomes.append(_install(agent, address, download(address, MAX_MANIFEST_BYTES), files))
        except UserError as error:
            outcomes.append(CatalogResult(agent, "failed", error=str(error)))
    status = {"checked": int(time.time()), "agents": {o.agent: o._asdict() for o in outcomes}}
    _write(catalog_folder() / _STATUS_FILE, json.dumps(status).encode())
    return outcomes


def last_update() -> tuple[int | None, dict[str, CatalogResult]]:
    """When the catalog was last read, and what became of each agent's manifest."""
    try:
        status = json.loads((catalog_folder() / _STATUS_FILE).read_bytes())
        return status["checked"], {name: CatalogResult(**o) for name, o in status["agents"].items()}
    except (OSError, ValueError, KeyError, TypeError):
        return None, {}


def _listed(catalog: Any, url: str) -> dict[str, str]:
    entries, paths = catalog.get("agents", []), {}
    if catalog.get("schema_version") != 1:
        raise UserError(f"{url}: schema_version must be 1")
    if not isinstance(entries, list) or len(entries) > MAX_AGENTS:
        raise UserError(f"{url}: agents must be a list of at most {MAX_AGENTS}")
    for entry in entries:
        agent, path = (entry.get("id"), entry.get("path")) if isinstance(entry, dict) else (0, 0)
        if not isinstance(agent, str) or not re.fullmatch("[a-z0-9][a-z0-9_.+-]{0,63}", agent):
            raise UserError(f"{url}: each agent needs an id of lower-case letters and digits")
        if not isinstance(path, str) or re.search(r"^\s*$|^/|://|(^|/)\.\.(/|$)", path):
            raise UserError(f"{url}: the path of {agent} must lie below the catalog")
        if agent in paths:
            raise UserError(f"{url}: {agent} is listed twice")
        paths[agent] = path
    return paths


def _install(agent: str, address: str, data: bytes, files: list[ManifestFile]) -> CatalogResult:
    suffix = next(filter(address.lower().endswith, SUFFIXES), ".toml")
    selection = ManifestSelection.of(files)
    cached = selection.find(agent)
    cached_version = cached.catalog_version if cached else ""
    file = ManifestFile(Source.CATALOG, address, parse_document(data, address, suffix))
    manifest = selection.add(file)
    if agent not in (manifest.id, *manifest.aliases):
        raise UserError(f"{address}: its id is {manifest.id}, not {agent}")
    target, *others = dict.fromkeys(
        catalog_folder() / f"{manifest.id}{each}" for each in (suffix, *SUFFIXES)
    )
    if cached_version and is_older(manifest.version, cached_version):
        raise UserError(f"{address}: version {manifest.version} is older than {cached_version}")
    if cached_version and not is_older(cached_version, manifest.version):
        with suppress(OSError):
            if target.read_bytes() == data:
                return CatalogResult(agent, "current", manifest.version)
        raise UserError(f"{address}: it has changed, but its version is still {cached_version}")
    _write(target, data)
    for other in others:
        other.unlink(missing_ok=True)
    return CatalogResult(agent, "updated", manifest.version)


def _write(path: Path, data: bytes) -> None:
    try:
        replace_file(path, data)
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
