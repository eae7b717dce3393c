"""A user's shell that runs one command after its start-up files, as a job, with nothing typed."""

import os
import re
import shlex
import sys
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from herdrmux.model.pane import Launch
from herdrmux.system.connections.sockets import api_socket_path
from herdrmux.system.own_process.environment import ISOLATION

_STARTUP = os.path.join(os.path.dirname(__file__), "startup")
_READS_ENV = ("sh", "ash", "dash", "ksh", "mksh", "oksh")
# A `default-command` that only starts a shell.
_ONLY_SHELL = re.compile(
    r"""\s*(?:exec\s+)?(?:reattach-to-user-namespace\s+(-l)?\s*)?"?([\w./${}-]+)"?"""
    r"((?:\s+(?:-[il]+|--login|--norc|--noprofile))*)\s*"
)


class ShellInvocation(NamedTuple):
    argv: list[str]
    environment: dict[str, str]


def launcher_command(socket_path: str, ticket: str) -> list[str]:
    module = "herdrmux.system.launches.launcher"
    return [sys.executable, ISOLATION, "-m", module, api_socket_path(socket_path), ticket]


def running_first(
    launch: Launch, command: Sequence[str], environment: Mapping[str, str]
) -> ShellInvocation:
    """`launch` is what the pane would run otherwise."""
    shell, files = _shell_of(launch)
    name, line = os.path.basename(shell), shlex.join(command)
    variables = {"HERDRMUX_FIRST_COMMAND": line, "HERDRMUX_STARTUP_FILES": files}
    login = ["-l"] * (files == "login")

    def replacing(variable: str, value: str) -> dict[str, str]:
        return {**variables, variable: value, "HERDRMUX_REPLACED": environment.get(variable, "")}

    # A login bash ignores --rcfile. In POSIX mode it reads $ENV, unless it is Apple's.
    if name == "bash" and login and sys.platform != "darwin":
        return ShellInvocation([shell, "--posix", "-il"], replacing("ENV", f"{_STARTUP}/bashrc"))
    if name == "bash":
        return ShellInvocation([shell, "--rcfile", f"{_STARTUP}/bashrc", "-i"], variables)
    if name == "zsh":
        return ShellInvocation([shell, *login], replacing("ZDOTDIR", _STARTUP))
    if name == "fish":
        as_job = f"status job-control full; {line}; status job-control interactive"
        return ShellInvocation([shell, *login, f"--init-command={as_job}"], {})
    if name in _READS_ENV:
        return ShellInvocation([shell, "-i"], replacing("ENV", f"{_STARTUP}/shrc"))
    # Here the command comes before the user's files, and is no job of their shell.
    words = launch.argv
    then = words if len(words) > 1 else (launch.shell, *(("-c", *words) if words else ["-l"]))
    return ShellInvocation(["/bin/sh", "-c", f'trap : INT; {line}; exec "$@"', "sh", *then], {})


def _shell_of(launch: Launch) -> tuple[str, str]:
    """The shell, if that is all it runs, and which of its files it reads: login, rc or none."""
    if not launch.argv:
        return launch.shell, "login"
    if not (found := _ONLY_SHELL.fullmatch(" ".join(launch.argv))):
        return "", ""
    shell = launch.shell if found[2] in ("$SHELL", "${SHELL}") else found[2]
    flags = found[3].split()
    if found[1] or any(re.fullmatch("-i?li?|--login", flag) for flag in flags):
        return shell, "none" if "--noprofile" in flags else "login"
    return shell, "none" if "--norc" in flags else "rc"
