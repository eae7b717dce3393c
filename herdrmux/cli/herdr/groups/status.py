"""`status`: this client, and whether its server runs.

For programs, `version` is the herdr version that we speak, because herdr's clients compare it.
"""

import os

from herdrmux import TMUX_VERSION, __version__
from herdrmux.cli.herdr.call import Action, VerbCall, print_json
from herdrmux.cli.herdr.connection import GRACE_SECONDS, HERDR_VERSION, PROTOCOL
from herdrmux.cli.herdr.declarations import Group, Json, Subcommand
from herdrmux.cli.herdr.servers import session_name
from herdrmux.errors import CodedError
from herdrmux.system.connections.sockets import api_socket_path, server_version

CHANNEL = "stable"


def _session(call: VerbCall) -> str | None:
    flags = call.invocation.flags
    if "S" in flags:
        return None
    name = session_name(flags["L"][-1]) if "L" in flags else os.environ.get("HERDR_SESSION")
    return None if name == "default" else name


def _client(call: VerbCall) -> Json:
    return {
        "version": HERDR_VERSION,
        "channel": CHANNEL,
        "protocol": PROTOCOL,
        "binary": os.path.abspath(call.invocation.executable),
        "session": _session(call),
        "herdrmux_version": __version__,
    }


def _server(call: VerbCall) -> Json:
    try:
        pong = call.api.wait("ping", lambda left, is_again: {}, GRACE_SECONDS * 1000)
    except CodedError as error:
        if error.code != "server_not_running":
            raise
        pong = {}
    is_compatible = pong.get("protocol") == PROTOCOL if pong else None
    is_here = pong and not call.api.is_remote
    own = is_here and server_version(call.api.address.removesuffix(api_socket_path("")))
    return {
        "status": "running" if pong else "not_running",
        "running": bool(pong),
        **{key: pong.get(key) for key in ("version", "protocol", "capabilities")},
        "compatible": is_compatible,
        "socket": call.api.address,
        "session": _session(call),
        "restart_needed": is_compatible is False,
        "herdrmux_version": own or None,
    }


def _lines(member: Json) -> list[str]:
    def spelled(value: object) -> object:
        if isinstance(value, bool):
            return "yes" if value else "no"
        return "not running" if value == "not_running" else value

    return [
        f"{key}: {spelled(value)}"
        for key, value in member.items()
        if value is not None and key not in ("running", "capabilities")
    ]


def _for_a_person(member: Json) -> list[str]:
    if not member.get("running", True):
        return ["not running; `herdrmux` starts it", f"socket: {member['socket']}"]
    own = member["herdrmux_version"]
    place = "socket" if "socket" in member else "binary"
    return [
        f"herdrmux {own or 'of an unknown version'}" + ", running" * ("running" in member),
        f"speaks: tmux {TMUX_VERSION}; herdr {member['version']}, protocol {member['protocol']}",
        f"{place}: {member[place]}",
        *[f"`herdrmux upgrade` moves it to {__version__}"] * (own not in (None, __version__)),
    ]


def _all(call: VerbCall) -> None:
    server = _server(call)
    update = {"restart_needed": server["restart_needed"]}
    members = {"client": _client(call), "server": server, "update": update}
    if call.wants_json:
        print_json(members)
        return
    lines = _lines
    if call.is_for_a_person:
        lines = _for_a_person
        del members["update"]
    blocks = ("\n  ".join([f"{name}:", *lines(member)]) for name, member in members.items())
    print(*blocks, sep="\n\n")


def _only(name: str) -> Action:
    def show(call: VerbCall) -> None:
        member = (_server if name == "server" else _client)(call)
        if call.wants_json:
            print_json(member)
        else:
            print(*(_for_a_person if call.is_for_a_person else _lines)(member), sep="\n")

    return show


GROUP = Group(
    "Show whether the server runs, and which version",
    [
        Subcommand("", "Show the client and the server", _all),
        Subcommand("server", "Show the server", _only("server")),
        Subcommand("client", "Show the client", _only("client")),
    ],
)
