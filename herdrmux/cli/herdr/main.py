"""Finding the command that a herdr-style line names, and running it."""

import io
import sys
from functools import partial

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.connection import HERDR_VERSION
from herdrmux.cli.herdr.declarations import Json, Misuse, Subcommand, load_group
from herdrmux.cli.herdr.dispatch import dispatch, misused
from herdrmux.cli.herdr.servers import tmux_socket
from herdrmux.cli.launcher import converse
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.verbs import GROUPS
from herdrmux.errors import CodedError


def main(invocation: Invocation, socket_path: str) -> int:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")
    words, program = invocation.command, invocation.name
    if "h" in invocation.flags:
        print(_program_help(program))
    elif "V" in invocation.flags or words == ["--version"]:
        print(f"herdr {HERDR_VERSION}")
    elif words in ([], ["attach"]):
        return attach(invocation)
    else:
        name, *rest = words
        if name not in GROUPS:
            return misused(f"{program}: unknown command {name!r}", f"See `{program} --help`.")
        return dispatch(
            f"{program} {name}", load_group(name), rest, partial(_run, invocation, name)
        )
    return 0


def attach(invocation: Invocation) -> int:
    invocation.command = []
    return converse(tmux_socket(invocation), invocation)


def _program_help(program: str) -> str:
    from herdrmux.cli.herdr.help import program_options
    from herdrmux.cli.verbs.overview import verbs_for_herdr

    usage = f"usage: {program} [--session NAME] [COMMAND]"
    return f"{usage}\n\nWith no command, it attaches.\n\n{verbs_for_herdr()}\n\n{program_options()}"


def _run(invocation: Invocation, group_name: str, command: Subcommand, values: Json) -> int:
    if "session" in values:
        try:
            invocation = invocation.with_session(values.pop("session"))
        except Failure as failure:
            raise Misuse(failure) from None
    if "machine" in values:
        invocation.flags["--machine"] = [values.pop("machine")]
    if invocation.is_for_elsewhere and (command.is_local or load_group(group_name).is_local):
        raise Misuse("this acts only on this machine")
    call = VerbCall(invocation, [group_name, *command.name.split()], values)
    try:
        if isinstance(command.action, str):
            call.show(call.send(command.action))
            return 0
        return command.action(call) or 0
    except CodedError as error:
        call.show_error(error, has_id=group_name != "session")
        return 1
