"""`herdrmux upgrade`: have the running server hand everything to this installation."""

import os
import sys

from herdrmux import __version__
from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.declarations import Subcommand
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.tmux.running import ask
from herdrmux.cli.verbs.declaring import Options, verb
from herdrmux.system.connections.sockets import server_version

_ABOUT = (
    "Every pane and client stays. "
    "Install the new version first, with the package manager that you used before."
)


@verb(Subcommand("", "Move the running server to the installed version", details=_ABOUT))
def main(invocation: Invocation, socket_path: str, options: Options) -> int:
    before = server_version(socket_path)
    build = sys.executable, os.path.realpath(invocation.executable)
    answer = ask(invocation, socket_path, ["upgrade-server", *build])
    if answer.status:
        raise Failure(answer.errors.strip())
    was = "" if before in ("", __version__) else f", not {before}"
    print(f"the server now runs herdrmux {__version__}{was}")
    return 0
