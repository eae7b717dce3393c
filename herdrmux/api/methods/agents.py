"""Finding, starting, naming and reading agents."""

from typing import Any, TypedDict

from herdrmux.agents.detection.replies import shows_less
from herdrmux.api.context import Api
from herdrmux.api.describe import agent_info
from herdrmux.api.lookup import find_agent, find_pane
from herdrmux.api.pane_io.keys import send, spell_keys
from herdrmux.api.pane_io.reading import is_recent
from herdrmux.api.pane_io.scrollback import read_far
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32, UInt64, Verbatim
from herdrmux.api.readiness import is_in_front, not_ready
from herdrmux.api.records import AgentInfo, PaneReadResult, ReadFormat, ReadSource
from herdrmux.api.revival.service import Revivals
from herdrmux.api.typist.launches import command_for
from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.commands.families.agents import explain_pane
from herdrmux.model.herdr.workspaces import panes_of
from herdrmux.model.operations import agents
from herdrmux.model.operations.workspaces import focus_pane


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
    pane = find_agent(api.world, target)
    found = await read_far(api, pane, source, lines, format)
    answer = pane.agent.ending.answer if pane.agent and pane.agent.ending else ""
    if is_recent(source) and shows_less(found["text"], answer):
        note = "The last answer is longer than this; `agent read --last` prints it whole."
        return {**found, "truncated": True, "note": note}
    return found


@method("agent.send_keys")
def send_keys(api: Api, *, target: str, keys: list[str]) -> None:
    """Press keys, if the agent is in its pane's foreground."""
    pane = find_agent(api.world, target)
    spelled = spell_keys(api.world, pane, keys)
    if not (is_in_front(pane) or pane.tracking.awaited):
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
    await reload_manifests(api.world)
    agents.check_name_syntax(name)
    command_for(api.world, kind, argv or [], args or [])  # herdr checks in this order
    agents.check_agent_name(api.world, name)
    pane = find_pane(api.world, pane_id, "agent_pane_not_found")
    command = api.typist.start(pane, name, argv or [], kind, args, timeout_ms)
    return {"agent": agent_info(api.world, pane), "argv": command}


@method("agent.check_start", own=True)
async def check_start(api: Api, *, pane_id: str) -> None:
    """An error that says why the pane's last start came to nothing, if it did."""
    pane = find_pane(api.world, pane_id)
    if pane.tracking.launch is None:
        await api.typist.ready(pane)


@method("agent.interrupt", "agent_info", "agent", own=True)
async def interrupt(api: Api, *, target: str) -> AgentInfo:
    """End an agent's turn, refusing whatever it asks."""
    pane = find_agent(api.world, target)
    await api.typist.interrupt(pane)
    return agent_info(api.world, find_agent(api.world, pane.herdr_id))


@method("agent.stop", "agent_stopped", "pane_id", own=True)
async def stop(api: Api, revivals: Revivals, *, target: str) -> str:
    """End an agent, and cancel its held prompts. Its pane's shell stays."""
    pane = find_agent(api.world, target)
    if not revivals.dismiss(pane):
        await api.typist.stop(pane)
    return pane.herdr_id
