"""Attaching clients, and what is shown to one client alone."""

from herdrmux.model.client import Client, Message, Overlay
from herdrmux.model.operations.windows import clear_alerts
from herdrmux.model.session import Session
from herdrmux.model.world import World

SETTABLE_FLAGS = ("active-pane", "ignore-size", "no-detach-on-destroy", "read-only")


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
    world.publish("client-session-changed", client=client, session=session)
    if first_time:
        world.publish("client-attached", client=client, session=session)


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
        world.publish("client-detached", client=client, session=session)


def close_client(world: World, client: Client) -> None:
    if not client.closed:
        release_client(world, client)
        client.closed = True
        world.clients.remove(client)
        world.publish("client-closed", client=client)


def note_activity(world: World, client: Client) -> None:
    """A person did something at this client."""
    client.activity = world.clock()
    if (session := client.session) is not None:
        session.activity = client.activity
        if session.current.window.latest_client is not client:
            session.current.window.latest_client = client
            world.publish("client-active", client=client, session=session)


def resize_client(world: World, client: Client, width: int, height: int) -> None:
    if (width, height) != (client.terminal.width, client.terminal.height):
        client.terminal.width, client.terminal.height = width, height
        note_activity(world, client)
        if client.overlay is not None:
            client.overlay.resize(client)
        world.publish("client-resized", client=client, session=client.session)


def set_client_flags(world: World, client: Client, flags: str) -> None:
    """Take a list such as `read-only,!ignore-size`. A read-only client cannot free itself."""
    for flag in flags.split(","):
        if flag in SETTABLE_FLAGS:
            client.flags.add(flag)
        elif flag[:1] == "!" and flag[1:] in SETTABLE_FLAGS and flag != "!read-only":
            client.flags.discard(flag[1:])
    world.publish("client-changed", client=client)


def set_key_table(world: World, client: Client, name: str | None) -> None:
    if name != client.key_table:
        client.key_table = name
        world.publish("client-changed", client=client)


def show_message(
    world: World,
    client: Client,
    text: str,
    milliseconds: int | None = None,
    literal: bool = True,
    ignores_keys: bool = False,
) -> None:
    if milliseconds is None:
        milliseconds = (client.session.options if client.session else world.session_options).number(
            "display-time"
        )
    client.message = Message(text, milliseconds / 1000, literal, ignores_keys and milliseconds > 0)
    world.publish("message-shown", client=client, detail=text)


def clear_message(world: World, client: Client) -> None:
    if client.message is not None:
        client.message = None
        world.publish("client-changed", client=client)


def set_prompt(world: World, client: Client, prompt: Overlay | None) -> None:
    old, client.prompt = client.prompt, prompt
    _replaced(world, client, old, prompt)


def set_overlay(world: World, client: Client, overlay: Overlay | None) -> None:
    old, client.overlay = client.overlay, overlay
    _replaced(world, client, old, overlay)


def _replaced(world: World, client: Client, old: Overlay | None, new: Overlay | None) -> None:
    if new is not None:
        client.message = None
    if old is not None:
        old.close()
    if old is not new:
        world.publish("client-changed", client=client)
