"""Waiting until an attached client has acted on what was typed, when that may be nothing at all.

Two marks follow the keys. A terminal's report of its version goes in behind them, and shows in a
format once the server has read it. A new title then comes out with the next frame.
"""

import itertools
import os
import termios

_marks = (f"mark-{number}" for number in itertools.count())


def catch_up(server, terminal):
    """It does not wait for a pane's program to answer, nor for a command that itself waits."""
    if not _is_attached(terminal):
        return
    mark = next(_marks)
    # The program's name stays in front, since the terminal's features follow from it.
    program = _of_client(server, terminal, "#{client_termtype}").partition(" mark-")[0]
    terminal.type(f"\x1bP>|{program} {mark}\x1b\\")
    _wait(terminal, lambda: _of_client(server, terminal, "#{client_termtype}").endswith(mark))
    if "title" in _of_client(server, terminal, "#{client_termfeatures}").split(","):
        server.run("set", "-g", "set-titles", "on", ";", "set", "-g", "set-titles-string", mark)
        _wait(terminal, lambda: terminal.screen.declared.title == mark)
        server.run("set", "-gu", "set-titles", ";", "set", "-gu", "set-titles-string")


def _is_attached(terminal):
    """A client that has left, or is locked or suspended, has given the terminal its echo back."""
    echoes = termios.tcgetattr(terminal.slave)[3] & termios.ECHO
    return terminal.process.poll() is None and not echoes


def _of_client(server, terminal, template):
    terminal.read()
    is_ours = f"#{{==:#{{client_tty}},{os.ttyname(terminal.slave)}}}"
    return server.run("list-clients", "-f", is_ours, "-F", template).stdout.removesuffix("\n")


def _wait(terminal, condition):
    terminal.wait_until(lambda: condition() or not _is_attached(terminal))
