"""Attaching, moving and detaching clients."""

from herdrmux.commands.launching import start_directory
from herdrmux.commands.running.call import Call, required
from herdrmux.commands.running.registry import PANE, SESSION, command
from herdrmux.errors import UserError
from herdrmux.model.client import Client
from herdrmux.model.operations import clients
from herdrmux.model.operations.access import is_onlooker
from herdrmux.model.operations.layouts import unzoomed
from herdrmux.model.operations.panes import select_pane
from herdrmux.model.operations.sessions import session_beside
from herdrmux.model.operations.windows import select_window
from herdrmux.model.targets.target import Target


def check_can_attach(call: Call, client: Client) -> None:
    if client.session is not None or "control-mode" in client.flags:
        return
    ttys = {
        pane.process.tty for pane in call.world.panes.values() if pane.process and not pane.exit
    }
    if client.environment.get("TMUX") and client.terminal.tty in ttys:
        raise UserError("sessions should be nested with care, unset $TMUX to force")
    if not client.has_terminal:
        raise UserError("open terminal failed: not a terminal")
    if client.terminal.name in ("", "dumb", "unknown"):
        raise UserError("open terminal failed: terminal does not support clear")


def _find(call: Call, text: str | None) -> Target:
    kind = PANE if text and (text == "=" or any(char in text for char in ":.%")) else SESSION
    return call.runner.find(kind, text, call.origin, prefer_unattached=kind is SESSION)


def _go_to(call: Call, client: Client, target: Target) -> None:
    world, session = call.world, required(target.session, "session")
    if target.link is not None and target.pane is not None:
        if target.pane is not target.link.window.active:
            with unzoomed(world, target.link.window, restore="Z" in call.args):
                select_pane(world, target.pane)
        select_window(world, target.link)
    call.make_current(Target.of_session(session))
    if "E" not in call.args:
        session.environment.refresh(session.options.items("update-environment"), client.environment)
    clients.attach_client(world, client, session)


def attach(call: Call, target: Target, detach_others: bool, hang_up: bool) -> None:
    world, client, session = call.world, call.caller, required(target.session, "session")
    if client is None:
        return
    check_can_attach(call, client)
    if "c" in call.args:
        session.directory = start_directory(call)
    clients.set_client_flags(world, client, call.args.get("f") or "")
    if "r" in call.args:
        clients.set_client_flags(world, client, "read-only,ignore-size")
    for other in world.attached(session) if detach_others or hang_up else ():
        if other is not client:
            clients.detach_client(world, other, hang_up)
    _go_to(call, client, target)


@command(
    "attach-session",
    "attach",
    flags="c:dEf:rt:x",
    usage="[-dErx] [-c working-directory] [-f flags] [-t target-session]",
    read_only=True,
)
def attach_session(call: Call) -> None:
    """Show a session on this terminal."""
    if not call.world.sessions:
        raise UserError("no sessions")
    attach(call, _find(call, call.args.get("t")), "d" in call.args, "x" in call.args)


@command(
    "switch-client",
    "switchc",
    flags="lc:EFnpt:rT:Z",
    usage="[-ElnprZ] [-c target-client] [-t target-session] [-T key-table]",
    client_flag="c",
    read_only=True,
)
def switch_client(call: Call) -> None:
    """Move a client to another session, or with -T to another key table."""
    world, args, client = call.world, call.args, required(call.client, "client")
    target = _find(call, args.get("t"))
    if "r" in args:
        if any(each and is_onlooker(world, each) for each in (client, call.caller)):
            raise UserError("client is read-only")
        clients.toggle_read_only(world, client)
    if (table := args.get("T")) is not None:
        if table not in world.key_tables:
            raise UserError(f"table {table} doesn't exist")
        clients.set_key_table(world, client, table)
        return
    current = required(client.session, "session")
    for flag, which, step in (("n", "next", 1), ("p", "previous", -1), ("l", "last", 0)):
        if flag in args:
            session = session_beside(world, current, step) if step else client.last_session
            if session is None:
                raise UserError(f"can't find {which} session")
            target = Target(session)
            break
    _go_to(call, client, target)
    if call.origin.key is None:  # a key has settled its table already, and may be repeating
        clients.set_key_table(world, client, None)


@command(
    "detach-client",
    "detach",
    flags="aE:s:t:P",
    usage="[-aP] [-E shell-command] [-s target-session] [-t target-client]",
    source=SESSION,
    lenient=True,
    client_flag="t",
    read_only=True,
)
def detach_client(call: Call) -> None:
    """Detach a client, all the others (-a), or all those of a session (-s)."""
    world, args, client = call.world, call.args, required(call.client, "client")
    leaving = [client]
    if "s" in args:
        session = call.source.session
        leaving = world.attached(session) if session else []
    elif "a" in args:
        leaving = [other for other in world.attached() if other is not client]
    if "E" in args and call.caller and call.runner.is_from_onlooker(call.origin):
        _refuse_other_users(call.caller, leaving)
    for each in leaving:
        clients.detach_client(world, each, "P" in args, args.get("E"))


def _refuse_other_users(guest: Client, leaving: list[Client]) -> None:
    """The command of -E runs as each client's own user."""
    if any(each.uid != guest.uid for each in leaving):
        raise UserError("client is read-only")
