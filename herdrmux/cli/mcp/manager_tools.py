"""The eight tools of `--manager`, which all answer in one shape."""

from typing import Literal

from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.mcp.actions import WAIT_MS, Actions, Direction, Kind, Source, Status
from herdrmux.errors import CodedError


def _answer(output: Json) -> Json:
    beside: Json = {key: output.pop(key) for key in ("note", "via") if key in output}
    beside |= {"timedOut": True} if output.pop("timed_out", False) else {}
    return {"ok": True, "exitCode": 0, "output": output, **beside}


class ManagerTools:
    def __init__(self, actions: Actions) -> None:
        self._actions = actions

    @staticmethod
    def failure(error: CodedError) -> Json:
        return {"ok": False, "exitCode": 1, "output": f"{error.code}: {error.message}"}

    def herdr_overview(self, limit: int = 50, workspace: str | None = None) -> Json:
        """Your own pane, and the workspaces, tabs, panes and agents around it. Call this first."""
        return _answer(self._actions.overview(limit, workspace))

    def herdr_read(
        self,
        target: str,
        scope: Literal["auto", "agent", "pane"] = "auto",
        source: Source = "recent",
        lines: int | None = None,
        mode: Literal["text", "ansi"] = "text",
        tail: int | None = None,
    ) -> Json:
        """The text of an agent, or else of a pane. tail keeps only that many last lines."""
        actions, via = self._actions, "pane" if scope == "pane" else "agent"
        try:
            if via == "agent":
                read = actions.read(
                    "agent.read", source, lines, target=actions.agent(target), format=mode
                )
        except CodedError as error:
            if error.code != "agent_not_found" or scope == "agent":
                raise
            via = "pane"
        if via == "pane":
            read = actions.read("pane.read", source, lines, pane_id=target, format=mode)
        rows = read["text"].splitlines(keepends=True)
        return _answer(read | {"via": via}) | {"output": "".join(rows[-tail:] if tail else rows)}

    def herdr_wait(
        self, target: str, until: list[Status] | Status | None = None, timeoutMs: int = WAIT_MS
    ) -> Json:
        """Wait for an agent to finish or to ask something, or for the statuses in until."""
        wanted: list[Status] = [until] if isinstance(until, str) else until or []
        wanted += ["done"] if "idle" in wanted else []
        return _answer(self._actions.wait_for_agent(target, wanted or None, timeoutMs))

    def herdr_prompt(
        self, target: str, prompt: str, wait: bool = False, force: bool = False
    ) -> Json:
        """Give an agent a prompt. One that is working is refused unless force is set."""
        actions = self._actions
        agent = actions.api.call("agent.get", target=actions.agent(target))["agent"]
        if agent["agent_status"] == "working" and not force:
            raise CodedError("agent_working", "nothing was sent; wait for it, or set force")
        return _answer(actions.prompt(agent["pane_id"], prompt, wait, WAIT_MS))

    def herdr_run(self, pane: str, command: str) -> Json:
        """Type a command and Enter in a pane, without waiting for it."""
        return _answer(self._actions.run(pane, command))

    def herdr_create(
        self,
        kind: Kind,
        workspace: str | None = None,
        label: str | None = None,
        cwd: str | None = None,
        direction: Direction | None = None,
        focus: bool = False,
    ) -> Json:
        """Make a workspace, a tab, or a pane beside yours or in workspace, with a shell."""
        place, call = workspace, self._actions.api.call
        if kind == "pane" and workspace is not None:
            tab = call("workspace.get", workspace_id=workspace)["workspace"]["active_tab_id"]
            place = call("layout.export", tab_id=tab)["layout"]["focused_pane_id"]
        return _answer(self._actions.create(kind, place, label, cwd, direction, focus))

    def herdr_agent_start(
        self, name: str, kind: str, pane: str | None = None, timeoutMs: int | None = None
    ) -> Json:
        """Start an agent (claude, codex, ...) at a pane's shell, or in a new tab."""
        return _answer(self._actions.start(name, kind, pane, None, timeoutMs))

    def herdr_close(self, pane: str, dryRun: bool = True) -> Json:
        """Close a pane, ending its programs. Unless dryRun is false, only say what is there."""
        found = self._actions.closable(pane)
        if dryRun:
            return _answer(found | {"note": "A dry run: nothing was closed. Set dryRun to false."})
        self._actions.api.call("pane.close", pane_id=found["pane_id"])
        return _answer(found)
