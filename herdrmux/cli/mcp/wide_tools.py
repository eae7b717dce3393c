"""The default tools."""

from typing import Literal, TypeVar

from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.mcp.actions import WAIT_MS, Actions, Direction, Kind, Source, Status
from herdrmux.cli.mcp.task_actions import TaskAction, act_on_task
from herdrmux.errors import CodedError

T = TypeVar("T")

# The actions that take each argument which is meant to be typed.
_TAKEN_BY = {
    "prompt": ("start", "prompt"),
    "args": ("start",),
    "command": ("run",),
    "text": ("answer", "send_text"),
    "keys": ("send_keys",),
}


def _given(value: T | None, name: str) -> T:
    if value is None:
        raise CodedError("invalid_params", f"this action needs {name}")
    return value


def _refuse_unused(action: str, **given: object) -> None:
    """Its sender would take it to have been typed."""
    for name, value in given.items():
        if value and action not in _TAKEN_BY[name]:
            raise CodedError("invalid_params", f"{action} takes no {name}, so nothing was done")


class WideTools:
    def __init__(self, actions: Actions) -> None:
        self._actions, self._call = actions, actions.api.call

    @staticmethod
    def failure(error: CodedError) -> Json:
        return {"error": {"code": error.code, "message": error.message}}

    def herdr_overview(self, limit: int = 50, workspace: str | None = None) -> Json:
        """Your own pane, and the workspaces, tabs, panes and agents around it. Call this first."""
        return self._actions.overview(limit, workspace)

    def herdr_layout(
        self,
        action: Literal["list", "create", "focus", "split"],
        kind: Kind = "pane",
        target: str | None = None,
        label: str | None = None,
        cwd: str | None = None,
        direction: Direction | None = None,
        focus: bool = False,
    ) -> Json:
        """List, create or focus workspaces, tabs or panes (kind), or split a pane.

        target is what to focus; the workspace to list, or to create a tab in; or the pane to
        split, by default yours. New things start with a shell, in your directory.
        """
        if action == "list":
            return self._call(f"{kind}.list", workspace_id=target)
        if action == "focus":
            return self._call(f"{kind}.focus", **{f"{kind}_id": _given(target, "target")})
        kind = "pane" if action == "split" else kind
        return self._actions.create(kind, target, label, cwd, direction, focus)

    def herdr_pane(
        self,
        action: Literal["get", "run", "read", "wait_output", "send_text", "send_keys", "close"],
        pane: str,
        command: str | None = None,
        text: str | None = None,
        keys: list[str] | None = None,
        match: str | None = None,
        regex: bool | None = None,
        source: Source = "recent",
        lines: int | None = None,
        timeoutMs: int = WAIT_MS,
    ) -> Json:
        """Act on one pane. For a coding agent, use herdr_agent.

        run types command and Enter. wait_output waits for a line with match, which is a regex if
        it looks like one, unless regex says. keys are such as enter, esc, ctrl+c.
        """
        actions = self._actions
        _refuse_unused(action, command=command, text=text, keys=keys)
        if action == "run":
            return actions.run(pane, _given(command, "command"))
        if action == "read":
            return actions.read("pane.read", source, lines, pane_id=pane)
        if action == "wait_output":
            return actions.wait_for_output(pane, _given(match, "match"), regex, timeoutMs)
        if action == "close":
            pane = actions.closable(pane)["pane_id"]
        return self._call(f"pane.{action}", pane_id=pane, text=text, keys=keys)

    def herdr_agent(
        self,
        action: Literal[
            "list",
            "get",
            "start",
            "prompt",
            "wait",
            "read",
            "question",
            "answer",
            "interrupt",
            "stop",
            "restart",
            "sleep",
            "fork",
            "send_keys",
            "focus",
            "rename",
        ],
        target: str | None = None,
        name: str | None = None,
        kind: str | None = None,
        pane: str | None = None,
        args: list[str] | None = None,
        prompt: str | None = None,
        wait: bool = True,
        until: list[Status] | None = None,
        keys: list[str] | None = None,
        decision: Literal["approve", "deny"] | None = None,
        option: int | None = None,
        text: str | None = None,
        source: Source = "recent",
        lines: int | None = None,
        timeoutMs: int = WAIT_MS,
    ) -> Json:
        """Act on a coding agent; target is its name or pane.

        start needs name and kind (claude, codex, ...), and makes a tab unless given a pane; with a
        prompt it sends that, and you then wait. prompt waits for the turn to end: outcome ok has
        succeeded, and blocked has a question. answer takes decision, option or text. Then read its
        reply. After a timeout, wait again; do not resend. sleep frees an idle agent's memory until
        its next prompt. fork copies its conversation to a new agent, called name.
        """
        actions = self._actions
        _refuse_unused(action, prompt=prompt, text=text, keys=keys, args=args)
        if action == "list":
            return self._call("agent.list")
        if action == "start":
            name, kind = _given(name, "name"), _given(kind, "kind")
            return actions.start(name, kind, pane, args, timeoutMs, prompt or None)
        target = actions.agent(_given(target, "target"))
        if action == "prompt":
            return actions.prompt(target, _given(prompt, "prompt"), wait, timeoutMs, until=until)
        if action == "wait":
            return actions.wait_for_agent(target, until, timeoutMs)
        if action == "read":
            return actions.read("agent.read", source, lines, target=target)
        if action == "answer":
            given = {"decision": decision, "option": option, "text": text}
            return self._call("agent.answer", target=target, **given)
        return self._call(f"agent.{action}", target=target, keys=keys, name=name)

    def herdr_task(
        self,
        action: TaskAction,
        name: str | None = None,
        cwd: str | None = None,
        agents: list[str] | None = None,
        prompt: str | None = None,
        base: str | None = None,
        lastTurn: bool = False,
        comments: list[Json] | None = None,
        strategy: Literal["merge", "squash", "rebase"] = "merge",
        commit: bool = False,
        keep: bool = False,
        send: bool = False,
    ) -> Json:
        """Act on a task: a branch with its own worktree and agent, in your repository or in cwd's.

        new takes name, agents (claude, codex, ...) and prompt; then wait for its pane_id with
        herdr_agent. list foresees conflicts. review gives its agent comments, each {path, line,
        last_line, text}. With send, check and sync give a failure or a conflict to its agent.
        merge checks, merges and removes it; commit takes uncommitted work along. Merge only if
        the user asked for that. drop can be undone by restore.
        """
        params = {"name": name, "cwd": cwd or self._actions.pane(None).get("foreground_cwd")}
        starting = {"agents": agents, "prompt": prompt, "base": base}
        finishing = {"strategy": strategy, "commit": commit, "keep": keep, "send": send}
        given = {**params, **starting, **finishing, "last_turn": lastTurn}
        return act_on_task(self._actions.api, action, comments or [], given)
