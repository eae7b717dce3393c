"""`--help`, for the program, a group and a command."""

import textwrap
from collections.abc import Iterable

from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Group, Subcommand
from herdrmux.cli.herdr.parsing import common_flags
from herdrmux.cli.herdr.values import SERVER_FLAGS

_WIDTH = 80
_SHAPES = {
    Count.ONE: "{}",
    Count.OPTIONAL: "[{}]",
    Count.WORDS: "{}...",
    Count.ANY_WORDS: "[{}...]",
    Count.TEXT: "{}",
    Count.TEXTS: "{}...",
    Count.AFTER_DASHES: "[-- {}...]",
}


def program_options() -> str:
    options = [
        *map(_flag_row, SERVER_FLAGS),
        ("--skill", "print instructions for agents"),
        ("--default-config", "print a config file with our own settings"),
        ("--version", "print the version"),
    ]
    return _section("Options", options)


def group_help(path: str, group: Group) -> str:
    rows = [(command.name or "(none)", command.summary) for command in group.commands]
    bare = group.find([])
    return _paragraphs(
        f"usage: {path} {'[COMMAND]' if bare else 'COMMAND'} [OPTIONS]",
        f"{group.summary}.",
        _section("Commands", rows),
        _section("Options", map(_flag_row, (*bare.flags, *common_flags(bare)))) if bare else "",
        f"For more, run `{path} COMMAND --help`.",
    )


def command_help(path: str, command: Subcommand) -> str:
    arguments = [(each.value.label, each.help, _choices(each)) for each in command.arguments]
    return _paragraphs(
        usage(path, command),
        textwrap.fill(f"{command.summary}. {command.details}", _WIDTH, break_on_hyphens=False),
        _section("Arguments", arguments) if arguments else "",
        _section("Options", map(_flag_row, (*command.flags, *common_flags(command)))),
    )


def usage(path: str, command: Subcommand) -> str:
    words = [_SHAPES[each.amount].format(each.value.label) for each in command.arguments]
    flags = [_spelled(flag, [flag.name]) for flag in command.flags if flag.required]
    flags += ["[OPTIONS]"] * any(not flag.required for flag in command.flags)
    is_last = any(each.amount is Count.AFTER_DASHES for each in command.arguments)
    words[len(words) - is_last : len(words) - is_last] = flags
    return " ".join(filter(None, ["usage:", path, command.name, *words]))


def _spelled(flag: Flag, names: Iterable[str]) -> str:
    shape = " {}" if flag.if_bare is None else " [{}]"
    return ", ".join(names) + (shape.format(flag.value.label) if flag.value else "")


def _flag_row(flag: Flag) -> tuple[str, str, str]:
    text = flag.help + "; may be repeated" * flag.repeats
    return _spelled(flag, (flag.name, *flag.aliases)), text, _choices(flag)


def _choices(declared: Argument | Flag) -> str:
    """Tools read this, so it is never wrapped."""
    listed = declared.value and declared.value.choices
    return f"[possible values: {', '.join(listed())}]" if listed else ""


def _section(title: str, given: Iterable[tuple[str, ...]]) -> str:
    rows, lines = list(given), [f"{title}:"]
    width = max(len(row[0]) for row in rows) + 4
    for name, text, *unwrapped in rows:
        wrapped = textwrap.wrap(text, _WIDTH - width, break_on_hyphens=False)
        first, *rest = *wrapped, *filter(None, unwrapped)
        lines += [f"  {name}".ljust(width) + first, *(" " * width + line for line in rest)]
    return "\n".join(lines)


def _paragraphs(*texts: str) -> str:
    return "\n\n".join(text.rstrip() for text in texts if text)
