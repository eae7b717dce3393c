"""Installing an agent's hook, as its manifest describes it. All of this blocks."""

import json
import os
import re
import shlex
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

from herdrmux.agents.manifests.library import Library
from herdrmux.agents.manifests.manifest import Manifest
from herdrmux.agents.settings import json_text, toml_text, yaml_text
from herdrmux.errors import UserError
from herdrmux.system.connections.sockets import marker_path
from herdrmux.system.transcripts.places import first_path

VERSION = 1

_SCRIPT_NAME = "herdrmux-hook.sh"
_PLUGIN_NAME = "herdrmux"
_BOM = "\ufeff"
_SCRIPT = """\
#!/bin/sh
# Tells herdrmux which conversation a pane holds. Does nothing outside herdrmux.
# Remove it with: herdrmux integration uninstall {kind}
# HERDRMUX_INTEGRATION_VERSION={version}
# made: {made}
program={program}
[ -x "$program" ] || program=herdrmux
socket=${{TMUX%%,*}}
if [ -n "$socket" ] && [ -e "{marker}" ]; then
  "$program" -S "$socket" report-agent-hook {kind} "$1"
else
  cat
fi >/dev/null 2>&1
{printing}exit 0
"""


class Status(NamedTuple):
    state: str  # not installed, current, outdated or needs repair
    version: int | None
    path: Path
    available: bool  # the agent's folder exists


def hookable(library: Library, name: str) -> Manifest:
    manifest = library.find(name) or library.find(name.replace("_", "-"))
    if manifest is None or manifest.hook is None:
        kinds = ", ".join(sorted(each.id for each in library if each.hook))
        raise UserError(f"no integration for {name}; there is one for {kinds}")
    return manifest


def install(manifest: Manifest, executable: str) -> list[str]:
    """Nothing is written unless the settings can be edited."""
    place = _Installation(manifest)
    if not place.folder.is_dir() and not place.hook.makes_folder:
        raise UserError(f"{place.folder} does not exist: run {manifest.command} once first")
    wanted = place.wanted()
    paths = [each for path in (place.script, *wanted) for each in (path, *path.parents)]
    new = {os.path.relpath(each, place.folder) for each in paths if not os.path.lexists(each)}
    script = place.script_text(executable, sorted(new.union(place.made())))
    files = {place.script: script, **wanted}
    changed = _write_all(files)
    if not changed:
        return [f"{manifest.id}: already installed"]
    lines = [*(f"wrote {path}" for path in changed), *filter(None, [place.hook.note])]
    return [f"{manifest.id}: {line}" for line in lines]


def uninstall(manifest: Manifest) -> list[str]:
    place = _Installation(manifest)
    made = [place.folder / name for name in place.made()]
    unwanted = [*place.plugin_files(), place.script]
    cleaned = place.cleaned()
    if place.settings in made and cleaned.get(place.settings) == place.new_settings():
        unwanted.insert(0, place.settings)
        del cleaned[place.settings]
    messages = [f"{manifest.id}: took the hook out of {path}" for path in _write_all(cleaned)]
    for path in filter(os.path.lexists, unwanted):
        with _naming(path):
            path.unlink()
        messages.append(f"{manifest.id}: removed {path}")
    for folder in sorted(made, reverse=True):
        with suppress(OSError):  # it is a file, or has come to hold more
            folder.rmdir()
    return messages or [f"{manifest.id}: not installed"]


def status(manifest: Manifest) -> Status:
    place = _Installation(manifest)
    version, state = None, "not installed"
    try:
        if (script := _read(place.script)) is not None:
            found = re.search("VERSION=([0-9]{1,9})", script)
            version, state = int(found[1]) if found else 0, "needs repair"
            if version < VERSION:
                state = "outdated"
            elif all(_read(path) == text for path, text in place.wanted().items()):
                state = "current"
    except UserError:
        state = "needs repair"
    return Status(state, version, place.script, place.folder.is_dir())


