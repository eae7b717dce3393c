"""The commands that print a line for each session, window, pane, client or command."""

from collections.abc import Iterable
from dataclasses import replace

from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import SESSION, WINDOW, command, declarations
from herdrmux.model.targets.target import Target
from herdrmux.model.variables.context import FormatContext

_SESSION = (
    "#{session_name}: #{session_windows} windows (created #{t:session_created})"
    "#{?session_grouped, (group #{session_group}),}#{?session_attached, (attached),}"
)
_WINDOW = (
    "#{window_index}: #{window_name}#{window_raw_flags} (#{window_panes} panes) "
    "[#{window_width}x#{window_height}] "
)
_WINDOW_DETAILS = "[layout #{window_layout}] #{window_id}#{?window_active, (active),}"
_PANE = (
    "#{pane_index}: [#{pane_width}x#{pane_height}] "
    "[history #{history_size}/#{history_limit}, #{history_bytes} bytes] "
    "#{pane_id}#{?pane_active, (active),}#{?pane_dead, (dead),}"
)
_CLIENT = (
    "#{client_name}: #{session_name} [#{client_width}x#{client_height} #{client_termname}] "
    "#{?#{!=:#{client_uid},#{uid}},[user #{?client_user,#{client_user},#{client_uid}}] ,}"
    "#{?client_flags,(#{client_flags}),}"
)
_COMMAND = (
    "#{command_list_name}#{?command_list_alias, (#{command_list_alias}),} #{command_list_usage}"
)


def print_each(call: Call, default: str, contexts: Iterable[FormatContext]) -> None:
    """A line for each context that passes -f, in the format of -F."""
    template, condition = call.args.get("F"), call.args.get("f")
    for context in contexts:
        if condition is None or context.holds(condition):
            call.print(context.expand_or_refuse(default if template is None else template))


def _about(call: Call, target: Target, line: int) -> FormatContext:
    return replace(call.formats(target, line=line), client=None)


@command("list-sessions", "ls", flags="F:f:", usage="[-F format] [-f filter]", after_hook=True)
def list_sessions(call: Call) -> None:
    """List the sessions."""
    sessions = enumerate(call.world.sessions_by_name)
    print_each(call, _SESSION, (_about(call, Target(session), n) for n, session in sessions))


@command(
    "list-windows",
    "lsw",
    flags="F:f:at:",
    usage="[-a] [-F format] [-f filter] [-t target-session]",
    target=SESSION,
    after_hook=True,
)
def list_windows(call: Call) -> None:
    """List a session's windows, or with -a every session's."""
    everywhere = "a" in call.args
    for session in call.world.sessions_by_name if everywhere else [call.session]:
        links = enumerate(session.ordered_links)
        default = "#{session_name}:" + _WINDOW if everywhere else _WINDOW + _WINDOW_DETAILS
        print_each(call, default, (_about(call, Target(session, link), n) for n, link in links))


@command(
    "list-panes",
    "lsp",
    flags="asF:f:t:",
    usage="[-as] [-F format] [-f filter] [-t target-window]",
    target=WINDOW,
    after_hook=True,
)
def list_panes(call: Call) -> None:
    """List a window's panes, a session's (-s), or all (-a)."""
    links, prefix = [call.link], ""
    if "a" in call.args:
        links = [link for session in call.world.sessions_by_name for link in session.ordered_links]
        prefix = "#{session_name}:#{window_index}."
    elif "s" in call.args:
        links, prefix = call.session.ordered_links, "#{window_index}."
    for link in links:
        panes = enumerate(link.window.panes)
        print_each(
            call, prefix + _PANE, (_about(call, Target.of_link(link, p), n) for n, p in panes)
        )


@command(
    "list-clients",
    "lsc",
    flags="F:f:t:",
    usage="[-F format] [-f filter] [-t target-session]",
    target=SESSION,
    after_hook=True,
    read_only=True,
)
def list_clients(call: Call) -> None:
    """List the attached clients."""
    clients = enumerate(call.world.attached(call.session if "t" in call.args else None))
    contexts = (
        replace(call.formats(), client=client).at(Target(), line=n) for n, client in clients
    )
    print_each(call, _CLIENT, contexts)


@command("list-commands", "lscm", flags="F:", args=(0, 1), usage="[-F format] [command]")
def list_commands(call: Call) -> None:
    """List the commands with their flags."""
    signatures = [each.signature for each in declarations().values() if not each.signature.own]
    if len(call.args):
        signatures = [call.runner.signatures.find(call.args[0])]
    contexts = (
        call.formats(
            Target(),
            command_list_name=s.name,
            command_list_alias=s.alias,
            command_list_usage=s.usage,
        )
        for s in signatures
    )
    template = call.args.get("F")
    for context in contexts:
        if line := context.expand_or_refuse(_COMMAND if template is None else template):
            call.print(line)
