"""An attached client, from taking the terminal to giving it back.

It paints before it imports most of itself, so this module imports little. A test holds that.
"""

import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from typing import TYPE_CHECKING

from herdrmux.client.ending import SIGNAL_REASONS, ExitReason
from herdrmux.client.first_paint import paint_first
from herdrmux.client.terminal import UserTerminal
from herdrmux.console.painter import Painter
from herdrmux.system.own_process.environment import original_environment

if TYPE_CHECKING:
    from herdrmux.machines.saved import Machine
    from herdrmux.machines.ssh import Relay


def main(socket_path: str, token: str) -> int:
    def run(terminal: UserTerminal, painter: Painter) -> ExitReason:
        greeted = paint_first(terminal, painter, socket_path, token)
        from herdrmux.client.application import ClientApp
        from herdrmux.client.servers import LocalServer

        return ClientApp(terminal, painter).run(
            lambda client: LocalServer(client, socket_path, token, greeted)
        )

    return _attach(run)


def attach_remotely(machine: "Machine", relay: "Relay", words: list[str]) -> int:
    from herdrmux.client.application import ClientApp
    from herdrmux.client.remote_server import RemoteServer

    return _attach(
        lambda terminal, painter: ClientApp(terminal, painter).run(
            lambda client: RemoteServer(client, machine, relay, words)
        )
    )


def _attach(run: Callable[[UserTerminal, Painter], ExitReason]) -> int:
    # Until the event loop takes them, they would leave the terminal raw.
    signal.pthread_sigmask(signal.SIG_BLOCK, SIGNAL_REASONS)
    try:
        terminal = UserTerminal()
        with terminal.taken():
            ending = run(terminal, Painter(terminal.draw))
    except Exception as error:  # a person is at this terminal: one line, never a traceback
        ending = ExitReason(f"client failed: {error}")
    if ending.become:
        for number in (signal.SIGPIPE, signal.SIGXFSZ):
            signal.signal(number, signal.SIG_DFL)
        os.execve(ending.become[0], ending.become, original_environment())
    with suppress(OSError):
        os.write(sys.stdout.fileno(), os.fsencode(f"[{ending.reason}]\n"))
    if ending.hang_up_parent and os.getppid() > 1:
        os.kill(os.getppid(), signal.SIGHUP)
    return ending.status
