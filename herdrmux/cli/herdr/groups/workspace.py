"""`workspace`: tmux's sessions."""

from herdrmux.cli.herdr.call import VerbCall, quietly
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Group, Subcommand
from herdrmux.cli.herdr.values import CWD, ENV, FOCUS, LABEL, SOURCE, TEXT, TOKENS, WORKSPACE


def _list(call: VerbCall) -> None:
    result = call.send("workspace.list")
    fields = ("label", "agent_status", "tab_count", "pane_count")
    rows = (
        [each["workspace_id"] + "*" * each["focused"], *map(each.get, fields)]
        for each in result["workspaces"]
    )
    call.show_list(result, ("WORKSPACE", "LABEL", "STATUS", "TABS", "PANES"), rows)


def _rename(call: VerbCall) -> None:
    call.show(call.send("workspace.rename", label=" ".join(call.values["label"])))


_WHICH = Argument("workspace_id", WORKSPACE, "a workspace's id, such as w1 or $0")
_NEW_LABEL = Argument("label", TEXT, "its new label", Count.WORDS)
_GROUPED = Flag("--group", None, "close its worktrees' workspaces too", "close_group")

GROUP = Group(
    "Manage workspaces, which tmux calls sessions",
    [
        Subcommand("list", "List the workspaces", _list),
        Subcommand(
            "create",
            "Make a workspace with one shell",
            "workspace.create",
            [CWD, LABEL, ENV, *FOCUS],
            "The reply holds .workspace, .tab and .root_pane.",
        ),
        Subcommand("get", "Show a workspace", "workspace.get", [_WHICH]),
        Subcommand("focus", "Switch to a workspace", "workspace.focus", [_WHICH]),
        Subcommand("rename", "Change a workspace's label", _rename, [_WHICH, _NEW_LABEL]),
        Subcommand(
            "close", "Close a workspace, ending its programs", "workspace.close", [_WHICH, _GROUPED]
        ),
        Subcommand(
            "report-metadata",
            "Set tokens to show beside a workspace",
            quietly("workspace.report_metadata"),
            [_WHICH, SOURCE, *TOKENS],
        ),
    ],
)
