"""Commands about agents, which tmux lacks."""

import asyncio
import json

from herdrmux.agents.detection.explanation import (
    Explanation,
    explain,
    explain_hook_authority,
    explain_transcript,
)
from herdrmux.agents.detection.regions import Evidence
from herdrmux.commands.config.manifest_loading import reload_manifests
from herdrmux.commands.running.call import Call, required
from herdrmux.commands.running.registry import PANE, command
from herdrmux.errors import CodedError
from herdrmux.model.operations.agents import pane_of_agent
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system.files.manifest_catalog import last_update


@command("explain-agent", args=(0, 1), usage="[name-or-target-pane]", own=True)
async def explain_agent(call: Call) -> None:
    """Print, as JSON, why a pane's agent has the state that it has."""
    target = call.args[0] if len(call.args) else None
    pane = (
        pane_of_agent(call.world, target or "") or call.runner.find(PANE, target, call.origin).pane
    )
    call.print(json.dumps(await explain_pane(call.world, required(pane, "pane"))))


@command("reload-agent-manifests", own=True)
async def reload_agent_manifests(call: Call) -> None:
    """Read the agents' manifests again, and report those that are broken."""
    for problem in (await reload_manifests(call.world)).problems:
        call.complain(problem)


async def explain_pane(world: World, pane: Pane) -> Explanation:
    _, outcomes = await asyncio.to_thread(last_update)
    known, verdict = pane.tracking, pane.tracking.verdict()
    if verdict is None:
        raise CodedError("agent_not_found", f"no agent in pane %{pane.id}")
    kind, seen = verdict
    entry = world.manifests.selection.find(kind)
    if entry is None and kind != known.announced:
        raise CodedError("agent_explain_unavailable", f"{kind} reports its own state")
    if known.hook_decides and seen.state is not None:
        found = explain_hook_authority(kind, entry, seen.state)
    else:
        found = explain(kind, entry, Evidence.of(pane.screen))
        if known.holder and not known.holder.is_own_hook and not known.dialog_is_newer:
            found |= {"state": seen.state, "decided_by": "report"}
        elif found["skip_state_update"] and found["decided_by"] == "rule":
            found["state"] = seen.state
    found |= explain_transcript(known, entry.manifest if entry else None, world.clock())
    if outcome := outcomes.get(kind):
        found |= {
            "remote_update_status": outcome.result,
            "remote_update_error": outcome.error or None,
        }
    return found
