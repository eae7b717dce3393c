"""`agent start`, which may first make the agent a pane or a worktree."""

from contextlib import suppress

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.connection import ApiClient
from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Json, Misuse, Subcommand, Value
from herdrmux.cli.herdr.driving import SHELL_START_MS, await_ready, launch_agent
from herdrmux.cli.herdr.groups.agent_turns import FILE, read_prompt
from herdrmux.cli.herdr.groups.worktree import BASE
from herdrmux.cli.herdr.servers import own_pane
from herdrmux.cli.herdr.values import FOCUS, PANE, PATH, TEXT, TIMEOUT
from herdrmux.errors import CodedError

# A pane that we made holds nothing but a shell, however slowly that starts.
_NEW_SHELL_START_MS = 15_000


def _start(call: VerbCall) -> None:
    values = call.values
    _check(values)
    name, words = values["name"], values.get("words", [])
    what = {"kind": values["kind"], "args": words} if "kind" in values else {"argv": words}
    text = read_prompt(values["file"]) if "file" in values else values.get("prompt")
    if text is not None and not text.strip():
        raise CodedError("empty_agent_prompt", "the prompt is empty")
    made = None if "pane_id" in values else _make_pane(call)
    try:
        started = launch_agent(
            call.api,
            _NEW_SHELL_START_MS if made else SHELL_START_MS,
            name=name,
            pane_id=made["root_pane"]["pane_id"] if made else values["pane_id"],
            timeout_ms=values.get("timeout_ms"),
            **what,
        )
    except CodedError:
        if made:
            _unmake(call, made)
        raise
    if values.get("focus"):
        call.api.call("pane.focus", pane_id=started["agent"]["pane_id"])
    try:
        call.show(await_ready(call.api, started, values.get("timeout_ms"), text))
    except CodedError as error:
        if made and error.code == "agent_start_failed":
            _unmake(call, made)
        raise


def _check(values: Json) -> None:
    if "kind" not in values and "words" not in values:
        raise Misuse("give --kind, or the agent's command after --")
    if "pane_id" in values and {"worktree", "cwd"} & values.keys():
        raise Misuse("--worktree and --cwd are for a new pane, so they do not go with --pane")
    if "base" in values and "worktree" not in values:
        raise Misuse("--base needs --worktree")


def _make_pane(call: VerbCall) -> Json:
    """A tab, so that the agent has a whole screen and nobody's layout changes."""
    api, values = call.api, call.values
    directory, workspace = call.path(values.get("cwd", "~" if api.is_remote else ".")), None
    if branch := values.get("worktree"):
        known = api.call("worktree.list", cwd=directory)
        checkouts = [each for each in known["worktrees"] if each["is_linked_worktree"]]
        source = {"cwd": known["source"]["repo_root"], "branch": branch}
        if all(each.get("branch") != branch for each in checkouts):
            return api.call("worktree.create", base=values.get("base"), **source)
        opened = api.call("worktree.open", **source)
        if not opened["already_open"]:
            return opened
        directory, workspace = opened["worktree"]["path"], opened["workspace"]["workspace_id"]
    elif (workspace := _workspace_for(api, directory)) is None:
        return api.call("workspace.create", cwd=directory)
    return api.call("tab.create", workspace_id=workspace, cwd=directory, label=values["name"])


def _workspace_for(api: ApiClient, directory: str) -> str | None:
    """The caller's, the directory's own, the focused one; never that of another worktree."""
    callers = own = None
    with suppress(CodedError):
        if caller := own_pane(api):
            callers = api.call("pane.get", pane_id=caller)["pane"]["workspace_id"]
    with suppress(CodedError):
        own = api.call("worktree.list", cwd=directory)["source"].get("source_workspace_id")
    ranks = {
        each["workspace_id"]: (each["workspace_id"] == callers, is_own, each["focused"])
        for each in api.call("workspace.list")["workspaces"]
        if (is_own := each["workspace_id"] == own)
        or not each.get("worktree", {}).get("is_linked_worktree")
    }
    return max(ranks, key=ranks.__getitem__, default=None)


def _unmake(call: VerbCall, made: Json) -> None:
    with suppress(CodedError):
        if made["type"] == "worktree_created":
            call.api.call("worktree.remove", workspace_id=made["workspace"]["workspace_id"])
        else:
            call.api.call("pane.close", pane_id=made["root_pane"]["pane_id"])


def _kinds() -> dict[str, tuple[str, ...]]:
    """Each with its aliases."""
    from herdrmux.agents.manifests.library import ManifestSelection
    from herdrmux.system.files.manifest_files import manifest_files

    entries = ManifestSelection.of(manifest_files()).entries
    return {kind: entry.names.aliases for kind, entry in entries.items()}


def _read_kind(word: str) -> str:
    kinds = _kinds()
    if not any(word.strip().lower() in (kind, *aliases) for kind, aliases in kinds.items()):
        raise ValueError(f"one of {', '.join(kinds)}")
    return word


KIND = Value("KIND", _read_kind, lambda: list(_kinds()))
COMMAND = Subcommand(
    "start",
    "Start an agent and wait until it is ready",
    _start,
    [
        Argument("name", Value("NAME"), "lower-case letters, digits, - and _"),
        Argument(
            "words",
            Value("COMMAND"),
            "the agent's command, or a wrapper; with --kind, only its arguments",
            Count.AFTER_DASHES,
        ),
        Flag("--kind", KIND, "which agent"),
        Flag("--pane", PANE, "a pane at its shell's prompt; default: a new tab", "pane_id"),
        Flag("--cwd", PATH, "the new tab's directory, or the repository; default: this one"),
        Flag("--worktree", Value("BRANCH"), "work in this branch's worktree, made if need be"),
        BASE,
        Flag("--prompt", TEXT, "send this once it is ready", excludes=("--file",)),
        FILE,
        TIMEOUT._replace(help="give up after this; default: 30s"),
        *FOCUS,
    ],
    "If it opens with a dialog, the error is agent_not_ready: it keeps running under its name, "
    "and gets its prompt once the dialog has been answered.",
)
