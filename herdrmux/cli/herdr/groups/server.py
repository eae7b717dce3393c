"""`server`: running, stopping and replacing the server."""

import os
import sys
import time
from contextlib import suppress

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.call import VerbCall, print_table
from herdrmux.cli.herdr.connection import ApiClient, Deadline, Dropped
from herdrmux.cli.herdr.declarations import Flag, Group, Json, Subcommand, Value
from herdrmux.cli.herdr.servers import tmux_socket
from herdrmux.cli.herdr.values import NUMBER, PATH
from herdrmux.cli.tmux.start import start_server
from herdrmux.errors import CodedError
from herdrmux.system.connections.sockets import api_socket_path

STOP_TIMEOUT_MS = 30_000
_POLL_SECONDS = 0.02


def is_listening(api: ApiClient) -> bool:
    try:
        api.connect().close()
    except CodedError:
        return False
    return True


def stop(api: ApiClient, force: bool | None) -> None:
    """Returns once the socket is dead."""
    with suppress(Dropped):
        api.exchange("server.stop", {"force": force or None})
    deadline = Deadline(STOP_TIMEOUT_MS)
    while is_listening(api):
        if not deadline.left:
            raise CodedError("timeout", "the server is still running")
        time.sleep(_POLL_SECONDS)


def hand_off(call: VerbCall, params: Json) -> Json:
    """The old server may speak another protocol: replacing it is the cure for that."""
    executable = params.get(
        "import_exe", None if call.api.is_remote else call.invocation.executable
    )
    executable = executable and call.path(executable)
    result = call.api.exchange("server.live_handoff", params | {"import_exe": executable})
    call.api.call("ping")
    return result


def _run(call: VerbCall) -> None:
    path = tmux_socket(call.invocation)
    own, inherited = api_socket_path(os.path.abspath(path)), os.environ.get("HERDR_SOCKET_PATH")
    if inherited and inherited != own and not {"S", "L"} & call.invocation.flags.keys():
        print(f"the API socket will be {own}, not HERDR_SOCKET_PATH", file=sys.stderr, flush=True)
    call.invocation.flags["D"] = [""]
    start_server(path, call.invocation).close()  # returns only if one is there already
    raise Failure(f"a server is already running on {path}")


def _live_handoff(call: VerbCall) -> None:
    result = hand_off(call, call.values)
    if call.is_for_a_person:
        print("A new server has taken over; every pane kept running.")
    else:
        call.show(result)


def _manifests(call: VerbCall) -> None:
    result = call.send("server.agent_manifests")
    if call.wants_json:
        call.show(result)
        return
    fields = ("agent", "active_version", "source", "warning")
    rows = ([*map(each.get, fields)] for each in result["manifests"])
    print_table(("AGENT", "VERSION", "SOURCE", "WARNING"), rows)


def _update_manifests(call: VerbCall) -> None:
    from herdrmux.cli.verbs.manifest import update

    outcomes = update(call.invocation, tmux_socket(call.invocation), None)
    problems = [outcome.error for outcome in outcomes if outcome.error]
    if problems:
        raise CodedError("agent_manifest_update_failed", "; ".join(problems))
    _manifests(call)


FORCE = Flag("--force", None, "stop even if the layout cannot be saved")
_HANDING_OFF = (
    Flag("--import-exe", PATH, "the herdrmux to change to; default: this one"),
    Flag("--expected-protocol", NUMBER, "refuse a new server with another protocol"),
    Flag("--expected-version", Value("VERSION"), "refuse a new server of another version"),
)

GROUP = Group(
    "Run, stop or replace the server",
    [
        Subcommand(
            "",
            "Run a server in the foreground, even with no workspace",
            _run,
            [Flag("--listen", None, "changes nothing: the server listens only on its sockets")],
            is_local=True,
        ),
        Subcommand(
            "stop",
            "Save the layout and end every pane",
            lambda call: stop(call.api, call.values.get("force")),
            [FORCE],
            details="The next attach brings the layout and the agents' conversations back.",
        ),
        Subcommand(
            "live-handoff", "Replace the server; panes live on", _live_handoff, _HANDING_OFF
        ),
        Subcommand("restart", "The same as live-handoff", _live_handoff, _HANDING_OFF),
        Subcommand("reload-config", "Read the config files again", "server.reload_config"),
        Subcommand("agent-manifests", "List the manifests in force", _manifests),
        Subcommand("reload-agent-manifests", "Read them again", "server.reload_agent_manifests"),
        Subcommand(
            "update-agent-manifests",
            "Fetch newer ones from the catalog",
            _update_manifests,
            is_local=True,
        ),
    ],
)
