"""Restarting, sleeping, waking and forking agents, and opening past conversations."""

from herdrmux.api import launching
from herdrmux.api.context import Api
from herdrmux.api.describe import agent_info
from herdrmux.api.lookup import find_agent, find_workspace
from herdrmux.api.protocol.registry import method
from herdrmux.api.protocol.shapes import UInt32
from herdrmux.api.records import AgentInfo
from herdrmux.api.revival.service import LaunchOrders, Revivals
from herdrmux.model.operations.agents import check_agent_name
from herdrmux.model.operations.workspaces import focus_pane
from herdrmux.model.pane import Pane


async def _started(api: Api, revivals: Revivals, pane: Pane) -> AgentInfo:
    await revivals.started(pane)
    return agent_info(api.world, pane)


async def _opened(api: Api, revivals: Revivals, pane: Pane, focus: bool) -> AgentInfo:
    if focus and not pane.closed:
        focus_pane(api.world, pane)
    api.after("new-window", pane)
    return await _started(api, revivals, pane)


@method("agent.restart", "agent_info", "agent", own=True)
async def restart(api: Api, revivals: Revivals, *, target: str) -> AgentInfo:
    """End an agent and start it again in its pane, as it was and with its conversation."""
    pane = find_agent(api.world, target)
    await revivals.restart(pane)
    return await _started(api, revivals, pane)


@method("agent.sleep", "agent_info", "agent", own=True)
async def sleep(api: Api, revivals: Revivals, *, target: str) -> AgentInfo:
    """End an idle agent's process, until somebody looks at it, types at it or prompts it."""
    pane = find_agent(api.world, target)
    await revivals.sleep(pane)
    return agent_info(api.world, pane)


@method("agent.wake", "agent_info", "agent", own=True)
async def wake(api: Api, revivals: Revivals, *, target: str) -> AgentInfo:
    """Wake an agent, if it sleeps, and wait until it is ready."""
    pane = find_agent(api.world, target)
    if pane.agent_slot.revival is None:
        return agent_info(api.world, pane)
    revivals.wake(pane)
    return await _started(api, revivals, pane)


@method("agent.fork", "agent_info", "agent", own=True)
async def fork(
    api: Api, revivals: Revivals, *, target: str, name: str, focus: bool = False
) -> AgentInfo:
    """Start an agent in a new tab, as another was started and with a copy of its conversation."""
    pane = find_agent(api.world, target)
    check_agent_name(api.world, name)
    return await _opened(api, revivals, await revivals.fork(pane, name), focus)


@method("agent.resume", "agent_info", "agent", own=True)
async def resume(
    api: Api,
    revivals: Revivals,
    *,
    kind: str,
    conversation: str,
    cwd: str,
    name: str | None,
    workspace_id: str | None,
    focus: bool = False,
) -> AgentInfo:
    """Open a past conversation in a new tab."""
    directory = await launching.start_directory(api.world, cwd, launching.home_folder(api.world))
    session = find_workspace(api.world, workspace_id)
    pane = await revivals.open_conversation(session, kind, conversation, directory, name or "")
    return await _opened(api, revivals, pane, focus)


@method("agent.claim_launch", "launch_orders", own=True)
async def claim_launch(
    api: Api, revivals: Revivals, *, ticket: str, pid: UInt32, env: dict[str, str], typed: str = ""
) -> LaunchOrders:
    """For herdrmux's own launcher in a pane: wait until its agent is to start."""
    pane, revival = revivals.check_in(ticket, pid, env, typed)
    return await api.until(pane, lambda: revivals.orders(pane, revival, env), None, "its turn")
