"""Fetching a plugin with git, building it, and removing it again."""

import os
import re
import shlex
import shutil
import subprocess
import tempfile
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from herdrmux.api.errors import not_found
from herdrmux.checking import check
from herdrmux.errors import UserError
from herdrmux.language.quoting import escape_unprintable
from herdrmux.plugins import registry
from herdrmux.plugins.manifest import FILE_NAME, Plugin, PluginSource, read_manifest, runs_here
from herdrmux.system.paths import config_path

_GITHUB = re.compile(r"(\w[\w.-]*)/([\w.-]+)(?:/(.+))?")


def _checkouts() -> Path:
    return config_path("plugins/checkouts")


def _source_of(name: str) -> PluginSource:
    """A URL may end in `#DIR`."""
    if found := _GITHUB.fullmatch(name):
        owner, repo, subdir = found.groups()
        url = f"https://github.com/{owner}/{repo}"
        fields = {"kind": "github", "url": url, "owner": owner, "repo": repo, "subdir": subdir}
    else:
        url, _, subdir = name.partition("#")
        fields = {"kind": "local", "url": url, "subdir": subdir or None}
    source: PluginSource = check(fields, PluginSource, "source")
    return source


def install(name: str, ref: str | None, agrees: Callable[[str], bool]) -> Plugin:
    """Nothing of the plugin's runs until `agrees`, shown all its commands, says so."""
    source = _source_of(name)
    _checkouts().mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix="plugin-", dir=_checkouts())).resolve()
    try:
        source["resolved_commit"] = _fetch(source["url"] or "", ref, folder)
        manifest = (folder / (source["subdir"] or "") / FILE_NAME).resolve()
        if not manifest.is_relative_to(folder):
            raise UserError(f"{name} leads out of its repository")
        plugin = read_manifest(manifest)
        earlier = registry.plugins().get(plugin["plugin_id"])
        if earlier and not _managed_folder(earlier):
            raise UserError(
                f"{plugin['plugin_id']} is linked from {earlier['plugin_root']}; unlink it first"
            )
        if not agrees("\n".join(escape_unprintable(line, keep="\\") for line in _preview(plugin))):
            raise UserError("nothing was installed")
        _build(plugin)
        source["requested_ref"], source["managed_path"] = ref, str(folder)
        source["installed_unix_ms"] = int(time.time() * 1000)
        installed = registry.link(str(manifest), earlier["enabled"] if earlier else True, source)
    except BaseException:
        shutil.rmtree(folder, ignore_errors=True)
        raise
    if earlier:
        _remove_checkout(earlier)
    return installed


def uninstall(name: str) -> str:
    """By its id, or by what it was installed from."""
    wanted = _source_of(name)
    for plugin_id, plugin in registry.plugins().items():
        source = plugin["source"]
        if plugin_id == name or (
            source and (source["url"], source["subdir"]) == (wanted["url"], wanted["subdir"])
        ):
            registry.unlink(plugin_id)
            _remove_checkout(plugin)
            return plugin_id
    raise not_found("plugin", name)


def _managed_folder(plugin: Plugin) -> Path | None:
    path = plugin["source"]["managed_path"] if plugin["source"] else None
    return Path(path) if path and Path(path).resolve().parent == _checkouts().resolve() else None


def _remove_checkout(plugin: Plugin) -> None:
    if folder := _managed_folder(plugin):
        shutil.rmtree(folder, ignore_errors=True)


def _fetch(url: str, ref: str | None, folder: Path) -> str:
    _git("clone", "--quiet", "--", url, str(folder))
    if ref is not None:
        _git("-C", str(folder), "fetch", "--quiet", "--", "origin", ref)
        _git("-C", str(folder), "checkout", "--quiet", "--detach", "FETCH_HEAD")
    return _git("-C", str(folder), "rev-parse", "HEAD")


def _git(*words: str) -> str:
    """Unlike system/git.py, it keeps the terminal, where git may ask for a password."""
    try:
        done = subprocess.run(["git", *words], capture_output=True, text=True, errors="replace")
    except OSError as error:
        raise UserError(f"cannot run git: {error.strerror}") from None
    if done.returncode:
        raise UserError(done.stderr.strip())
    return done.stdout.strip()


def _preview(plugin: Plugin) -> Iterator[str]:
    yield f"{plugin['plugin_id']} {plugin['version']} will run these, with your rights:"
    for when, item in (
        *(("now", each) for each in plugin["build"]),
        *(("at each start", each) for each in plugin["startup"]),
        *((f"on {each['on']}", each) for each in plugin["events"]),
        *((f"action {each['id']}", each) for each in plugin["actions"]),
        *((f"pane {each['id']}", each) for each in plugin["panes"]),
    ):
        if runs_here(plugin, item):
            yield f"  {when}: {shlex.join(item['command'])}"


def _build(plugin: Plugin) -> None:
    environment = {name: text for name, text in os.environ.items() if not name.startswith("HERDR_")}
    for step in (each["command"] for each in plugin["build"] if runs_here(plugin, each)):
        try:
            subprocess.run(step, cwd=plugin["plugin_root"], env=environment, check=True)
        except (OSError, subprocess.CalledProcessError) as error:
            raise UserError(f"the build failed, so nothing was installed: {error}") from None
    if read_manifest(Path(plugin["manifest_path"])) != plugin:
        raise UserError("the build changed the manifest, so nothing was installed")
