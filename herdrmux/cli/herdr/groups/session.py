"""`session`: named servers, which tmux chooses with -L."""

import os
import shutil

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.call import VerbCall, print_json, print_table
from herdrmux.cli.herdr.declarations import Argument, Group, Json, Subcommand
from herdrmux.cli.herdr.groups.server import FORCE, is_listening, stop
from herdrmux.cli.herdr.main import attach
from herdrmux.cli.herdr.servers import open_api, session_name, tmux_socket
from herdrmux.cli.herdr.values import SESSION
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.errors import CodedError
from herdrmux.system.connections.sockets import DEFAULT_NAME, is_session_name, named_socket
from herdrmux.system.paths import server_folder_path


def session_names() -> list[str]:
    """Each server that has ever run has a folder, named after its socket."""
    root = server_folder_path(DEFAULT_NAME).parent
    found = {folder.name.rpartition("-")[0]: None for folder in sorted(root.glob("*-*"))}
    names = [
        name
        for name in found
        if is_session_name(name) and server_folder_path(named_socket(name)).is_dir()
    ]
    return list(dict.fromkeys(["default", *map(session_name, names)]))


def _named(call: VerbCall, name: str) -> Invocation:
    try:
        return call.invocation.with_session(name)
    except Failure as failure:
        raise CodedError("invalid_session_name", str(failure)) from None


def _record(call: VerbCall, name: str) -> Json:
    invocation = _named(call, name)
    api = open_api(invocation)
    return {
        "name": name,
        "default": name == "default",
        "running": is_listening(api),
        "socket_path": api.address,
        "session_dir": str(server_folder_path(tmux_socket(invocation))),
    }


def _list(call: VerbCall) -> None:
    sessions = [_record(call, name) for name in session_names()]
    if call.wants_json:
        print_json({"sessions": sessions})
        return
    rows = (
        [s["name"], "running" if s["running"] else "stopped", s["session_dir"], s["socket_path"]]
        for s in sessions
    )
    print_table(("name", "status", "directory", "socket"), rows)


def _stop(call: VerbCall) -> None:
    name = call.values["name"]
    api = open_api(_named(call, name))
    try:
        stop(api, call.values.get("force"))
    except CodedError as error:
        raise CodedError("session_stop_failed", error.message) from None
    _report(call, "stopped", _record(call, name))


def _delete(call: VerbCall) -> None:
    session = _record(call, name := call.values["name"])
    for is_so, reason in (
        (name in ("default", DEFAULT_NAME), "the default session cannot be deleted"),
        (session["running"], f"session {name} is running; stop it first"),
        (not os.path.isdir(session["session_dir"]), f"there is no session {name}"),
    ):
        if is_so:
            raise CodedError("session_delete_failed", reason)
    try:
        shutil.rmtree(session["session_dir"])
    except OSError as error:
        raise CodedError("session_delete_failed", f"{error.filename}: {error.strerror}") from None
    _report(call, "deleted", session)


def _report(call: VerbCall, outcome: str, session: Json) -> None:
    if call.wants_json:
        print_json({outcome: True, "session": session})
    else:
        print(f"{outcome} session {session['name']}")


_NAME = [Argument("name", SESSION, "the server's name; `default` is the one without")]

GROUP = Group(
    "Manage named servers (for tmux's sessions, see workspace)",
    [
        Subcommand("list", "List the servers, running or not", _list),
        Subcommand(
            "attach",
            "Attach to a server, starting it if need be",
            lambda call: attach(_named(call, call.values["name"])),
            _NAME,
        ),
        Subcommand("stop", "Save a server's layout and end it", _stop, [*_NAME, FORCE]),
        Subcommand("delete", "Forget a stopped server's saved state", _delete, _NAME),
    ],
    is_local=True,
)
