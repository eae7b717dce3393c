"""Finding the agent that needs you. tmux lacks these commands."""

from herdrmux.commands.running.call import Call, required
from herdrmux.commands.running.registry import command
from herdrmux.errors import UserError
from herdrmux.language.numbers import parse_number
from herdrmux.model.clients.program import ClientProgram, program_of
from herdrmux.model.operations import clients
from herdrmux.model.operations.agents import agents_by_urgency
from herdrmux.model.operations.inbox import InboxOpen, go_to_pane, show_lost_agent
from herdrmux.wire.roster import NOBODY_WAITS, next_in_line
from herdrmux.wire.screen_protocol import MERGES

SIDEBAR_WIDTH = 28


def _program(call: Call) -> ClientProgram:
    if (program := program_of(required(call.client, "client"))) is None:
        raise UserError("a control client has no screen to show it on")
    return program


@command("next-agent", flags="c:", usage="[-c target-client]", client_flag="c", own=True)
def next_agent(call: Call) -> None:
    """Go to the agent that has waited longest: those that ask or have failed, then those done."""
    world, client = call.world, required(call.client, "client")
    if MERGES in client.flags:
        _program(call).tell("next-agent")
        return
    if world.lost_agents:
        show_lost_agent(world, client, next(iter(world.lost_agents)))
        return
    agents = agents_by_urgency(world.panes.values())
    waiting = [pane for pane, agent in agents if agent.needs_attention]
    pane = next_in_line(waiting, required(client.session, "session").current.window.active)
    if pane is None:
        clients.show_message(world, client, NOBODY_WAITS)
    else:
        go_to_pane(world, client, pane)


@command("agent-inbox", flags="c:", usage="[-c target-client]", client_flag="c", own=True)
def agent_inbox(call: Call) -> None:
    """List every agent, the most urgent first, and answer them from there."""
    program = _program(call)
    clients.set_overlay(call.world, required(call.client, "client"), InboxOpen(program))
    program.tell("inbox", True)


@command(
    "agent-sidebar",
    flags="c:w:",
    args=(0, 1),
    usage="[-c target-client] [-w width] [on | off]",
    client_flag="c",
    read_only=True,
    own=True,
)
def agent_sidebar(call: Call) -> None:
    """Show or hide a list of all sessions and agents beside the panes."""
    wanted = call.args[0] if len(call.args) else None
    if wanted not in (None, "on", "off"):
        raise UserError(f"expected on or off: {wanted}")
    width = call.args.get("w") or call.formats().option("@agent-sidebar-width") or ""
    columns = parse_number(width.strip(), 12, 200, "sidebar width") if width else SIDEBAR_WIDTH
    _program(call).tell("sidebar", wanted and wanted == "on", columns)
