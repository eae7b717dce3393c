"""Showing a message."""

from dataclasses import replace

from herdrmux.commands.call import Call
from herdrmux.commands.registry import PANE, command
from herdrmux.errors import UserError
from herdrmux.model.operations.clients import show_message
from herdrmux.model.operations.panes import show_text
from herdrmux.model.target import best_client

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
    text = text if "l" in args else context.expand(text, with_time=True)
    if call.caller is None:
        call.complain(text)
    elif "p" in args:
        call.print(text)
    elif client is not None:
        show_message(call.world, client, text, delay, literal=False, ignores_keys="N" in args)
    return None


async def _show_input(call: Call) -> None:
    if call.pane.process is not None:
        raise UserError("pane is not empty")
    if call.caller is not None and call.caller.session is None:
        show_text(call.world, call.pane, await call.caller.connection.read_file("-"))
