"""Waiting, prompting and starting: the requests that take more than one exchange."""

import os
import time
from collections.abc import Sequence
from typing import Any

from herdrmux.cli.herdr.connection import ApiClient, Deadline
from herdrmux.cli.herdr.declarations import Json
from herdrmux.errors import CodedError

START_TIMEOUT_MS = 30_000
# A new pane's shell may still be running its start-up files.
SHELL_START_MS = 2000
_POLL_SECONDS = 0.1


def resolve_agent(api: ApiClient, target: str) -> str:
    """After names and ids, a target may be a kind of which exactly one is running."""
    if ":" in target or target.startswith("%"):
        return target
    agents = api.call("agent.list")["agents"]
    panes = [each["pane_id"] for each in agents if each.get("agent") == target]
    if not panes or any(each.get("name") == target for each in agents):
        return target
    if len(panes) > 1:
        text = f"{target} runs in several panes ({', '.join(panes)}); give a name or a pane"
        raise CodedError("agent_target_ambiguous", text)
    return str(panes[0])


def check_outcome(turn: Json, name: str = "") -> None:
    """Raises CodedError if the turn of an agent's record, or of an answer's, went wrong."""
    if turn.get("outcome") in ("failed", "limited", "exited", "unconfirmed"):
        # Slow to load, and only needed now.
        from herdrmux.agents.outcomes import Ending, Outcome
        from herdrmux.api.turn_errors import turn_error

        details = turn.get("outcome_message", ""), turn.get("resets_at")
        name = name or turn.get("name") or turn["pane_id"]
        if error := turn_error(name, Ending(Outcome(turn["outcome"]), 0, *details)):
            raise error


def check_outcomes(result: Json) -> Json:
    """A wait's reply, unless a turn in it went wrong."""
    errors = []
    for agent in result.get("agents") or [result["agent"]]:
        try:
            check_outcome(agent)
        except CodedError as error:
            errors.append(error)
    if errors:
        raise CodedError(errors[0].code, "; ".join(error.message for error in errors))
    return result


def check_success(result: Json) -> None:
    """Raises CodedError unless each turn in a wait's reply is known to have ended well."""
    for agent in check_outcomes(result).get("agents") or [result["agent"]]:
        who = f"agent {agent.get('name') or agent['pane_id']}"
        if agent["agent_status"] == "blocked":
            raise CodedError("agent_blocked", f"{who} is waiting for an answer")
        if agent.get("outcome") == "interrupted":
            raise CodedError("agent_interrupted", f"{who} was interrupted")
        if agent.get("outcome") != "ok":
            text = f"{who} has stopped, but nothing tells how its turn ended; read its screen"
            raise CodedError("agent_unconfirmed", text)


def wait_for_agent(
    api: ApiClient, target: str, until: Sequence[str] | None = None, timeout_ms: int | None = None
) -> Json:
    was_dropped = False

    def params(left: int | None, is_again: bool) -> Json:
        nonlocal was_dropped
        was_dropped = is_again
        return {"target": target, "until": until, "timeout_ms": left}

    try:
        return api.wait("agent.wait", params, timeout_ms)
    except CodedError as error:
        if was_dropped and error.code == "agent_not_found":
            raise CodedError("agent_not_running", f"agent {target} is no longer running") from None
        raise


def wait_for_agents(
    api: ApiClient,
    targets: Sequence[str],
    needs_all: bool,
    until: Sequence[str] | None = None,
    timeout_ms: int | None = None,
) -> Json:
    """All of them, in the order given, or the first. A failure ends a wait for the first."""
    from concurrent.futures import Future, as_completed, wait

    from herdrmux.system.loop.threads import on_own_thread

    for target in targets:  # so that a mistyped name is told at once
        api.call("agent.get", target=target)
    waits: list[Future[Json]] = [
        on_own_thread(wait_for_agent, api, target, until, timeout_ms) for target in targets
    ]
    if not needs_all:
        return next(as_completed(waits)).result()
    wait(waits)
    errors = ((target, each.exception()) for target, each in zip(targets, waits, strict=True))
    if failed := [(target, error) for target, error in errors if isinstance(error, CodedError)]:
        message = "; ".join(f"{target}: {error.message}" for target, error in failed)
        raise CodedError(failed[0][1].code, message)
    return {"type": "agent_list", "agents": [each.result()["agent"] for each in waits]}


