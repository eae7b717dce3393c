"""`worktree`: git worktrees, each in a workspace of its own."""

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.declarations import Flag, Group, Subcommand, Value
from herdrmux.cli.herdr.values import FOCUS, LABEL, PATH, WORKSPACE


def _list(call: VerbCall) -> None:
    result = call.send("worktree.list")
    rows = ([*map(each.get, _FIELDS)] for each in result["worktrees"])
    call.show_list(result, ("BRANCH", "WORKSPACE", "PATH"), rows)


def _open(call: VerbCall) -> None:
    call.one_of(path="--path", branch="--branch")
    call.show(call.send("worktree.open"))


def _remove(call: VerbCall) -> None:
    named = call.one_of(workspace_id="--workspace", branch="--branch", path="--path")
    if named != "workspace_id" and not call.api.is_remote:
        call.values.setdefault("cwd", ".")
    call.show(call.send("worktree.remove"))


_FIELDS = ("branch", "open_workspace_id", "path")
_TRUST = Flag("--trust-repository", None, "accept a repository that another user owns")
_REPOSITORY = (
    Flag("--workspace", WORKSPACE, "whose repository; default: the focused one's", "workspace_id"),
    Flag("--cwd", PATH, "or a directory in the repository"),
    _TRUST,
)
_CHECKOUT = (
    Flag("--branch", Value("BRANCH"), "the worktree's branch"),
    Flag("--path", PATH, "the worktree's directory"),
    LABEL,
    *FOCUS,
)
BASE = Flag("--base", Value("REF"), "where a new branch starts; default: HEAD")

GROUP = Group(
    "Manage git worktrees, each in its own workspace",
    [
        Subcommand("list", "List a repository's worktrees", _list, _REPOSITORY),
        Subcommand(
            "create",
            "Make a worktree and open it",
            "worktree.create",
            [*_REPOSITORY, BASE, *_CHECKOUT],
            "A branch that does not exist is made. If a remote has it, it tracks that.",
        ),
        Subcommand("open", "Open a worktree that exists", _open, [*_REPOSITORY, *_CHECKOUT]),
        Subcommand(
            "remove",
            "Delete a worktree and close its workspace",
            _remove,
            [
                Flag("--workspace", WORKSPACE, "its workspace", "workspace_id"),
                Flag("--branch", Value("BRANCH"), "or its branch"),
                Flag("--path", PATH, "or its directory"),
                Flag("--cwd", PATH, "a directory in the repository; default: this one"),
                Flag("--force", None, "even with uncommitted work, or an agent at work"),
                _TRUST,
            ],
            "The branch stays.",
        ),
    ],
)
