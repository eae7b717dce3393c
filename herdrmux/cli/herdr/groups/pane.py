"""`pane`: looking at panes and arranging them."""

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Group, Misuse, Subcommand
from herdrmux.cli.herdr.groups import pane_reports, pane_text
from herdrmux.cli.herdr.servers import own_pane
from herdrmux.cli.herdr.values import (
    CWD,
    ENV,
    FOCUS,
    PANE,
    RATIO,
    SIDE,
    SPLIT,
    TAB,
    TEXT,
    THE_PANE,
    WHICH_PANE,
    WORKSPACE,
    choice,
)

# For each place that a pane can move to, the values that go with it.
_DESTINATIONS = {
    "tab_id": ("tab", ("tab_id", "split", "target_pane_id", "ratio")),
    "new_tab": ("new_tab", ("workspace_id", "label")),
    "new_workspace": ("new_workspace", ("label", "tab_label")),
}


def _list(call: VerbCall) -> None:
    result = call.send("pane.list")
    fields = ("tab_id", "label", "agent", "agent_status", "cwd")
    rows = (
        [each["pane_id"] + "*" * each["focused"], *map(each.get, fields)]
        for each in result["panes"]
    )
    call.show_list(result, ("PANE", "TAB", "LABEL", "AGENT", "STATUS", "DIRECTORY"), rows)


def _current(call: VerbCall) -> None:
    pane = call.values.get("pane_id") or own_pane(call.api)
    call.show(call.api.call("pane.current", caller_pane_id=pane))


def _rename(call: VerbCall) -> None:
    given = call.one_of(label="a label", clear="--clear")
    label = " ".join(call.values["label"]) if given == "label" else None
    call.show(call.api.call("pane.rename", pane_id=call.values["pane_id"], label=label))


def _split(call: VerbCall) -> None:
    params = call.params()
    target = params.pop("pane_id", None) or own_pane(call.api)
    call.show(call.api.call("pane.split", target_pane_id=target, **params))


def _swap(call: VerbCall) -> None:
    named = len({"source_pane_id", "target_pane_id"} & call.values.keys())
    if named != (0 if "direction" in call.values else 2):
        raise Misuse("give either --direction, or both --source-pane and --target-pane")
    call.show(call.send("pane.swap"))


def _move(call: VerbCall) -> None:
    given = call.one_of(tab_id="--tab", new_tab="--new-tab", new_workspace="--new-workspace")
    (kind, keys), values = _DESTINATIONS[given], call.values
    for flag in _MOVING:
        if flag.key in values and flag.key not in (given, *keys):
            raise Misuse(f"{flag.name} does not go with --{kind.replace('_', '-')}")
    if kind == "tab" and "split" not in values:
        raise Misuse("--tab needs --split")
    place = {"type": kind} | {key: values[key] for key in keys if key in values}
    pane, focus = values["pane_id"], values.get("focus")
    call.show(call.api.call("pane.move", pane_id=pane, destination=place, focus=focus))


def _input(call: VerbCall) -> None:
    pane = call.params().get("pane_id") or call.api.call("pane.current")["pane"]["pane_id"]
    call.show(call.send("pane.input.set", pane_id=pane))


_SOME_PANE = (THE_PANE._replace(amount=Count.OPTIONAL), *WHICH_PANE)
_TOWARDS = Flag("--direction", SIDE, "which way", required=True)
_SHARE = Flag("--ratio", RATIO, "the share that the pane already there keeps; default: 0.5")
_RIGHT_CLICK = Flag("--right-click", choice("WHO", "herdr", "pane"), "who gets right clicks")
_MOVING = (
    Flag("--tab", TAB, "into this tab", "tab_id"),
    Flag("--split", SPLIT, "with --tab: on which side"),
    Flag("--target-pane", PANE, "with --tab: beside which pane", "target_pane_id"),
    _SHARE,
    Flag("--new-tab", None, "into a new tab"),
    Flag("--workspace", WORKSPACE, "with --new-tab: in which workspace", "workspace_id"),
    Flag("--new-workspace", None, "into a new workspace"),
    Flag("--label", TEXT, "the new tab's or workspace's label"),
    Flag("--tab-label", TEXT, "with --new-workspace: its tab's label"),
)
_ONLY = Flag("--workspace", WORKSPACE, "only this workspace's", "workspace_id")

GROUP = Group(
    "Arrange panes, type into them and read them",
    [
        Subcommand("list", "List the panes", _list, [_ONLY]),
        Subcommand("get", "Show a pane", "pane.get", [THE_PANE]),
        Subcommand("current", "Show this pane, or else the focused one", _current, WHICH_PANE),
        *pane_text.COMMANDS,
        Subcommand(
            "split",
            "Make a shell beside a pane",
            _split,
            [
                *_SOME_PANE,
                Flag("--direction", SPLIT, "where the new pane goes", required=True),
                Flag("--horizontal", None, "the same as --direction right", "direction", "right"),
                Flag("--vertical", None, "the same as --direction down", "direction", "down"),
                *(_SHARE, CWD, ENV, _RIGHT_CLICK, *FOCUS),
            ],
            "By default that is the pane that this runs in. The reply holds the new one as .pane.",
        ),
        Subcommand("close", "Close a pane, ending its programs", "pane.close", [THE_PANE]),
        Subcommand(
            "rename",
            "Label a pane",
            _rename,
            [
                THE_PANE,
                Argument("label", TEXT, "its new label", Count.ANY_WORDS),
                Flag("--clear", None, "remove the label"),
            ],
        ),
        Subcommand("focus", "Focus a neighbour", "pane.focus_direction", [_TOWARDS, *WHICH_PANE]),
        Subcommand(
            "resize",
            "Move a pane's border",
            "pane.resize",
            [_TOWARDS, Flag("--amount", RATIO, "how far; default: 0.05"), *WHICH_PANE],
        ),
        Subcommand(
            "zoom",
            "Let a pane fill its tab, or stop",
            "pane.zoom",
            [
                *_SOME_PANE,
                Flag("--toggle", None, "the default", "mode", "toggle"),
                Flag("--on", None, "zoom", "mode", "on"),
                Flag("--off", None, "unzoom", "mode", "off"),
            ],
        ),
        Subcommand(
            "swap",
            "Exchange two panes of one tab",
            _swap,
            [
                Flag("--direction", SIDE, "with this neighbour"),
                *WHICH_PANE,
                Flag("--source-pane", PANE, "or this pane", "source_pane_id"),
                Flag("--target-pane", PANE, "with that one", "target_pane_id"),
            ],
        ),
        Subcommand(
            "move",
            "Move a pane to another tab or workspace",
            _move,
            [THE_PANE, *_MOVING, *FOCUS],
            "In another workspace it has a new id: .move_result.pane.pane_id.",
        ),
        Subcommand("layout", "Show the layout of a pane's tab", "pane.layout", WHICH_PANE),
        Subcommand("process-info", "Show a pane's processes", "pane.process_info", WHICH_PANE),
        Subcommand("neighbor", "Find a neighbour", "pane.neighbor", [_TOWARDS, *WHICH_PANE]),
        Subcommand("edges", "Say which edges of its tab a pane touches", "pane.edges", WHICH_PANE),
        Subcommand(
            "input",
            "Choose who gets right clicks",
            _input,
            [*_SOME_PANE, _RIGHT_CLICK._replace(required=True)],
        ),
        *pane_reports.COMMANDS,
    ],
)
