"""Sending a `task` verb's request."""

import os
import time
from typing import Any

from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.connection import Deadline
from herdrmux.cli.herdr.declarations import Json
from herdrmux.cli.herdr.groups.server import is_listening
from herdrmux.cli.herdr.servers import tmux_socket
from herdrmux.cli.tmux.start import start_server
from herdrmux.system.connections.sockets import api_socket_path

_START_MS, _POLL_SECONDS = 15_000, 0.02


def send(call: VerbCall, method: str, /, **more: Any) -> Json:
    if not call.api.is_remote:
        if "cwd" not in call.values:
            call.values["cwd"] = call.path(".")
        _have_server(call)
    return call.send(method, **more)


def _have_server(call: VerbCall) -> None:
    """Tasks outlive servers, so one is started if need be. With no session, it ends when we do."""
    path = tmux_socket(call.invocation)
    if call.api.address != api_socket_path(os.path.abspath(path)) or is_listening(call.api):
        return
    start_server(path, call.invocation).detach()
    deadline = Deadline(_START_MS)
    while deadline.left and not is_listening(call.api):
        time.sleep(_POLL_SECONDS)
