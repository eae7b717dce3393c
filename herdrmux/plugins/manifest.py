"""Reading and checking a `herdr-plugin.toml`."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, TypedDict, cast

from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.api.feed import EVENTS
from herdrmux.api.protocol.shapes import Json, UInt16, UInt64
from herdrmux.api.records import VERSION
from herdrmux.checking import check
from herdrmux.errors import CodedError, UserError
from herdrmux.late import LateModule
from herdrmux.system.paths import read_text

if TYPE_CHECKING:
    import tomllib
else:
    tomllib = LateModule("tomllib")

FILE_NAME = "herdr-plugin.toml"
MAX_MANIFEST_BYTES = 1 << 20
EVENT_NAMES = {name.replace("_", ".", 1): name for name in EVENTS}

Platform = Literal["linux", "macos", "windows"]
Placement = Literal["overlay", "popup", "split", "tab", "zoomed"]
PopupSize = UInt16 | str
PLATFORM: Platform = "macos" if sys.platform == "darwin" else "linux"


class PluginCommand(TypedDict):
    command: list[str]
    platforms: list[Platform] | None


class PluginAction(PluginCommand):
    id: str
    title: str
    description: str | None
    contexts: list[Literal["global", "workspace", "tab", "pane", "selection"]] | None


class PluginEventHook(PluginCommand):
    on: str


class PluginPane(PluginCommand):
    id: str
    title: str
    description: str | None
    placement: Placement | None
    width: PopupSize | None
    height: PopupSize | None


class PluginLinkHandler(TypedDict):
    id: str
    title: str
    pattern: str
    action: str
    platforms: list[Platform] | None


class PluginSource(TypedDict):
    kind: Literal["local", "github"] | None
    url: str | None
    owner: str | None
    repo: str | None
    subdir: str | None
    requested_ref: str | None
    resolved_commit: str | None
    managed_path: str | None
    installed_unix_ms: UInt64 | None


class Plugin(TypedDict):
    plugin_id: str
    name: str
    version: str
    min_herdr_version: str
    description: str | None
    platforms: list[Platform] | None
    build: list[PluginCommand]
    startup: list[PluginCommand]
    actions: list[PluginAction]
    events: list[PluginEventHook]
    panes: list[PluginPane]
    link_handlers: list[PluginLinkHandler]
    manifest_path: str
    plugin_root: str
    enabled: bool
    source: PluginSource | None
    warnings: list[str]


_TABLES = ("build", "startup", "actions", "events", "panes", "link_handlers")


def runs_here(plugin: Plugin, item: PluginCommand | PluginLinkHandler) -> bool:
    return PLATFORM in (item["platforms"] or plugin["platforms"] or [PLATFORM])


def blank_plugin(plugin_id: str, path: Path) -> Plugin:
    fields = {"plugin_id": plugin_id, "name": plugin_id, "version": "", "min_herdr_version": ""}
    return _plugin(fields, path)


def read_manifest(path: Path) -> Plugin:
    """Raises CodedError, naming the file and the cause."""
    try:
        with path.open("rb") as file:
            document = tomllib.loads(read_text(file.read(MAX_MANIFEST_BYTES)))
        for code, problem in _problems(document):
            raise CodedError(code, problem)
        plugin = _plugin(document | {"plugin_id": document["id"].strip()}, path)
        _check_items(plugin)
    except (FileNotFoundError, NotADirectoryError):
        raise CodedError("plugin_manifest_not_found", f"{path}: no such file") from None
    except OSError as error:
        raise CodedError("plugin_manifest_read_failed", f"{path}: {error.strerror}") from None
    except (CodedError, ValueError, RecursionError) as error:
        code = getattr(error, "code", "invalid_request")
        code = "plugin_manifest_parse_failed" if code == "invalid_request" else code
        raise CodedError(code, f"{path}: {error}") from None
    unknown = (hook["on"] for hook in plugin["events"] if hook["on"] not in EVENT_NAMES)
    plugin["warnings"] = [f"there is no event {name}" for name in unknown]
    plugin["warnings"] += ["it names no platforms"] * (not plugin["platforms"])
    return plugin


def _plugin(fields: Json, path: Path) -> Plugin:
    place = {"manifest_path": str(path), "plugin_root": str(path.parent)}
    state: Json = {"enabled": True, "source": None, "warnings": []}
    tables: Json = {name: [] for name in _TABLES}
    return cast(Plugin, check(tables | fields | place | state, Plugin, "manifest"))


def _version(text: str) -> tuple[int, ...]:
    return tuple(map(int, re.findall("[0-9]{1,9}", text)[:3]))


def _problems(document: Json) -> Iterator[tuple[str, str]]:
    for key, pattern in (
        ("id", r"(?!\.+$)[A-Za-z0-9.:_-]{1,120}"),
        ("name", ".+"),
        ("version", ".+"),
        ("min_herdr_version", r"v?[0-9]+\.[0-9]+\.[0-9]+.*"),
    ):
        if not isinstance(value := document.get(key), str) or not re.fullmatch(
            pattern, value.strip()
        ):
            yield f"invalid_plugin_{key}", f"{key} is missing or malformed"
    if _version(document["min_herdr_version"]) > _version(VERSION):
        yield "plugin_requires_newer_herdr", f"it needs a later herdr than {VERSION}"
    listed = document.get("platforms", [PLATFORM])
    if not isinstance(listed, list) or not all(p in ("linux", "macos", "windows") for p in listed):
        yield "invalid_plugin_platform", "the platforms are linux, macos and windows"


def _check_items(plugin: Plugin) -> None:
    tables = cast(dict[str, list[dict[str, Any]]], plugin)
    for table in _TABLES:
        kind, seen = table.removesuffix("s"), set()
        for item in tables[table]:
            if "command" in item and (
                not any(item["command"][:1]) or "\0" in "".join(item["command"])
            ):
                raise CodedError("invalid_plugin_command", f"a command in {table} is empty")
            if "id" not in item:
                continue
            if not re.fullmatch("[A-Za-z0-9:_-]{1,120}", name := item["id"]):
                raise CodedError(f"invalid_plugin_{kind}_id", f"{name!r} is no valid id")
            if name in seen:
                raise CodedError(f"duplicate_plugin_{kind}_id", f"{table} has {name} twice")
            if not item["title"].strip():
                raise CodedError(f"invalid_plugin_{kind}_title", f"{name} has no title")
            seen.add(name)
    for pane in plugin["panes"]:
        for size in (pane["width"], pane["height"]):
            popup_cells(size, 100, "invalid_plugin_pane_size")
    for handler in plugin["link_handlers"]:
        _check_handler(plugin, handler)


def _check_handler(plugin: Plugin, handler: PluginLinkHandler) -> None:
    try:
        rust_regex(handler["pattern"])
    except UserError as error:
        raise CodedError(
            "invalid_plugin_link_handler_pattern", f"{handler['id']}: {error}"
        ) from None
    if handler["action"] not in (action["id"] for action in plugin["actions"]):
        raise CodedError("invalid_plugin_link_handler_action", f"no action {handler['action']}")


def popup_cells(size: int | str | None, whole: int, code: str = "invalid_params") -> int:
    if isinstance(size, str) and not re.fullmatch("(100|[1-9][0-9]?)%", size):
        raise CodedError(code, f"a popup's size is cells, or a share such as 80%, not {size!r}")
    cells = whole * int(size[:-1]) // 100 if isinstance(size, str) else size or whole // 2
    return max(min(cells, whole), 3)
