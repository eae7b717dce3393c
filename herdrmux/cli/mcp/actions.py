"""What both sets of tools do, with the care that a model needs."""

import os
import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from typing import Literal

from herdrmux.cli.herdr import driving
from herdrmux.cli.herdr.connection import ApiClient
from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.herdr.servers import checked_pane
from herdrmux.errors import CodedError

Source = Literal["visible", "recent", "recent_unwrapped", "detection"]
Status = Literal["idle", "working", "blocked", "done", "unknown"]
Direction = Literal["right", "down"]
Kind = Literal["workspace", "tab", "pane"]

# The one that a call comes from, if the agent says. One server may be called from several.
CONVERSATION = ContextVar("conversation", default="")
WAIT_MS = 120_000
_TAIL_LINES = 20
_TAKEN = " The prompt was taken; do not resend it."
_WIDE_COLUMNS = 80
_REGEX_CHARACTER = re.compile(r"[\\^$.*+?()\[\]{}|]")
_PANE_FIELDS = ("pane_id", "tab_id", "label", "cwd", "agent", "agent_status", "name", "outcome")


def _brief(record: Json, fields: Sequence[str] = _PANE_FIELDS) -> Json:
    return {field: record[field] for field in fields if field in record}


class Actions:
    def __init__(self, api: ApiClient, inherited_pane: str) -> None:
        self.api, self._inherited_pane = api, inherited_pane
        self._typed: dict[str, str] = {}  # the last command, by pane

    def pane(self, target: str | None) -> Json:
        """With no target, the caller's."""
        target = target or checked_pane(self.api, self._inherited_pane, CONVERSATION.get() or None)
        return dict(self.api.call("pane.get", pane_id=target)["pane"])

    def _own_pane(self) -> Json:
        """Empty if it cannot be told."""
        try:
            return self.pane(None)
        except CodedError as error:
            if error.code != "caller_unknown":
                raise
        return {}

    def agent(self, target: str) -> str:
        return driving.resolve_agent(self.api, target)

    def overview(self, limit: int, workspace: str | None) -> Json:
        snapshot = self.api.call("session.snapshot")["snapshot"]
        if workspace is not None:
            workspace = self.api.call("workspace.get", workspace_id=workspace)["workspace"][
                "workspace_id"
            ]
        group = ("label", "focused", "agent_status", "pane_count", "workspace_id", "tab_id")
        view: Json = {"self": _brief(self._own_pane(), ("workspace_id", *_PANE_FIELDS)) or None}
        for key in ("workspaces", "tabs", "panes", "agents"):
            records = [each for each in snapshot[key] if workspace in (None, each["workspace_id"])]
            fields = _PANE_FIELDS if key in ("panes", "agents") else group
            view[key] = [_brief(each, fields) for each in records[: max(limit, 0)]]
            if omitted := len(records) - len(view[key]):
                view.setdefault("omitted", {})[key] = omitted
        return view

    def create(
        self,
        kind: Kind,
        place: str | None,
        label: str | None,
        cwd: str | None,
        direction: Direction | None,
        focus: bool,
    ) -> Json:
        """`place` is a tab's workspace or the pane to split; by default the caller's."""
        own = self._own_pane()
        given = {"cwd": cwd or own.get("foreground_cwd") or os.getcwd(), "focus": focus}
        if kind == "workspace":
            return self.api.call("workspace.create", label=label, **given)
        if kind == "tab":
            workspace = place or own.get("workspace_id")
            return self.api.call("tab.create", workspace_id=workspace, label=label, **given)
        beside = self.pane(place)["pane_id"]
        direction = direction or self._longer_side(beside)
        made = self.api.call("pane.split", target_pane_id=beside, direction=direction, **given)
        pane = made["pane"]["pane_id"]
        return self.api.call("pane.rename", pane_id=pane, label=label) if label else made

    def _longer_side(self, pane: str) -> Direction:
        """A cell is about twice as high as it is wide."""
        panes = self.api.call("pane.layout", pane_id=pane)["layout"]["panes"]
        rect = next(each["rect"] for each in panes if each["pane_id"] == pane)
        return "right" if rect["width"] >= max(_WIDE_COLUMNS, 2 * rect["height"]) else "down"

    def run(self, pane: str, command: str) -> Json:
        pane = self.pane(pane)["pane_id"]
        self.api.call("pane.send_input", pane_id=pane, text=command, keys=["Enter"])
        self._typed[pane] = command
        return {"pane_id": pane, "note": "Typed with Enter. Its output has not been waited for."}

    def read(self, method: str, source: Source, lines: int | None, **more: object) -> Json:
        read = self.api.call(method, source=source, lines=lines, **more)["read"]
        return _brief(read, ("pane_id", "text", "truncated", "note"))

    def closable(self, pane: str) -> Json:
        found, own = self.pane(pane), self._own_pane()
        if not own and "agent" in found:
            raise CodedError("own_pane", "that may be the pane that you run in, so it stays open")
        if found["pane_id"] == own.get("pane_id"):
            raise CodedError("own_pane", "that is the pane that you run in, so it was not closed")
        return _brief(found)

    def wait_for_output(self, pane: str, pattern: str, regex: bool | None, timeout_ms: int) -> Json:
        pane = self.pane(pane)["pane_id"]

        def wait(kind: str) -> Json:
            match = {"type": kind, "value": pattern}
            return driving.wait_for_output(
                self.api, timeout_ms, pane_id=pane, source="recent", match=match
            )

        def matched() -> Json:
            try:
                is_regex = _REGEX_CHARACTER.search(pattern) if regex is None else regex
                line = wait("regex" if is_regex else "substring")["matched_line"]
            except CodedError as error:
                if error.code != "invalid_regex" or regex:
                    raise
                line = wait("substring")["matched_line"]
            found = {"pane_id": pane, "matched_line": line}
            typed = filter(None, map(str.strip, self._typed.get(pane, "").splitlines()))
            if any(map(line.rstrip().endswith, typed)):
                note = "This matched the command as it was typed, not its output."
                return found | {"matched_echo": True, "note": note}
            return found

        return self._patiently(pane, matched)

    def wait_for_agent(self, target: str, until: list[Status] | None, timeout_ms: int) -> Json:
        pane = self._pane_of(target)

        def wait() -> Json:
            result = driving.wait_for_agent(self.api, pane, until, timeout_ms)
            return _brief(driving.check_outcomes(result)["agent"]) | self._last_answer(result)

        return self._patiently(pane, wait)

    def _last_answer(self, result: Json) -> Json:
        """Only a transcript's: reading a screen back would scroll it."""
        agent = result["agent"]
        if "outcome" not in agent and agent["agent_status"] in ("idle", "done"):
            return {"note": "It is at rest, but nothing tells whether a turn succeeded: read it."}
        if agent.get("outcome") != "ok" or "usage" not in agent:
            return {}
        with suppress(CodedError):
            asked = {"target": result["agent"]["pane_id"], "prompt_id": result.get("prompt_id")}
            return {"answer": self.api.call("agent.last_answer", **asked)["answer"]["text"]}
        return {}

    def start(
        self,
        name: str,
        kind: str,
        pane: str | None,
        args: list[str] | None,
        timeout_ms: int | None,
        first_prompt: str | None = None,
    ) -> Json:
        """With no pane, in a new tab."""
        where = pane or self.create("tab", None, name, None, None, False)["root_pane"]["pane_id"]
        try:
            started = driving.launch_agent(
                self.api, name=name, kind=kind, pane_id=where, args=args, timeout_ms=timeout_ms
            )
        except CodedError:
            if pane is None:
                self.api.call("pane.close", pane_id=where)
            raise

        def ready() -> Json:
            result = driving.await_ready(self.api, started, timeout_ms, first_prompt)
            return _brief(result["agent"]) | _brief(result, ("prompt_id", "queued"))

        return self._patiently(where, ready, _TAKEN if first_prompt else "")

    def prompt(
        self,
        target: str,
        text: str,
        wait: bool,
        timeout_ms: int,
        queue: bool = False,
        until: list[Status] | None = None,
    ) -> Json:
        pane = self._pane_of(target)

        def send() -> Json:
            sent = driving.prompt(
                self.api, pane, text, wait, queue, until, timeout_ms if wait else None
            )
            answer = self._last_answer(driving.check_outcomes(sent)) if wait else {}
            return _brief(sent["agent"]) | _brief(sent, ["queued"]) | answer

        try:
            return self._patiently(pane, send, _TAKEN)
        except CodedError as error:
            if error.code == "agent_prompt_stalled":
                note = "The prompt was sent, but no turn was seen to start. Do not resend it."
                return {"pane_id": pane, "stalled": True, "note": note, "tail": self._tail(pane)}
            if error.code != "agent_not_ready":
                raise
        driving.prompt(self.api, pane, text, trust_reports=True)
        note = "This agent reports its own state, so the prompt was typed, and not waited for."
        return {"pane_id": pane, "via": "typing", "note": note}

    def _pane_of(self, target: str) -> str:
        return str(self.api.call("agent.get", target=self.agent(target))["agent"]["pane_id"])

    def _patiently(self, pane: str, wait: Callable[[], Json], more: str = "") -> Json:
        try:
            return wait()
        except CodedError as error:
            if error.code != "timeout":
                raise
        note = f"Not seen yet, which is no failure: wait again, or read the pane.{more}"
        return {"pane_id": pane, "timed_out": True, "note": note, "tail": self._tail(pane)}

    def _tail(self, pane: str) -> str:
        with suppress(CodedError):
            return str(self.read("pane.read", "visible", _TAIL_LINES, pane_id=pane)["text"])
        return ""
