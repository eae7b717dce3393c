"""Showing a message, and the log of past ones."""

from dataclasses import replace

from herdrmux.commands.files import show_input
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import PANE, command
from herdrmux.errors import UserError
from herdrmux.language import formats
from herdrmux.language.format_values import pretty_time
from herdrmux.language.quoting import escape_unprintable
from herdrmux.model.client import Client
from herdrmux.model.operations.clients import show_message
from herdrmux.model.targets.target import best_client
from herdrmux.terminal import capabilities

_DEFAULT = (
    "[#{session_name}] #{window_index}:#{window_name}, "
    "current pane #{pane_index} - (%H:%M %d-%b-%y)"
)


@command(
    "display-message",
    "display",
    flags="aCc:d:lINpt:F:v",
    args=(0, 1),
    usage="[-aCIlNpv] [-c target-client] [-d delay] [-F format] [-t target-pane] [message]",
    target=PANE,
    client_flag="c",
    client_optional=True,
    lenient=True,
    after_hook=True,
    differs="-v tells fewer steps. -a also lists the variables about agents and herdr's ids.",
)
async def display_message(call: Call) -> None:
    """Show a format in the status line, or with -p print it."""
    args, client, session = call.args, call.client, call.target.session
    if "I" in args:
        return await _show_input(call)
    if "F" in args and len(args):
        raise UserError("only one of -F or argument must be given")
    delay = call.number("d", "delay")
    described = (
        client
        if client and client.session is session
        else session and best_client(call.world, session)
    )
    context = replace(call.runner.formats, client=described).at(call.target, **call.formats().extra)
    if "a" in args:
        for name, value in context.all_variables():
            call.print(f"{name}={value}")
        return None
    template = args[0] if len(args) else args.get("F")
    text = _DEFAULT if template is None else template
    text = (
        text
        if "l" in args
        else formats.expand(text, context, True, call.print if "v" in args else None)
    )
    if call.caller is None:
        call.complain(text)
    elif "p" in args:
        call.print(text)
    elif client is not None:
        show_message(call.world, client, text, delay, literal=False, ignores_keys="N" in args)
    return None


async def _show_input(call: Call) -> None:
    if call.target.pane is None:
        return
    if call.pane.process is not None:
        raise UserError("pane is not empty")
    await show_input(call, call.pane)


@command(
    "show-messages",
    "showmsgs",
    flags="JTt:",
    usage="[-JT] [-t target-client]",
    client_flag="t",
    client_optional=True,
    after_hook=True,
    differs="-J gives only a job's pid.",
)
async def show_messages(call: Call) -> None:
    """Show the log of commands and messages, or with -T the terminals and with -J the jobs."""
    args, world, lines = call.args, call.world, []
    if "T" in args:
        chosen = call.client if "t" in args else None
        clients = [c for c in world.attached() if c.has_terminal and chosen in (None, c)]
        for number, client in enumerate(reversed(clients)):
            lines += _describe_terminal(number, client)
    if "J" in args and (jobs := await _jobs(call)):
        lines += [""] * bool(lines)
        lines += [f"Job {n}: {text} [pid={pid}]" for n, (text, pid) in enumerate(reversed(jobs))]
    if "T" not in args and "J" not in args:
        now = world.clock()
        lines = [f"{pretty_time(time, now)}: {text}" for time, text in reversed(world.messages)]
    for line in lines:
        call.print(line)


async def _jobs(call: Call) -> list[tuple[str, int]]:
    popups = (client.overlay.job() for client in call.world.attached() if client.overlay)
    return [*await call.services.jobs.running(), *filter(None, popups)]


def _describe_terminal(number: int, client: Client) -> list[str]:
    have, features = client.terminal.capabilities, client.terminal.features
    traits = (
        "256" in features,
        "am@" in have,
        "margins" in features,
        "rectfill" in features,
        "setrgbf" in have and "setrgbb" in have,
        "XT" in have or have.get("clear", "").startswith("\x1b["),
        "sixel" in features,
    )
    flags = sum(holds << bit for bit, holds in enumerate(traits))
    return [
        f"Terminal {number}: {client.terminal.name} for {client.name}, flags={flags:#x}:",
        *(
            f"{index:4}: {name}: {_describe_capability(name, have.get(name))}"
            for index, name in enumerate(capabilities.in_listed_order())
        ),
    ]


def _describe_capability(name: str, value: str | None) -> str:
    if value is None:
        return "[missing]"
    if name in capabilities.FLAGS:
        return "(flag) true"
    return f"({'number' if name in capabilities.NUMBERS else 'string'}) {escape_unprintable(value)}"
