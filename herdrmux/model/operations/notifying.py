"""Telling a person of something, by the ways that `@agent-notify` names.

`notify` also publishes `notification`, whose detail is the title, a line break and the body. From
that the server runs `@agent-notify-command`, and tells the clients of other machines.
"""

import re

from herdrmux.agents.detection.reading import printable
from herdrmux.model.client import Client
from herdrmux.model.clients.program import program_of
from herdrmux.model.event_names import EventName
from herdrmux.model.operations.clients import show_message
from herdrmux.model.operations.message_log import log_message
from herdrmux.model.pane import Pane
from herdrmux.model.targets.target import Target, target_of_window
from herdrmux.model.variables.context import FormatContext
from herdrmux.model.world import World
from herdrmux.wire.screen_protocol import REMOTE

MAX_TITLE_LENGTH = 80
MAX_BODY_LENGTH = 240
MESSAGE_MILLISECONDS = 4000
PLACE = "in "  # a body that starts so goes on from its title

_DEFAULT_WAYS = "message,desktop"
_SEQUENCE_OF_TERMINAL = {
    "kitty": "osc99",
    "ghostty": "osc777",
    "wezterm": "osc777",
    "foot": "osc777",
    "iterm": "osc9",
}


def notify(
    world: World, title: str, body: str = "", pane: Pane | None = None, is_private: bool = False
) -> str:
    """Returns `shown`, or why not: `disabled` or `no_foreground_client`. The text may be anyone's.

    The options are read for `pane`, so a window or a session may have its own. A private body
    stays out of the log of messages.
    """
    title, body = printable(title, MAX_TITLE_LENGTH), printable(body, MAX_BODY_LENGTH)
    if not is_wanted(world, pane):
        return "disabled"
    clients = [each for each in world.attached() if not each.control and REMOTE not in each.flags]
    latest = max(clients, key=lambda client: client.activity, default=None)
    for client in clients:
        notify_client(world, client, title, body, pane, client is latest, is_private)
    world.next_number("notice")
    world.publish(EventName.NOTIFICATION, pane=pane, detail=f"{title}\n{body}")
    has_command = setting(world, "@agent-notify-command", pane)
    return "shown" if world.attached() or has_command else "no_foreground_client"


def notify_client(
    world: World,
    client: Client,
    title: str,
    body: str,
    pane: Pane | None,
    aloud: bool,
    is_private: bool,
) -> None:
    """Every client shows the message, but one person needs only one sound and one pop-up."""
    ways, program, text = _ways(world, pane), program_of(client), _one_line(title, body)
    logged = title if is_private else text
    if "message" in ways:
        if "suspended" in client.flags and program is not None:
            program.tell("message", text)  # it may be showing another machine
        elif client.prompt is None:
            least = client.session.options.number("display-time") if client.session else 0
            milliseconds = least and max(least, MESSAGE_MILLISECONDS)
            show_message(world, client, text, milliseconds, logged=logged)
        else:
            log_message(world, client, logged)
    if aloud and program is not None:
        if "desktop" in ways:
            ways.add(_desktop_way(client))
        number = world.next_number("desktop-notice")
        sequence = "".join(_sequence(way, title, body, number) for way in sorted(ways))
        program.tell("notify", sequence, [title, body] if "system" in ways else None)


def _one_line(title: str, body: str) -> str:
    return f"{title}{' ' if body.startswith(PLACE) else ': '}{body}" if body else title


def is_wanted(world: World, pane: Pane | None = None) -> bool:
    return bool(_ways(world, pane))


def setting(world: World, name: str, pane: Pane | None = None) -> str:
    target = target_of_window(world, pane.window, pane) if pane and not pane.closed else None
    return (FormatContext(world).at(target or Target()).option(name) or "").strip()


def _ways(world: World, pane: Pane | None) -> set[str]:
    """Empty only when switched off: a word that is no way, such as `command`, adds nothing."""
    words = re.findall(r"[^\s,]+", setting(world, "@agent-notify", pane).lower())
    if not words or words[0] in ("on", "yes", "true", "1"):
        words = _DEFAULT_WAYS.split(",")
    return set() if words[0] in ("off", "no", "false", "0") else set(words)


def _desktop_way(client: Client) -> str:
    terminal = client.terminal
    known = (terminal.program or terminal.name).lower()
    return next((way for name, way in _SEQUENCE_OF_TERMINAL.items() if name in known), "system")


def _sequence(way: str, title: str, body: str, number: int) -> str:
    if way == "osc9":
        # Digits and a semicolon at its start would make it one of ConEmu's commands.
        return f"\x1b]9;{_one_line(title.replace(';', ','), body)}\x1b\\"
    if way == "osc99":
        start = f"\x1b]99;i=herdrmux-{number}"
        return f"{start}:d=0;{title}\x1b\\{start}:d=1:p=body;{body}\x1b\\"
    if way == "osc777":
        return f"\x1b]777;notify;{title.replace(';', ',')};{body.replace(';', ',')}\x1b\\"
    return "\a" if way == "bell" else ""
