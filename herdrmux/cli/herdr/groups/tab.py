"""`tab`: tmux's windows."""

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Group, Subcommand
from herdrmux.cli.herdr.values import CWD, ENV, FOCUS, LABEL, TAB, TEXT, WORKSPACE


def _list(call: VerbCall) -> None:
    result = call.send("tab.list")
    rows = (
        [each["tab_id"] + "*" * each["focused"], *map(each.get, _FIELDS)] for each in result["tabs"]
    )
    call.show_list(result, ("TAB", "LABEL", "STATUS", "PANES"), rows)


def _rename(call: VerbCall) -> None:
    call.show(call.send("tab.rename", label=" ".join(call.values["label"])))


_FIELDS = ("label", "agent_status", "pane_count")
_WHICH = Argument("tab_id", TAB, "a tab's id, such as w1:t2 or @3")
_NEW_LABEL = Argument("label", TEXT, "its new label", Count.WORDS)
_ONLY = Flag("--workspace", WORKSPACE, "only this workspace's", "workspace_id")
_WHERE = Flag("--workspace", WORKSPACE, "where; default: the focused workspace", "workspace_id")

GROUP = Group(
    "Manage tabs, which tmux calls windows",
    [
        Subcommand("list", "List the tabs", _list, [_ONLY]),
        Subcommand(
            "create",
            "Make a tab with one shell",
            "tab.create",
            [_WHERE, CWD, LABEL, ENV, *FOCUS],
            "The reply holds .tab and .root_pane.",
        ),
        Subcommand("get", "Show a tab", "tab.get", [_WHICH]),
        Subcommand("focus", "Switch to a tab", "tab.focus", [_WHICH]),
        Subcommand("rename", "Change a tab's label", _rename, [_WHICH, _NEW_LABEL]),
        Subcommand("close", "Close a tab, ending its programs", "tab.close", [_WHICH]),
    ],
)
