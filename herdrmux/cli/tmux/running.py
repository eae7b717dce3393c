"""How one of our own verbs runs a tmux command on the server."""

import os
from collections.abc import Sequence
from tempfile import TemporaryFile
from typing import NamedTuple

from herdrmux.cli.launcher import converse
from herdrmux.cli.tmux.flags import Invocation


class CommandResult(NamedTuple):
    status: int
    output: str
    errors: str


def ask(invocation: Invocation, socket_path: str, command: Sequence[str]) -> CommandResult:
    """As `tmux COMMAND` with no terminal and no input. Raises Failure if there is no server.

    Commands that start a server (`start-server`, `new-session`) do so, with the invocation's `-f`.
    """
    question = Invocation([invocation.executable, "-u", "--", *command])
    question.flags |= {flag: invocation.flags[flag] for flag in "fN" if flag in invocation.flags}
    with (
        open(os.devnull, "rb") as nothing,
        TemporaryFile() as output,
        TemporaryFile() as errors,
    ):
        status = converse(
            socket_path, question, (nothing.fileno(), output.fileno(), errors.fileno())
        )
        output.seek(0)
        errors.seek(0)
        return CommandResult(status, os.fsdecode(output.read()), os.fsdecode(errors.read()))
