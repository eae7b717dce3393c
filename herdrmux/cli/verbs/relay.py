"""`herdrmux relay`: the far end of an ssh connection. machines/ssh.py is the near one."""

import _socket
import json
import os
import threading
from contextlib import suppress

from herdrmux import __version__
from herdrmux.cli.failure import Failure
from herdrmux.cli.launcher import converse, reach_server, socket_path
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.system.connections.sockets import api_socket_path
from herdrmux.system.own_process.environment import original_environment
from herdrmux.wire.relay_protocol import MARK, VERSION


def main(invocation: Invocation, _: str) -> int:
    if os.isatty(0) or invocation.command[1:]:
        raise Failure("another machine's herdrmux runs this through ssh; see `herdrmux machine -h`")
    try:
        with open(0, "rb", buffering=0, closefd=False) as lines:
            request = dict(json.loads(lines.readline(1 << 20)))
        if request["version"] != VERSION:
            raise Failure("the versions differ")
        invocation = invocation.with_session(request["session"])
        path, service = socket_path(invocation), request["service"]
        if service == "command":
            invocation.command, invocation.flags["u"] = request["words"], [""]
            _greet()
            return converse(path, invocation)
        connection = reach_server(path, invocation, bool(request.get("start")))
        if service == "api":
            connection.close()
            connection = _socket.socket(_socket.AF_UNIX)
            connection.connect(api_socket_path(path))
    except (ValueError, TypeError, KeyError, OSError) as error:
        _greet(error=repr(error))
        return 1
    except Failure as failure:
        if request.get("service") == "command" and request["version"] == VERSION:
            raise
        _greet(error=str(failure))
        return 1
    variables = {os.fsdecode(k): os.fsdecode(v) for k, v in original_environment().items()}
    _greet(**{"environment": variables, "directory": os.getcwd()} if service == "screen" else {})
    threading.Thread(target=_pass_requests, args=(connection,), daemon=True).start()
    _copy(connection.fileno(), 1)
    return 0


def _greet(**more: object) -> None:
    _write(
        1, MARK + json.dumps({"version": VERSION, "herdrmux": __version__, **more}).encode() + b"\n"
    )


def _pass_requests(connection: _socket.socket) -> None:
    _copy(0, connection.fileno())
    with suppress(OSError):
        connection.shutdown(_socket.SHUT_WR)


def _copy(source: int, target: int) -> None:
    with suppress(OSError):
        while data := os.read(source, 1 << 16):
            _write(target, data)


def _write(target: int, data: bytes) -> None:
    while data:
        data = data[os.write(target, data) :]
