"""Refreshing, suspending and locking clients, and who may be one."""

import pwd
import re

from herdrmux.commands.running.call import Call, required
from herdrmux.commands.running.registry import PANE, SESSION, command
from herdrmux.errors import UserError
from herdrmux.language.numbers import parse_number
from herdrmux.model.client import Client
from herdrmux.model.clients.control import ControlState
from herdrmux.model.event_names import EventName
from herdrmux.model.operations import access, clients, control
from herdrmux.model.operations.clipboard import request_clipboard
from herdrmux.model.operations.layouts import MAX_WINDOW_SIZE
from herdrmux.model.operations.sizing import fit_every_window
from herdrmux.model.pane import Pane
from herdrmux.system.users import user_name
from herdrmux.terminal.sequences.osc_colours import parse_x11_colour

_SIZE = re.compile(r"(?:@([0-9]{1,10}):)?([0-9]{1,10})[x,]([0-9]{1,10})")
_WINDOW = re.compile(r"@([0-9]{1,10})")
_ABOUT_PANE = re.compile(r"%([0-9]{1,10}):(.*)", re.DOTALL)
_COLOUR_REPORT = re.compile(r"\x1b\]1([01]);([ -~]+)")
_PANS = {"L": (-1, 0), "R": (1, 0), "U": (0, -1), "D": (0, 1)}


@command(
    "refresh-client",
    "refresh",
    flags="A:B:cC:Df:r:F:l::LRSt:U",
    args=(0, 1),
    usage="[-cDlLRSU] [-A pane:state] [-B name:what:format] [-C XxY] [-f flags] [-r "
    "pane:report] [-t target-client] [adjustment]",
    client_flag="t",
    after_hook=True,
)
def refresh_client(call: Call) -> None:
    """Redraw a client, move its view of a large window, or set its flags, size or subscriptions."""
    world, args, client = call.world, call.args, required(call.client, "client")
    if any(flag in args for flag in "cLRUD"):
        _pan(call, client)
    elif "l" in args:
        _ask_for_clipboard(call, client)
    else:
        for flag in "Ff":
            if flag in args:
                clients.set_client_flags(world, client, args.get(flag) or "")
        _take_report(call, args.get("r") or "")
        if any(flag in args for flag in "ABC"):
            _set_up_control(call, client)
            return
        world.publish(EventName.CLIENT_REFRESHED, client=client)
        if "S" not in args:
            call.services.displays.redraw(client)


def _pan(call: Call, client: Client) -> None:
    cells = parse_number(call.args[0], 1, what="adjustment") if len(call.args) else 1
    if "c" in call.args:
        clients.follow_cursor(call.world, client)
    else:
        x, y = next(direction for flag, direction in _PANS.items() if flag in call.args)
        clients.pan_client(call.world, client, x * cells, y * cells)


def _ask_for_clipboard(call: Call, client: Client) -> None:
    name = call.args.get("l")
    pane = call.runner.find(PANE, name, call.origin).pane if name else None
    request_clipboard(call.world, client, pane)


def _about_pane(call: Call, text: str) -> tuple[Pane | None, str]:
    """Split `%1:rest`. Like tmux, the callers ignore one that names no pane."""
    match = _ABOUT_PANE.match(text)
    return (call.world.panes.get(int(match[1])), match[2]) if match else (None, "")


def _take_report(call: Call, text: str) -> None:
    pane, report = _about_pane(call, text)
    match = _COLOUR_REPORT.match(report)
    if pane and match and (colour := parse_x11_colour(match[2])) is not None:
        setattr(pane.screen.settings, "background" if match[1] == "1" else "foreground", colour)


def _set_up_control(call: Call, client: Client) -> None:
    world, args, state = call.world, call.args, client.control
    if state is None:
        raise UserError("not a control client")
    if "A" in args:
        for pane, action in (_about_pane(call, text) for text in args.all("A")):
            if pane and action in ("on", "off"):
                control.turn_pane(world, client, pane, action == "on")
            elif pane and action == "pause":
                control.pause_pane(world, client, pane)
            elif pane and action == "continue":
                control.continue_pane(world, client, pane)
    elif "B" in args:
        for text in args.all("B"):
            control.subscribe(state, text)
    else:
        _set_size(client, state, args.get("C") or "")
        fit_every_window(world)
    world.publish(EventName.CLIENT_CHANGED, client=client)


def _set_size(client: Client, state: ControlState, text: str) -> None:
    if match := _SIZE.match(text):
        size = int(match[2]), int(match[3])
        if not 1 <= min(size) <= max(size) <= MAX_WINDOW_SIZE:
            raise UserError("size too small or too big")
        if match[1] is None:
            client.terminal.width, client.terminal.height = size
        else:
            state.window_sizes[int(match[1])] = size
        state.has_size = True
    elif match := _WINDOW.match(text):
        state.window_sizes.pop(int(match[1]), None)
    else:
        raise UserError("bad size argument")


@command("suspend-client", "suspendc", flags="t:", usage="[-t target-client]", client_flag="t")
def suspend_client(call: Call) -> None:
    """Stop a client as Ctrl+Z would, returning to its shell."""
    required(call.client, "client").connection.suspend()


@command(
    "lock-client", "lockc", flags="t:", usage="[-t target-client]", client_flag="t", after_hook=True
)
def lock_client(call: Call) -> None:
    """Run `lock-command` on a client's terminal."""
    clients.lock_client(required(call.client, "client"))


@command(
    "lock-session",
    "locks",
    flags="t:",
    usage="[-t target-session]",
    target=SESSION,
    after_hook=True,
)
def lock_session(call: Call) -> None:
    """Lock each client of a session."""
    for client in call.world.attached(call.session):
        clients.lock_client(client)


@command("lock-server", "lock", after_hook=True)
def lock_server(call: Call) -> None:
    """Lock every client."""
    for client in call.world.attached():
        clients.lock_client(client)


@command("server-access", flags="adlrw", args=(0, 1), usage="[-adlrw] [-t target-pane] [user]")
def server_access(call: Call) -> None:
    """Let another user connect (-a), read-only (-r) or not (-w); revoke that (-d); or list (-l)."""
    world, args = call.world, call.args
    if "l" in args:
        for uid, may_write in sorted({**world.guests, world.facts.uid: True}.items()):
            if uid != 0:
                call.print(f"{user_name(uid) or 'unknown'} ({'W' if may_write else 'R'})")
        return
    if not len(args):
        raise UserError("missing user argument")
    user = _guest_named(call, call.expand(args[0]))
    for first, second in ("ad", "rw"):
        if first in args and second in args:
            raise UserError(f"-{first} and -{second} cannot be used together")
    known = user.pw_uid in world.guests
    if "d" in args:
        if not known:
            raise UserError(f"user {user.pw_name} not found")
        access.revoke(world, user.pw_uid)
    elif "a" in args and known:
        raise UserError(f"user {user.pw_name} is already added")
    elif any(flag in args for flag in "arw"):
        access.admit(world, user.pw_uid, may_write="r" not in args)


def _guest_named(call: Call, name: str) -> pwd.struct_passwd:
    try:
        user = pwd.getpwnam(name)
    except (KeyError, ValueError):
        raise UserError(f"unknown user: {name}") from None
    if user.pw_uid in (0, call.world.facts.uid):
        raise UserError(f"{user.pw_name} owns the server, can't change access")
    return user
