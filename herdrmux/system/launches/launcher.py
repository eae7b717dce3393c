"""Stands in a pane until the server says so, then becomes the agent: launcher SOCKET TICKET.

It may wait for weeks, through upgrades, so its name and its request stay as they are.
"""

import json
import os
import select
import signal
import sys
import termios
import time
import tty
import warnings  # noqa: F401  (os.execvpe imports it, when Python may be gone from the disk)
from contextlib import suppress
from typing import Any

from herdrmux.system.connections.sockets import dial
from herdrmux.system.own_process.environment import original_environment

_RETRY_SECONDS = 0.5
_GONE = {"code": "server_unavailable"}


def _typed_ahead() -> str:
    settings = termios.tcgetattr(0)
    tty.setraw(0, termios.TCSANOW)
    typed = os.read(0, 1 << 16) if select.select([0], [], [], 0)[0] else b""
    termios.tcsetattr(0, termios.TCSANOW, settings)
    return typed.decode(errors="replace").replace("\n", "\r")


def _exchange(socket_path: str, request: bytes) -> dict[str, Any] | None:
    """None if the server has gone, or is going."""
    reply = b""
    with suppress(OSError):
        connection = dial(socket_path)
        try:
            connection.sendall(request)
            while not reply.endswith(b"\n") and (more := connection.recv(1 << 16)):
                reply += more
        finally:
            connection.close()
    answer: dict[str, Any] = json.loads(reply) if reply.endswith(b"\n") else {"error": _GONE}
    return None if answer.get("error", {}).get("code") == _GONE["code"] else answer


def main(socket_path: str, ticket: str) -> str | None:
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    present = {os.fsdecode(k): os.fsdecode(v) for k, v in original_environment().items()}
    params = {"ticket": ticket, "pid": os.getpid(), "env": present, "typed": _typed_ahead()}
    request = json.dumps({"id": "launcher", "method": "agent.claim_launch", "params": params})
    while not (reply := _exchange(socket_path, request.encode() + b"\n")):
        time.sleep(_RETRY_SECONDS)
    if "error" in reply:
        return f"herdrmux: {reply['error']['message']}"
    orders = reply["result"]
    if not orders["argv"]:
        return None
    kept = {name: value for name, value in present.items() if name not in orders["unset"]}
    for number in (signal.SIGPIPE, signal.SIGXFSZ):  # Python ignores these
        signal.signal(number, signal.SIG_DFL)
    try:
        os.chdir(orders["cwd"])
        os.execvpe(orders["argv"][0], orders["argv"], kept | orders["env"])
    except OSError as error:
        return f"{os.fsdecode(error.filename or orders['argv'][0])}: {error.strerror}"


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:3]))
