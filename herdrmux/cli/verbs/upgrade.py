"""`herdrmux upgrade`: have the running server hand everything to this installation."""

import os
import sys
from argparse import ArgumentParser

from herdrmux import __version__
from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.tmux.running import ask
from herdrmux.system.sockets import server_version

_ABOUT = (
    "Move the running server to the installed version. Every pane and client stays. "
    "Install the new version first, with the package manager that you used before."
)


def main(invocation: Invocation, socket_path: str) -> int:
    ArgumentParser("herdrmux upgrade", description=_ABOUT).parse_args(invocation.command[1:])
    before = server_version(socket_path)
    build = sys.executable, os.path.realpath(invocation.executable)
    answer = ask(invocation, socket_path, ["upgrade-server", *build])
    if answer.status:
        raise Failure(answer.errors.strip())
    was = "" if before in ("", __version__) else f", not {before}"
    print(f"the server now runs herdrmux {__version__}{was}")
    return 0
