"""Making, naming and ending sessions, and the server."""

from herdrmux.commands.families.attaching import attach, check_can_attach
from herdrmux.commands.launch_plan import plan_launch
from herdrmux.commands.launching import (
    print_if_asked,
    start_directory,
    start_new_pane,
)
from herdrmux.commands.running.call import Call
from herdrmux.commands.running.registry import SESSION, command
from herdrmux.errors import UserError
from herdrmux.language.numbers import parse_number
from herdrmux.model.client import Client
from herdrmux.model.environment import Environment
from herdrmux.model.event_names import EventName
from herdrmux.model.operations import closing, sessions
from herdrmux.model.operations.clients import attach_client, set_client_flags
from herdrmux.model.operations.layouts import MAX_WINDOW_SIZE
from herdrmux.model.operations.sizing import default_size
from herdrmux.model.operations.windows import clear_alerts, create_window, name_new_window
from herdrmux.model.session import Session
from herdrmux.model.targets.target import Target


@command(
    "new-session",
    "new",
    flags="Ac:dDe:EF:f:n:Ps:t:x:Xy:",
    args=(0, None),
    usage="[-AdDEPX] [-c start-directory] [-e environment] [-F format] [-f flags] [-n window-name] "
    "[-s session-name] [-t target-session] [-x width] [-y height] [shell-command [argument ...]]",
    target=SESSION,
    lenient=True,
    differs="A relative -c directory is stored as an absolute path, so later windows find it.",
)
async def new_session(call: Call) -> None:
    """Make a session, and attach to it unless -d is given."""
    world, args = call.world, call.args
    if "t" in args and (len(args) or "n" in args):
        raise UserError("command or window name given with target")
    given = args.get("s")
    name = None if given is None else sessions.clean_session_name(call.expand(given, Target()))
    existing = world.session_named(name) if name is not None else call.target.session
    if "A" in args and existing is not None:
        attach(call, Target.of_session(existing), detach_others="D" in args, hang_up="X" in args)
        return
    if name is not None and existing is not None:
        raise UserError(f"duplicate session: {name}")
    client = None if "d" in args else call.caller
    if client is not None:
        check_can_attach(call, client)

    size, group = _first_size(call, client), _group_name(call)
    directory = start_directory(call)
    session = sessions.create_session(
        world, name, directory, _environment(call), f"{group}-" if group else ""
    )
    if "x" in args or "y" in args:
        session.options.own["default-size"] = "{}x{}".format(*size)
    if group is not None and "t" in args and call.target.session is not None:
        sessions.join_group(world, call.target.session, group)
    if group not in world.groups:
        launch, window_name = plan_launch(session, directory, call.args.strings), args.get("n")
        window = create_window(world, session, None, size, launch=launch, name=window_name).window
        if window_name:  # a format about the new session, which only now is whole
            name_new_window(window, call.expand(window_name, Target(session)))
        await start_new_pane(call, session, window.active, "create window failed")
    else:  # tmux makes a window and drops it, and scripts can see that in later ids
        world.next_number("window")
        world.next_number("pane")
    if group is not None:
        sessions.join_group(world, session, group)
    world.publish(EventName.SESSION_CREATED, session=session)
    if session.closed:
        return

    call.hook_target = Target.of_session(session)
    if "d" not in args:
        call.origin.current = call.hook_target
    print_if_asked(call, Target(session), "#{session_name}:")
    if client is not None and not client.closed:
        set_client_flags(world, client, args.get("f") or "")
        attach_client(world, client, session)
    await call.runner.after(call, "after-new-session")


def _group_name(call: Call) -> str | None:
    given, member = call.args.get("t"), call.target.session
    if given is None:
        return None
    if member is None:
        return sessions.clean_session_name(given)
    return member.group.name if member.group else member.name


def _environment(call: Call) -> Environment:
    environment = Environment()
    if call.caller is not None and "E" not in call.args:
        environment.refresh(
            call.world.session_options.items("update-environment"), call.caller.environment
        )
    environment.put(call.args.all("e"))
    return environment


def _first_size(call: Call, client: Client | None) -> tuple[int, int]:
    options, caller = call.world.session_options, call.caller
    size = list(default_size(options.text("default-size")))
    callers = (caller.terminal.width, caller.terminal.height) if caller else (80, 24)
    for axis, (flag, what) in enumerate((("x", "width"), ("y", "height"))):
        if (text := call.args.get(flag)) is not None:
            size[axis] = callers[axis] if text == "-" else parse_number(text, 1, 65535, what)
    if client is not None and client.has_terminal:
        size = [callers[0], max(callers[1] - (options.text("status") != "off"), 1)]
    return min(size[0], MAX_WINDOW_SIZE), min(size[1], MAX_WINDOW_SIZE)


@command("has-session", "has", flags="t:", usage="[-t target-session]", target=SESSION)
def has_session(call: Call) -> None:
    """Succeed if the session exists."""


@command(
    "rename-session",
    "rename",
    flags="t:",
    args=(1, 1),
    usage="[-t target-session] new-name",
    target=SESSION,
    after_hook=True,
)
def rename_session(call: Call) -> None:
    """Rename a session."""
    sessions.rename_session(call.world, call.session, call.expand(call.args[0]))


@command("kill-session", flags="aCt:", usage="[-aC] [-t target-session]", target=SESSION)
def kill_session(call: Call) -> None:
    """End a session, or with -a all the others. -C only clears its alerts."""
    world, session = call.world, call.session
    doomed: list[Session] = [session]
    if "C" in call.args:
        doomed = []
        for link in session.links.values():
            clear_alerts(link.window)
        world.publish(EventName.SESSION_CHANGED, session=session)
    elif "a" in call.args:
        doomed = [other for other in world.sessions_by_name if other is not session]
    for each in doomed:
        closing.kill_session(world, each)


@command("start-server", "start")
def start_server(call: Call) -> None:
    """Start the server if it is not running."""


@command("kill-server")
def kill_server(call: Call) -> None:
    """End the server and all its sessions."""
    call.services.lifetime.stop()