def wait_for_output(api: ApiClient, timeout_ms: int | None = None, **params: Any) -> Json:
    return api.wait(
        "pane.wait_for_output", lambda left, _: params | {"timeout_ms": left}, timeout_ms
    )


def prompt(
    api: ApiClient,
    target: str,
    text: str,
    wait: bool = False,
    queue: bool = False,
    until: Sequence[str] | None = None,
    timeout_ms: int | None = None,
    trust_reports: bool = False,
) -> Json:
    """After a drop this only rejoins the prompt by its id, so it is never typed twice."""
    asked: Json = {"target": target, "text": text, "prompt_id": _new_id()}
    asked |= {"queue": queue or None, "trust_reports": trust_reports or None}

    def params(left: int | None, is_again: bool) -> Json:
        options = {"until": until or [], "timeout_ms": left}
        return asked | {"wait": options if wait else None, "rejoin": is_again or None}

    try:
        return api.wait("agent.prompt", params, timeout_ms)
    except CodedError as error:
        if error.code != "prompt_not_found":
            raise
    text = "the server restarted and has no record of the prompt; read the agent before resending"
    raise CodedError("prompt_not_found", text)


def execute(api: ApiClient, pane_id: str, command: str, timeout_ms: int | None = None) -> Json:
    asked = {"pane_id": pane_id, "command": command, "exec_id": _new_id()}
    return api.wait(
        "pane.exec",
        lambda left, is_again: asked | {"timeout_ms": left, "rejoin": is_again or None},
        timeout_ms,
    )


def launch_agent(api: ApiClient, shell_start_ms: int = SHELL_START_MS, **params: Any) -> Json:
    """Has the agent's command typed, and returns at once."""
    deadline = Deadline(shell_start_ms)
    while True:
        try:
            return api.call("agent.start", **params)
        except CodedError as error:
            if error.code != "agent_pane_busy" or not deadline.left:
                raise
        time.sleep(_POLL_SECONDS)


def await_ready(
    api: ApiClient, started: Json, timeout_ms: int | None, first_prompt: str | None = None
) -> Json:
    """The start's reply, with the agent as it is once it is ready, or has taken that prompt."""
    first, held = started["agent"], None
    name, deadline = first["name"], Deadline(timeout_ms or START_TIMEOUT_MS)
    if first_prompt is not None and _agent_named(api, name):
        held = prompt(api, name, first_prompt, queue=True)["prompt_id"]
    while not _is_ready(api, first, agent := _agent_named(api, name), not deadline.left, held):
        time.sleep(_POLL_SECONDS)
    if held is None:
        return started | {"agent": agent}
    asked = {"target": name, "text": first_prompt, "prompt_id": held, "rejoin": True}
    while (sent := api.wait("agent.prompt", lambda *_: asked)).get("queued") and deadline.left:
        if sent["agent"]["agent_status"] == "blocked":
            break
        time.sleep(_POLL_SECONDS)
    return started | {key: value for key, value in sent.items() if key != "type"}


def _agent_named(api: ApiClient, name: str) -> Json:
    try:
        return dict(api.call("agent.get", target=name)["agent"])
    except CodedError as error:
        if error.code != "agent_not_found":
            raise
    return {}


def _is_ready(api: ApiClient, first: Json, agent: Json, is_late: bool, held: str | None) -> bool:
    """Raises CodedError if it never will be."""
    who, status = f"agent {first['name']} in {first['pane_id']}", agent.get("agent_status")
    is_there = agent.get("terminal_id") == first["terminal_id"]
    if is_there and agent.get("interactive_ready"):
        return True
    if not is_there:
        _check_start(api, first["pane_id"])
    if is_late:
        raise CodedError("timeout", f"{who} did not become ready in time")
    if not is_there:
        raise CodedError("agent_name_not_found", f"{who} ended before it was ready")
    if status == "blocked":
        then = f", and prompt {held} will be sent" if held else ""
        raise CodedError("agent_not_ready", f"{who} is asking something; read it and answer{then}")
    if status in ("idle", "done") and not agent.get("launch_pending"):
        raise CodedError("agent_start_failed", f"{who} did not start")
    return False


def _check_start(api: ApiClient, pane_id: str) -> None:
    """The server's own account of the failure, if it has one."""
    try:
        api.call("agent.check_start", pane_id=pane_id)
    except CodedError as error:
        if error.code not in ("unknown_method", "pane_not_found"):
            raise


def _new_id() -> str:
    return os.urandom(8).hex()
