"""Finding the command that a herdr-style line names, and running it."""

import io
import sys

from herdrmux.cli.failure import Failure
from herdrmux.cli.herdr.call import VerbCall
from herdrmux.cli.herdr.connection import HERDR_VERSION
from herdrmux.cli.herdr.declarations import Group, Misuse, Subcommand, load_group
from herdrmux.cli.herdr.parsing import parse
from herdrmux.cli.herdr.servers import tmux_socket
from herdrmux.cli.launcher import converse
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.cli.verbs import GROUPS
from herdrmux.errors import CodedError

MISUSE_STATUS = 2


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
            return _misused(f"{program}: unknown command {name!r}", f"See `{program} --help`.")
        return _run_group(invocation, name, rest)
    return 0


def attach(invocation: Invocation) -> int:
    invocation.command = []
    return converse(tmux_socket(invocation), invocation)


def _program_help(program: str) -> str:
    from herdrmux.cli.herdr.help import program_options
    from herdrmux.cli.verbs.summaries import verb_list

    usage = f"usage: {program} [--session NAME] [COMMAND]"
    return f"{usage}\n\nWith no command, it attaches.\n{verb_list()}\n{program_options()}"


def _run_group(invocation: Invocation, name: str, words: list[str]) -> int:
    group, path = load_group(name), f"{invocation.name} {name}"
    command = group.find(words)
    is_unnamed = command is None or (not command.name and len(group.commands) > 1)
    wants_help = words[-1:] in (["-h"], ["--help"], ["help"])
    if command is None or (is_unnamed and wants_help):
        return _describe_group(path, group, words, wants_help)
    try:
        return _run(invocation, name, command, words[len(command.name.split()) :])
    except Misuse as misuse:
        from herdrmux.cli.herdr.help import usage

        whole = f"{path} {command.name}".rstrip()
        return _misused(f"{whole}: {misuse}", usage(path, command), f"See `{whole} --help`.")


def _describe_group(path: str, group: Group, words: list[str], wants_help: bool) -> int:
    from herdrmux.cli.herdr.help import group_help

    if wants_help:
        print(group_help(path, group))
        return 0
    complaint = [f"{path}: unknown command {' '.join(words[:2])!r}"] if words else []
    return _misused(*complaint, group_help(path, group))


def _run(invocation: Invocation, group_name: str, command: Subcommand, words: list[str]) -> int:
    values = parse(command, words)
    if values.get("help"):
        from herdrmux.cli.herdr.help import command_help

        print(command_help(f"{invocation.name} {group_name}", command))
        return 0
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


def _misused(*lines: str) -> int:
    print(*lines, sep="\n", file=sys.stderr)
    return MISUSE_STATUS
