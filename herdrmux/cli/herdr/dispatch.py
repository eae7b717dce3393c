"""From the words after a verb to its command and values, or to help, or to a complaint."""

import sys
from collections.abc import Callable

from herdrmux.cli.herdr.declarations import MISUSE_STATUS, Group, Json, Misuse, Subcommand
from herdrmux.cli.herdr.parsing import parse


def dispatch(
    path: str, group: Group, words: list[str], run: Callable[[Subcommand, Json], int]
) -> int:
    """`path` is what was typed before `words`. `run` may raise Misuse."""
    command = group.find(words)
    is_unnamed = command is None or (not command.name and len(group.commands) > 1)
    wants_help = words[-1:] in (["-h"], ["--help"], ["help"])
    if command is None or (is_unnamed and wants_help):
        return _describe_group(path, group, words, wants_help)
    try:
        values = parse(command, words[len(command.name.split()) :])
        return _describe_command(path, command) if values.get("help") else run(command, values)
    except Misuse as misuse:
        from herdrmux.cli.herdr.help import usage

        whole = f"{path} {command.name}".rstrip()
        lines = f"{whole}: {misuse}", usage(path, command), f"See `{whole} --help`."
        return misused(*lines, status=group.misuse_status)


def misused(*lines: str, status: int = MISUSE_STATUS) -> int:
    print(*lines, sep="\n", file=sys.stderr)
    return status


def _describe_group(path: str, group: Group, words: list[str], wants_help: bool) -> int:
    from herdrmux.cli.herdr.help import group_help

    if wants_help:
        print(group_help(path, group))
        return 0
    complaint = [f"{path}: unknown command {' '.join(words[:2])!r}"] if words else []
    return misused(*complaint, group_help(path, group), status=group.misuse_status)


def _describe_command(path: str, command: Subcommand) -> int:
    from herdrmux.cli.herdr.help import command_help

    print(command_help(path, command))
    return 0
