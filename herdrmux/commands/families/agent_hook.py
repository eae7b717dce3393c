"""The command that installed hooks run. A pane's variables can be stale or inherited, so a call is
tied to its pane by other means.
"""

import asyncio
import json
import os
import time
from collections.abc import Mapping

from herdrmux.agents.detection.identify import identify
from herdrmux.agents.detection.regions import Evidence
from herdrmux.agents.hook import Hook, echoes_prompt, filled
from herdrmux.agents.manifests.manifest import Manifest
from herdrmux.agents.manifests.rust_regex import rust_regex
from herdrmux.agents.reports import Report
from herdrmux.commands.files import read_file
from herdrmux.commands.running.call import Call, required
from herdrmux.commands.running.registry import command
from herdrmux.errors import UserError
from herdrmux.language.patterns import time_limit
from herdrmux.model.operations.agents import report_agent
from herdrmux.model.pane import Pane
from herdrmux.model.world import World
from herdrmux.system import processes

# A daemon's hook runs as a turn starts, and may be ahead of the screen or behind it.
_DRAWING_SECONDS = 0.5
_TURN_AGE_SECONDS = 10

_pending: set[asyncio.Task[None]] = set()


@command("report-agent-hook", args=(2, 2), usage="agent event", own=True)
async def report_agent_hook(call: Call) -> None:
    """Take a call of an agent's hook, with its JSON on standard input."""
    world, caller, (kind, name) = call.world, required(call.caller, "client"), call.args.strings
    manifest = world.manifests.find(kind)
    if manifest is None or (hook := manifest.hook) is None:
        raise UserError(f"no integration for {kind}")
    seq = time.time_ns()
    try:
        fields = {**json.loads((await read_file(call, "-")).strip() or "{}")}
    except (ValueError, TypeError, RecursionError):
        raise UserError("a hook's input must be a JSON object") from None
    fields |= {f"${variable}": value for variable, value in caller.environment.items()}
    if (event := hook.event_for(name, fields)) is None:
        return
    report = Report(
        manifest.reporting.source,
        manifest.id,
        event.state,
        seq=seq,
        conversation_id=next(filter(None, (filled(each, fields) for each in event.ids)), ""),
        conversation_path=filled(event.path, fields),
        start_source=filled(event.start, fields),
    )
    if pane := _pane_running(world, caller.pid):
        report_agent(world, pane, report)
    elif hook.prompt:
        task = asyncio.create_task(_report_by_prompt(world, manifest, hook, fields, report))
        _pending.add(task)
        task.add_done_callback(_pending.discard)


def _pane_running(world: World, pid: int) -> Pane | None:
    """Whose foreground job started the hook, with no other agent or daemon in between."""
    running = (pane for pane in world.panes.values() if not pane.exit)
    in_front = {pane.process.foreground_group(): pane for pane in running if pane.process}
    for group, process in processes.lineage(pid):
        if group in in_front:
            return in_front[group]
        if identify([process], world.manifests, resolve=processes.resolve_path):
            break
    return None


async def _report_by_prompt(
    world: World, manifest: Manifest, hook: Hook, fields: Mapping[str, object], report: Report
) -> None:
    """Only if one pane alone has just started on that prompt, in that directory."""
    prompt, directory = filled(hook.prompt, fields), filled(hook.directory, fields)
    if not prompt:
        return
    await asyncio.sleep(_DRAWING_SECONDS)

    def has_just_started(pane: Pane) -> bool:
        agent, process = pane.agent, pane.process
        if agent is None or process is None or agent.kind != manifest.id:
            return False
        if directory and not _is_same_folder(directory, process.foreground_directory() or ""):
            return False
        if not (agent.state.is_busy or agent.completed):
            return False
        with time_limit():
            return world.clock() - agent.since < _TURN_AGE_SECONDS and echoes_prompt(
                Evidence.of(pane.screen).lines, rust_regex(manifest.prompt.marker), prompt
            )

    try:
        (pane,) = filter(has_just_started, world.panes.values())
    except (ValueError, UserError):
        return
    report_agent(world, pane, report)


def _is_same_folder(one: str, other: str) -> bool:
    return os.path.realpath(one) == os.path.realpath(other)