class _Installation:
    def __init__(self, manifest: Manifest) -> None:
        if manifest.hook is None:
            raise UserError(f"no integration for {manifest.id}")
        self.kind, self.hook = manifest.id, manifest.hook
        if not (folder := first_path(self.hook.folders, os.environ)):
            raise UserError(f"{self.kind}: {self.hook.folders[0]} is not set")
        self.folder = Path(os.path.expanduser(folder)).absolute()
        self.script = self.folder / _SCRIPT_NAME
        self.settings = self.folder / self.hook.settings if self.hook.settings else None
        self.overriding = [self.folder / name for name in self.hook.overridden_by]

    def script_text(self, executable: str, made: list[str]) -> str:
        return _SCRIPT.format(
            kind=self.kind,
            version=VERSION,
            made=" ".join(name for name in made if not name.startswith("..")),
            program=shlex.quote(executable),
            marker=marker_path("$socket"),
            printing=f"echo {shlex.quote(self.hook.prints)}\n" * bool(self.hook.prints),
        )

    def made(self) -> list[str]:
        """The files and folders that were not there before the hook was installed."""
        found = re.search("(?m)^# made: (.*)", _read(self.script) or "")
        return found[1].split() if found else []

    def plugin_files(self) -> dict[Path, str]:
        script = json.dumps(str(self.script), ensure_ascii=False)
        files = self.hook.files.items()
        return {self.folder / name: text.replace("{script}", script) for name, text in files}

    def wanted(self) -> dict[Path, str]:
        files = self.plugin_files()
        if path := next(filter(Path.exists, self.overriding), self.settings):
            text = _read(path) or ""
            text = text if text.strip() else self.new_settings()
            files[path] = self.edited(path, text, hooked=True)
        return files

    def cleaned(self) -> dict[Path, str]:
        """Each file that may list the hook, without it."""
        texts = {path: _read(path) for path in (self.settings, *self.overriding) if path}
        return {
            path: self.edited(path, text, hooked=False)
            for path, text in texts.items()
            if text is not None
        }

    def new_settings(self) -> str:
        is_json = self.hook.settings.endswith(".json")
        return json.dumps(self.hook.defaults, indent=2) + "\n" if is_json else ""

    def edited(self, path: Path, text: str, hooked: bool) -> str:
        bom, text = _BOM * text.startswith(_BOM), text.removeprefix(_BOM)
        try:
            keys = self.hook.under if path == self.settings else ()
            return bom + self._edited(text, keys, hooked)
        except (ValueError, RecursionError) as error:
            raise UserError(f"{path}: left as it is: {error}") from None

    def _edited(self, text: str, keys: tuple[str, ...], hooked: bool) -> str:
        if self.hook.settings.endswith(".yaml"):
            bare = yaml_text.without(text, keys, _PLUGIN_NAME)
            if not hooked:
                return bare
            return text if bare != text else yaml_text.appended(text, keys, _PLUGIN_NAME)
        entries = {each.name: self._entry(self.hook.entry, each.name) for each in self.hook.events}
        if self.hook.settings.endswith(".toml"):
            bare = toml_text.without(text, _SCRIPT_NAME)
            new = toml_text.appended(bare, keys, list(entries.values())) if hooked else bare
            return text if hooked and new[len(bare) :] in text else new
        if hooked and _has_exactly(text, keys, entries):
            return text  # Codex trusts a hook by its place in the list
        text = json_text.without(text, _SCRIPT_NAME) if text.strip() else text
        for name, entry in entries.items() if hooked else ():
            text = json_text.appended(text, [*keys, name], entry)
        return text

    def _entry(self, template: Any, event: str) -> Any:
        if isinstance(template, dict):
            return {key: self._entry(each, event) for key, each in template.items()}
        if isinstance(template, list):
            return [self._entry(each, event) for each in template]
        if isinstance(template, str):
            command = shlex.join(["sh", str(self.script), event])
            return template.replace("{event}", event).replace("{command}", command)
        return template


def _has_exactly(text: str, keys: tuple[str, ...], entries: dict[str, Any]) -> bool:
    events = json_text.loads(text)
    with suppress(LookupError, TypeError):
        for key in keys:
            events = events[key]
        ours = json.dumps(events).count(_SCRIPT_NAME)
        return ours == len(entries) and all(entry in events[at] for at, entry in entries.items())
    return False


@contextmanager
def _naming(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise UserError(f"{path}: {error.strerror}") from None
    except UnicodeError:
        raise UserError(f"{path}: left as it is: not UTF-8") from None


def _read(path: Path) -> str | None:
    with _naming(path), suppress(FileNotFoundError, NotADirectoryError):
        return path.read_bytes().decode()
    return None


def _write_all(files: dict[Path, str]) -> list[Path]:
    """Those that had to change. None is written if one of them is read-only."""
    changing = [path for path, text in files.items() if _read(path) != text]
    for path in filter(_is_read_only, changing):
        target = os.path.realpath(path)
        subject = f"it links to {target}, which" if path.is_symlink() else "it"
        raise UserError(f"{path}: left as it is: {subject} is read-only")
    for path in changing:
        _write(path, files[path])
    return changing


def _is_read_only(path: Path) -> bool:
    """The mode counts even for root, and though a rename would get round it."""
    with _naming(path):
        return path.exists() and not (path.stat().st_mode & 0o222 and os.access(path, os.W_OK))


def _write(path: Path, text: str) -> None:
    """All at once, through a link, with the mode kept."""
    target = Path(os.path.realpath(path))
    unfinished = target.with_name(f".{target.name}.{os.getpid()}")
    with _naming(path):
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            unfinished.touch(0o600)
            unfinished.write_bytes(text.encode())
            with suppress(FileNotFoundError):
                unfinished.chmod(stat.S_IMODE(target.stat().st_mode))
            unfinished.replace(target)
        finally:
            unfinished.unlink(missing_ok=True)
