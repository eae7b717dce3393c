"""Finding, starting, naming and reading agents."""

import re
from typing import Any, TypedDict

from herdrmux.agents.detection.identify import identify
from herdrmux.api.context import Api
from herdrmux.api.describe import agent_info
from herdrmux.api.lookup import find_agent, find_pane
from herdrmux.api.pane_io import shells
from herdrmux.api.pane_io.keys import check_takes_input, send, spell_keys
from herdrmux.api.pane_io.scrollback import read_far
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32, UInt64, Verbatim
from herdrmux.api.readiness import is_in_front, not_ready
from herdrmux.api.records import AgentInfo, PaneReadResult, ReadFormat, ReadSource
from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.commands.families.agents import explain_pane
from herdrmux.errors import CodedError
from herdrmux.model.herdr.workspaces import panes_of
from herdrmux.model.operations import agents
from herdrmux.model.operations.panes import is_running
from herdrmux.model.operations.workspaces import focus_pane
from herdrmux.model.world import World
from herdrmux.system.processes import ProcessInfo

START_MS = 30_000
LEAST_START_MS = 3001
MAX_START_MS = 300_000


@method("agent.list", "agent_list", "agents")
def list_agents(api: Api) -> list[AgentInfo]:
    """Every pane that has an agent."""
    panes = panes_of(api.world, api.world.sessions.values())
    return [agent_info(api.world, pane) for pane in panes if pane.agent]


@method("agent.get", "agent_info", "agent")
def get(api: Api, *, target: str) -> AgentInfo:
    """One agent, by its name or its pane's id."""
    return agent_info(api.world, find_agent(api.world, target))


@method("agent.focus", "agent_info", "agent")
def focus(api: Api, *, target: str) -> AgentInfo:
    """Move the focus to an agent's pane."""
    pane = find_agent(api.world, target)
    focus_pane(api.world, pane)
    api.after("select-pane", pane)
    return agent_info(api.world, pane)


@method("agent.rename", "agent_info", "agent")
def rename(api: Api, *, target: str, name: str | None) -> AgentInfo:
    """Name an agent, or with no name clear it."""
    pane = find_agent(api.world, target)
    agents.rename_agent(api.world, pane, name)
    return agent_info(api.world, pane)


@method("agent.explain", "agent_explain", "explain")
async def explain(api: Api, *, target: str) -> dict[str, Any]:
    """Why an agent has the state that it has."""
    return Verbatim(await explain_pane(api.world, find_agent(api.world, target)))


@method("agent.read", "pane_read", "read")
async def read(
    api: Api,
    *,
    target: str,
    source: ReadSource,
    lines: UInt32 | None,
    format: ReadFormat = "text",
    strip_ansi: bool = True,
) -> PaneReadResult:
    """An agent's screen, and with enough `lines` what it has scrolled away."""
    return await read_far(api, find_agent(api.world, target), source, lines, format)


@method("agent.send_keys")
def send_keys(api: Api, *, target: str, keys: list[str]) -> None:
    """Press keys, if the agent is in its pane's foreground."""
    pane = find_agent(api.world, target)
    spelled = spell_keys(api.world, pane, keys)
    if not is_in_front(pane):
        raise not_ready(target)
    send(pane, spelled)


class AgentStarted(TypedDict):
    agent: AgentInfo
    argv: list[str]


@method("agent.start", "agent_started")
async def start(
    api: Api,
    *,
    name: str,
    pane_id: str,
    kind: str | None,
    args: list[str] | None,
    argv: list[str] | None,
    timeout_ms: UInt64 | None,
) -> AgentStarted:
    """Type an agent's command at a pane's shell. It returns before the agent is ready."""
    world = api.world
    await reload_manifests(world)
    agents.check_name_syntax(name)
    kind, command = _command(world, kind, argv or [], args or [])
    agents.check_agent_name(world, name)
    pane = find_pane(world, pane_id, "agent_pane_not_found")
    if not is_running(pane):
        raise CodedError("agent_pane_unavailable", f"pane {pane_id} has no running shell")
    shell = shells.waiting_shell(pane)
    if pane.agent or shell is None or shells.has_unsent_line(pane):
        raise CodedError("agent_pane_busy", f"pane {pane_id} is not at an empty shell prompt")
    if timeout_ms is not None and not LEAST_START_MS <= timeout_ms <= MAX_START_MS:
        message = f"timeout_ms must be from {LEAST_START_MS} to {MAX_START_MS}"
        raise CodedError("invalid_agent_timeout", message)
    check_takes_input(pane, "agent_start_input_failed")
    agents.expect_agent(world, pane, kind, name, (timeout_ms or START_MS) / 1000)
    shells.type_command(pane, " ".join(shells.quote(shell, word) for word in command))
    return {"agent": agent_info(world, pane), "argv": command}


def _command(
    world: World, kind: str | None, argv: list[str], args: list[str]
) -> tuple[str, list[str]]:
    """With no kind, the first word that runs an agent gives it: a wrapper may come before."""
    if kind is None and not argv:
        raise CodedError("invalid_request", "params.kind is missing")
    tails = ([ProcessInfo(0, argv[n], argv[n:])] for n in range(min(len(argv), 16)))
    found = (process.kind for tail in tails if (process := identify(tail, world.manifests)))
    manifest = world.manifests.find(next(found, "") if kind is None else kind)
    if manifest is None:
        what = f"kind {kind}" if kind is not None else f"in the command {' '.join(argv)}"
        raise CodedError("unsupported_agent_kind", f"no known agent {what[:200]}")
    command = [*(argv or [manifest.command]), *args]
    if re.search(r"[\x00-\x1f\x7f-\x9f]", "".join(command)):
        raise CodedError("invalid_agent_argument", "an argument holds a control character")
    return manifest.id, command
