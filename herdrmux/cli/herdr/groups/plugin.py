"""`plugin`: installing plugins, and running what they offer."""

import os
from collections.abc import Callable
from contextlib import suppress

from herdrmux.cli.herdr.call import VerbCall, print_table
from herdrmux.cli.herdr.declarations import Argument, Flag, Group, Json, Subcommand, Value
from herdrmux.cli.herdr.values import (
    CWD,
    ENV,
    FOCUS,
    NUMBER,
    PANE,
    PATH,
    SPLIT,
    THE_PANE,
    WORKSPACE,
    choice,
)
from herdrmux.cli.questions import says_yes
from herdrmux.errors import CodedError, UserError


def _with_no_server(method: str, params: Json) -> Json:
    from herdrmux.api.protocol.shapes import without_nulls
    from herdrmux.plugins import registry

    verb, name = method.removeprefix("plugin."), params.get("plugin_id")
    result: Json
    if verb == "list":
        found = registry.plugins().items()
        result = {
            "type": "plugin_list",
            "plugins": [p for each, p in found if name in (None, each)],
        }
    elif verb == "link":
        result = {"type": "plugin_linked", "plugin": registry.link(**params)}
    elif verb == "unlink":
        result = {"type": "plugin_unlinked", **params, "removed": registry.unlink(**params)}
    else:
        result = {
            "type": f"plugin_{verb}d",
            "plugin": registry.set_enabled(enabled=verb == "enable", **params),
        }
    return dict(without_nulls(result))


def _send(call: VerbCall, method: str) -> Json:
    try:
        return call.send(method)
    except CodedError as error:
        if error.code != "server_not_running" or call.api.is_remote:
            raise
    return _with_no_server(method, call.params())


def _change(method: str) -> Callable[[VerbCall], None]:
    return lambda call: call.show(_send(call, method))


def _list(call: VerbCall) -> None:
    result = _send(call, "plugin.list")
    if call.wants_json:
        call.show(result)
        return
    rows = (
        [
            p["plugin_id"],
            p["version"],
            "enabled" if p["enabled"] else "disabled",
            p["plugin_root"],
            "; ".join(p["warnings"]),
        ]
        for p in result["plugins"]
    )
    print_table(("PLUGIN", "VERSION", "STATE", "DIRECTORY", "WARNINGS"), rows)


def _logs(call: VerbCall) -> None:
    result = call.send("plugin.log.list")
    rows = (
        [
            each["plugin_id"],
            each.get("action_id") or each.get("event"),
            each["status"],
            each.get("error"),
            each.get("stderr", "").strip().rpartition("\n")[2][:80],
        ]
        for each in result["logs"]
    )
    call.show_list(result, ("PLUGIN", "FOR", "STATUS", "ERROR", "LAST WORDS"), rows)


def _install(call: VerbCall) -> None:
    from herdrmux.plugins.installing import install

    def agrees(preview: str) -> bool:
        print(preview, flush=True)
        if "yes" not in call.values and not os.isatty(0):
            raise UserError("nothing was installed; to agree without a terminal, add --yes")
        return "yes" in call.values or says_yes("Install it?")

    plugin = install(call.values["source"], call.values.get("ref"), agrees)
    print(f"installed {plugin['plugin_id']} {plugin['version']}")
    _tell_server(call)


def _uninstall(call: VerbCall) -> None:
    from herdrmux.plugins.installing import uninstall

    print(f"uninstalled {uninstall(call.values['source'])}")
    _tell_server(call)


def _tell_server(call: VerbCall) -> None:
    with suppress(CodedError):
        call.api.call("plugin.list")


def _config_folder(call: VerbCall) -> None:
    from herdrmux.plugins.registry import own_folders

    print(own_folders(call.values["plugin_id"])[0])


_ID = Value("PLUGIN")
_WHICH = [Argument("plugin_id", _ID, "a plugin's id")]
_ONLY = Flag("--plugin", _ID, "only this plugin's", "plugin_id")
_SIZE = Value("SIZE", lambda word: int(word) if word.isdecimal() else word)

GROUP = Group(
    "Install plugins and run their actions",
    [
        Subcommand("list", "List the plugins", _list, [_ONLY]),
        Subcommand(
            "install",
            "Fetch a plugin, show what it runs, and build it",
            _install,
            [
                Argument(
                    "source", Value("SOURCE"), "OWNER/REPO[/DIR] on GitHub, or a git URL[#DIR]"
                ),
                Flag("--ref", Value("REF"), "a branch, tag or commit"),
                Flag("--yes", None, "do not ask", aliases=("-y",)),
            ],
            "A plugin runs with your rights. Installing it again updates it.",
            is_local=True,
        ),
        Subcommand(
            "uninstall",
            "Remove a plugin and its checkout",
            _uninstall,
            [Argument("source", _ID, "its id, or its source")],
            is_local=True,
        ),
        Subcommand(
            "link",
            "Use a plugin where it lies",
            _change("plugin.link"),
            [
                Argument("path", PATH, "its folder or manifest"),
                Flag("--disabled", None, "but not yet", "enabled", False),
            ],
        ),
        Subcommand(
            "unlink", "Forget a plugin, keeping its files", _change("plugin.unlink"), _WHICH
        ),
        Subcommand("enable", "Let a plugin run", _change("plugin.enable"), _WHICH),
        Subcommand("disable", "Stop a plugin", _change("plugin.disable"), _WHICH),
        Subcommand(
            "config-dir", "Print a plugin's config folder", _config_folder, _WHICH, is_local=True
        ),
        Subcommand("action list", "List the actions", "plugin.action.list", [_ONLY]),
        Subcommand(
            "action invoke",
            "Start an action",
            "plugin.action.invoke",
            [Argument("action_id", Value("ACTION"), "PLUGIN.ACTION, or only ACTION"), _ONLY],
        ),
        Subcommand(
            "log list",
            "Show what plugins ran, and why it failed",
            _logs,
            [_ONLY, Flag("--limit", NUMBER, "default: 50")],
        ),
        Subcommand(
            "pane open",
            "Open one of a plugin's panes",
            "plugin.pane.open",
            [
                _ONLY._replace(help="which plugin", required=True),
                Flag("--entrypoint", Value("ID"), "which of its panes", required=True),
                Flag(
                    "--placement",
                    choice("PLACE", "overlay", "popup", "split", "tab", "zoomed"),
                    "default: its own",
                ),
                Flag("--width", _SIZE, "a popup's, in cells or as 80%"),
                Flag("--height", _SIZE, "likewise"),
                Flag("--workspace", WORKSPACE, "in which workspace", "workspace_id"),
                Flag("--target-pane", PANE, "beside which pane", "target_pane_id"),
                Flag("--direction", SPLIT, "on which side"),
                *(CWD, ENV, *FOCUS),
            ],
        ),
        Subcommand("pane focus", "Switch to a plugin's pane", "plugin.pane.focus", [THE_PANE]),
        Subcommand("pane close", "Close a plugin's pane", "plugin.pane.close", [THE_PANE]),
    ],
)
