"""`--help`, for the program, a group and a command."""

import os
import shutil
import textwrap
from collections.abc import Iterable

from herdrmux.cli.herdr.declarations import Argument, Count, Flag, Group, Subcommand
from herdrmux.cli.herdr.parsing import common_flags
from herdrmux.cli.herdr.tables import broken, terminal_columns
from herdrmux.cli.herdr.values import SERVER_FLAGS

_WIDEST, _NARROWEST, _HANGING = 80, 30, 6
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
    return section("Options", options)


def group_help(path: str, group: Group) -> str:
    rows = [(command.name or "(none)", command.summary) for command in group.commands]
    bare = group.find([])
    return paragraphs(
        f"usage: {path} {'[COMMAND]' if bare else 'COMMAND'} [OPTIONS]",
        filled(f"{group.summary}."),
        _examples(path, group) if group.examples else "",
        section("Commands", rows),
        section("Options", map(_flag_row, (*bare.flags, *common_flags(bare)))) if bare else "",
        f"For more, run `{path} COMMAND --help`.",
    )


def _examples(path: str, group: Group) -> str:
    pairs = (f"  {path} {words}\n{filled(text, _HANGING)}" for words, text in group.examples)
    return "\n".join(["For example:", *pairs])


def command_help(path: str, command: Subcommand) -> str:
    arguments = [(each.value.label, each.help, _choices(each)) for each in command.arguments]
    return paragraphs(
        "\n".join(broken(usage(path, command), terminal_columns(), "  ")),
        filled(f"{command.summary}. {command.details}"),
        section("Arguments", arguments) if arguments else "",
        section("Options", map(_flag_row, (*command.flags, *common_flags(command)))),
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
    """Tools read this, so it is wrapped only on a terminal."""
    listed = declared.value and declared.value.choices
    return f"[possible values: {', '.join(listed())}]" if listed else ""


def help_width() -> int:
    return min(max(shutil.get_terminal_size().columns, _NARROWEST), _WIDEST)


def filled(text: str, indent: int = 0) -> str:
    lines = textwrap.wrap(text, help_width() - indent, break_on_hyphens=False)
    return "\n".join(" " * indent + line for line in lines)


def section(title: str, given: Iterable[tuple[str, ...]], column: int = 0) -> str:
    """A name that would take over half the width gets a line to itself."""
    rows, lines = list(given), [f"{title}:"]
    widths = [len(row[0]) + 4 for row in rows]
    column = column or max((each for each in widths if each <= help_width() // 2), default=_HANGING)
    for name, text, *unwrapped in rows:
        more = (filled(u, column) if os.isatty(1) else " " * column + u for u in unwrapped if u)
        about = "\n".join([filled(text, column), *more]).strip("\n").splitlines()
        beside = about.pop(0)[column:] if about and len(name) + 4 <= column else ""
        lines += [(f"  {name}".ljust(column) + beside).rstrip(), *about]
    return "\n".join(lines)


def paragraphs(*texts: str) -> str:
    return "\n\n".join(text.rstrip() for text in texts if text)
