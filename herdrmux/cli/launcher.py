"""The `herdrmux` command: read the flags, find the server, pass the command on.

Scripts call this many times a second, so on the usual path it imports only `_socket`, `os`, `sys`
and modules of ours that import no more. A test holds that. Where there is a compiler,
bin/herdrmux.c takes the usual path instead: what changes on it here must change there.
"""

import _socket
import os
import sys

from herdrmux import TMUX_VERSION, __version__
from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.conversation import SIGPIPE_STATUS, CommandExchange, connect
from herdrmux.cli.tmux.flags import USAGE, Invocation
from herdrmux.cli.verbs import GROUPS, HERDR_MAIN, VERBS
from herdrmux.system.connections.sockets import (
    DEFAULT_NAME,
    api_socket_path,
    is_marked,
    is_ours,
    named_socket,
    server_version,
)
from herdrmux.system.own_process.environment import ISOLATION, original_environment

_STARTING_COMMANDS = ("attach-session", "list-commands", "list-keys", "new-session", "start-server")
_STARTING_ALIASES = ("attach", "lscm", "lsk", "new", "start")
# A server that is on its way out may accept a connection and then drop it.
_ATTEMPTS = 3
# Often set, and not worth a second start of Python.
_HARMLESS_VARIABLES = ("PYTHONUNBUFFERED", "PYTHONDONTWRITEBYTECODE", "PYTHONSTARTUP")


def main() -> None:
    try:
        status = run(sys.argv)
    except Failure as failure:
        os.write(2, os.fsencode(f"{failure}\n"))
        status = failure.status
    except KeyboardInterrupt:
        status = 130
    except BrokenPipeError:
        status = SIGPIPE_STATUS
    os._exit(status)  # skips the interpreter's slow farewell; nothing is buffered


def run(argv: list[str]) -> int:
    invocation = Invocation(argv)
    if invocation.name == "herdr":
        return _run_verb(invocation)
    if "V" in invocation.flags:
        os.write(1, f"tmux {TMUX_VERSION}\n".encode())
        return 0
    if "h" in invocation.flags:
        text = USAGE.format(name=invocation.name)
        if invocation.name != "tmux":
            from herdrmux.cli.verbs.overview import fitted_usage, overview

            text = f"{fitted_usage(text)}\n\n{overview(invocation.name)}"
        os.write(1, os.fsencode(f"{text}\n"))
        return 0
    if invocation.command == ["--version"]:
        from herdrmux.cli.verbs.version import version_line

        os.write(1, version_line().encode())
        return 0
    if invocation.name == "tmux":
        return converse(socket_path(invocation), invocation)
    path = socket_path(invocation)
    status = _run_verb(invocation) if _is_verb(invocation.command) else converse(path, invocation)
    if status and os.isatty(2):
        _suggest_upgrade(path)
    return status


def _is_verb(words: list[str]) -> bool:
    if words[:1] == ["load"]:
        from herdrmux.cli.verbs.load import asks_for_project

        return asks_for_project(words[1:])
    return bool(words) and words[0] in VERBS


def _suggest_upgrade(path: str) -> None:
    if is_marked(path) and (running := server_version(path)) not in ("", __version__):
        advice = f"the server runs herdrmux {running}, not {__version__}: see `herdrmux upgrade`"
        os.write(2, f"{advice}\n".encode())


def _shed_python_variables() -> None:
    """A verb uses far more of Python than a tmux command does."""
    names = (name for name in os.environ if name.startswith("PYTHON"))
    if not sys.flags.ignore_environment and any(name not in _HARMLESS_VARIABLES for name in names):
        argv = [sys.executable, ISOLATION, *sys.orig_argv[1:]]
        os.execve(sys.executable, argv, original_environment())


def _run_verb(invocation: Invocation) -> int:
    _shed_python_variables()

    from importlib import import_module

    from herdrmux.errors import UserError

    if "".join(invocation.command[:1]) in VERBS.keys() - GROUPS and invocation.is_for_elsewhere:
        raise Failure(f"{invocation.command[0]} acts only on this machine", status=2)
    verb = import_module(VERBS.get("".join(invocation.command[:1]), HERDR_MAIN))
    try:
        status: int = verb.main(invocation, socket_path(invocation))
        if sys.stdout is not None:
            sys.stdout.flush()
    except UserError as error:
        raise Failure(str(error)) from None
    return status


def converse(path: str, invocation: Invocation, streams: tuple[int, int, int] = (0, 1, 2)) -> int:
    """Have the server run the command, with these descriptors as its standard streams."""
    if invocation.is_for_elsewhere:
        from herdrmux.cli.remote import run_elsewhere

        return run_elsewhere(invocation)
    kind = CommandExchange
    if "C" in invocation.flags and "c" not in invocation.flags:
        from herdrmux.cli.tmux.control import ControlConversation

        kind = ControlConversation
    may_start = _may_start_server(invocation)
    for _ in range(_ATTEMPTS if may_start else 1):
        connection = reach_server(path, invocation, may_start)
        try:
            status = kind(connection, streams).run(invocation)
        finally:
            connection.close()
        if status is not None:
            return status
    if may_start:
        from herdrmux.cli.tmux.start import explain_failed_start

        explain_failed_start(connection)
    raise Failure("server exited unexpectedly")


def socket_path(invocation: Invocation) -> str:
    flags = invocation.flags
    if "S" in flags:
        return flags["S"][-1]
    # Inside a real tmux, $TMUX names that server, which is none of our business.
    inherited = os.environ.get("TMUX", "").partition(",")[0]
    is_in_pane = os.environ.get("HERDR_SOCKET_PATH") == api_socket_path(inherited)
    if inherited and "L" not in flags and (is_in_pane or is_ours(inherited)):
        return inherited
    try:
        return named_socket(flags.get("L", [DEFAULT_NAME])[-1])
    except OSError as error:
        raise Failure(str(error)) from None


def _may_start_server(invocation: Invocation) -> bool:
    words = invocation.command
    names = [
        word.removesuffix(";")
        for word, before in zip(words, [";", *words], strict=False)
        if before.endswith(";")
    ]
    return "N" not in invocation.flags and (not words or any(map(_starts_server, names)))


def _starts_server(name: str) -> bool:
    ambiguous = any(stem.startswith(name) for stem in ("list-c", "new-", "s"))
    abbreviates = not ambiguous and any(full.startswith(name) for full in _STARTING_COMMANDS)
    return abbreviates or name in _STARTING_ALIASES


def reach_server(path: str, invocation: Invocation, may_start: bool) -> _socket.socket:
    try:
        return connect(path)
    except (FileNotFoundError, ConnectionRefusedError) as error:
        if may_start:
            from herdrmux.cli.tmux.start import start_server

            return start_server(path, invocation)
        if isinstance(error, ConnectionRefusedError):
            raise Failure(f"no server running on {path}") from None
        raise Failure(f"error connecting to {path} ({error.strerror})") from None
