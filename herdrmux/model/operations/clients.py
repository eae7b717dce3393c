"""Attaching clients, and what is shown to one client alone."""

import re

from herdrmux.model.client import Client, Message, Overlay
from herdrmux.model.clients.viewport import viewport
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.message_log import log_message
from herdrmux.model.operations.sizing import fit_windows
from herdrmux.model.operations.windows import clear_alerts
from herdrmux.model.session import Session
from herdrmux.model.world import World

_SETTABLE_FLAGS = ("active-pane", "ignore-size", "no-detach-on-destroy", "read-only")
_CONTROL_FLAGS = ("no-output", "wait-exit")
_PAUSE_AFTER = re.compile("pause-after(?:=([0-9]{1,9}).*)?")


def attach_client(world: World, client: Client, session: Session) -> None:
    """Attach a client, or move an attached one."""
    first_time = client.session is None
    if client.session is not session:
        client.last_session = client.session
    client.session, window = session, session.current.window
    session.activity = session.last_attached = world.clock()
    window.latest_client = client
    clear_alerts(window)
    if first_time:
        client.connection.take_terminal()
    world.publish(EventName.CLIENT_SESSION_CHANGED, client=client, session=session)
    if first_time:
        world.publish(EventName.CLIENT_ATTACHED, client=client, session=session)
        if client.control is None and client.has_terminal:
            world.publish(EventName.CLIENT_RESIZED, client=client, session=session)


def detach_client(
    world: World, client: Client, hang_up_parent: bool = False, run: str | None = None
) -> None:
    if client.session is not None:
        how = "detached and SIGHUP" if hang_up_parent else "detached"
        reason = f"{how} (from session {client.session.name})"
        release_client(world, client)
        client.connection.leave(reason, hang_up_parent, run)


def release_client(world: World, client: Client) -> None:
    """Part a client from its session."""
    session = client.session
    set_prompt(world, client, None)
    set_overlay(world, client, None)
    client.session = None
    if session is not None:
        world.publish(EventName.CLIENT_DETACHED, client=client, session=session)


def close_client(world: World, client: Client) -> None:
    if not client.closed:
        release_client(world, client)
        client.closed = True
        world.clients.remove(client)
        world.publish(EventName.CLIENT_CLOSED, client=client)


def note_activity(world: World, client: Client) -> None:
    """A person did something at this client."""
    client.activity = world.clock()
    if (session := client.session) is not None:
        session.activity = client.activity
        if session.current.window.latest_client is not client:
            session.current.window.latest_client = client
            fit_windows(world)  # before the key reaches a program that may ask for its size
            world.publish(EventName.CLIENT_ACTIVE, client=client, session=session)


def resize_client(world: World, client: Client, width: int, height: int) -> None:
    if (width, height) != (client.terminal.width, client.terminal.height):
        client.terminal.width, client.terminal.height = width, height
        note_activity(world, client)
        if client.overlay is not None:
            client.overlay.resize(client)
        world.publish(EventName.CLIENT_RESIZED, client=client, session=client.session)


def set_client_flags(world: World, client: Client, flags: str) -> None:
    """Take a list such as `read-only,!ignore-size`. A read-only client cannot free itself."""
    control = client.control
    for word in flags.split(","):
        flag, wanted = word.removeprefix("!"), not word.startswith("!")
        if control is not None and (match := _PAUSE_AFTER.fullmatch(flag)):
            control.pause_after = int(match[1] or 0) if wanted else None
        elif word != "!read-only" and flag in _SETTABLE_FLAGS + _CONTROL_FLAGS * bool(control):
            (client.flags.add if wanted else client.flags.discard)(flag)
    world.publish(EventName.CLIENT_CHANGED, client=client)


def toggle_read_only(world: World, client: Client) -> None:
    both = {"read-only", "ignore-size"}
    client.flags = client.flags - both if "read-only" in client.flags else client.flags | both
    world.publish(EventName.CLIENT_CHANGED, client=client)


def pan_client(world: World, client: Client, right: int, down: int) -> None:
    """Move a client's view of a window that is larger than it, and stop following the cursor."""
    if client.session is not None:
        window, view = client.session.current.window, viewport(client)
        client.pan = window.id, view.x + right, view.y + down
        view = viewport(client)  # which stops at the window's edges
        client.pan = window.id, view.x, view.y
        world.publish(EventName.CLIENT_CHANGED, client=client)


def follow_cursor(world: World, client: Client) -> None:
    client.pan = None
    world.publish(EventName.CLIENT_CHANGED, client=client)


def suspend_client(world: World, client: Client) -> None:
    """Something else has its terminal for now."""
    client.flags.add("suspended")
    world.publish(EventName.CLIENT_CHANGED)  # to everyone, since it has no say in sizes any more


def resume_client(world: World, client: Client) -> None:
    if "suspended" in client.flags:
        client.flags.remove("suspended")
        note_activity(world, client)
        world.publish(EventName.CLIENT_RESUMED, client=client)


def lock_client(client: Client) -> None:
    command = client.session.options.text("lock-command") if client.session else ""
    if command and "suspended" not in client.flags:
        client.connection.lock(command)


def set_key_table(world: World, client: Client, name: str | None) -> None:
    if name != client.key_table:
        client.key_table = name
        world.publish(EventName.CLIENT_CHANGED, client=client)


def show_message(
    world: World,
    client: Client,
    text: str,
    milliseconds: int | None = None,
    literal: bool = True,
    ignores_keys: bool = False,
    logged: str = "",
) -> None:
    """The log keeps `logged` in its place, if that is given."""
    if client.control is not None:
        client.connection.write(f"%message {text}\n")
        return
    log_message(world, client, logged or text)
    if milliseconds is None:
        milliseconds = (client.session.options if client.session else world.session_options).number(
            "display-time"
        )
    client.message = Message(text, milliseconds / 1000, literal, ignores_keys and milliseconds > 0)
    world.publish(EventName.MESSAGE_SHOWN, client=client, detail=text)


def clear_message(world: World, client: Client) -> None:
    if client.message is not None:
        client.message = None
        world.publish(EventName.CLIENT_CHANGED, client=client)


def set_prompt(world: World, client: Client, prompt: Overlay | None) -> None:
    old, client.prompt = client.prompt, prompt
    _replaced(world, client, old, prompt)


def set_overlay(world: World, client: Client, overlay: Overlay | None) -> None:
    old, client.overlay = client.overlay, overlay
    _replaced(world, client, old, overlay)
    if old is not overlay:
        world.publish(EventName.OVERLAY_CHANGED, client=client)


def _replaced(world: World, client: Client, old: Overlay | None, new: Overlay | None) -> None:
    if new is not None:
        client.message = None
    if old is not None:
        old.close()
    if old is not new:
        world.publish(EventName.CLIENT_CHANGED, client=client)
