"""Upgrading and stopping the server, and bringing in sessions from before or from tmux."""

import json

from herdrmux.commands.files import read_file
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.ports import Build
from herdrmux.commands.running.registry import command
from herdrmux.errors import UserError
from herdrmux.model.saving.import_plan import ImportPlan
from herdrmux.wire.records import Codec


@command("upgrade-server", args=(0, 2), usage="[python launcher]", own=True)
async def upgrade_server(call: Call) -> None:
    """Hand every pane and client to a new server of the installed version."""
    if len(call.args) == 1:
        raise UserError("upgrade-server: give both a Python and its herdrmux, or neither")
    build = Build(*map(call.path, call.args.strings)) if len(call.args) else None
    await call.services.continuity.upgrade(build, call.caller)


@command("restore-sessions", flags="w", args=(0, 1), usage="[-w] [snapshot]", own=True)
async def restore_sessions(call: Call) -> None:
    """Bring back the sessions of a snapshot; with -w, only ones that were not ended on purpose."""
    restorer, before = call.services.restorer, set(call.world.sessions.values())
    choice = next(iter(call.args.strings), None)
    if "w" in call.args:
        notices = await restorer.restore_waiting(call.caller)
    else:
        is_path = choice is not None and "/" in choice
        notices = await restorer.restore(
            call.path(call.args[0]) if is_path else choice, call.caller
        )
    names = [session.name for session in call.world.sessions.values() if session not in before]
    for line in (*notices, *(f"restored session {name}" for name in names)):
        call.print(line)


@command("import-sessions", args=(1, 1), usage="plan", own=True)
async def import_sessions(call: Call) -> None:
    """Build the sessions of a plan that `herdrmux import` has written."""
    data = await read_file(call, call.path(call.args[0]))
    try:
        plan = Codec().load(ImportPlan, json.loads(data))
    except (ValueError, TypeError, RecursionError) as error:
        raise UserError(f"not an import's plan: {error}") from None
    for note in await call.services.continuity.import_sessions(plan):
        call.print(note)


@command("stop-server", flags="f", usage="[-f]", own=True)
def stop_server(call: Call) -> None:
    """End the server and its programs. Unlike after kill-server, the sessions come back.

    If they cannot be saved, it stops only with -f.
    """
    call.services.lifetime.stop(keep_sessions=True, force="f" in call.args)
