"""Whatever tmux has, some case recorded from tmux uses."""

import re
import shlex
from functools import cache

from compat.recorded.commands import CASES
from herdrmux.commands.copy_mode.commands import COPY_COMMANDS
from herdrmux.commands.running.registry import declarations
from herdrmux.errors import UserError
from herdrmux.language.arguments import Signatures, parse_arguments
from herdrmux.model.options.table import OPTIONS

TMUX_COMMANDS = [each.signature for each in declarations().values() if not each.signature.own]
SIGNATURES = Signatures(TMUX_COMMANDS)


@cache
def steps():
    """What was typed in the command, screen and control cases, without the answers."""
    folders = (CASES.with_name(name) for name in ("command_cases", "screen_cases", "control_cases"))
    lines = (line for f in folders for p in f.glob("*.txt") for line in p.read_text().split("\n"))
    return [line[2:] for line in lines if line.startswith(("$ ", "~ ", "& ", "@ ", "c ", "< "))]


def commands_in(text):
    """Each command's name and flags, those in quoted arguments and in blocks too."""
    try:
        words = shlex.split(text)
    except ValueError:
        return
    start = 0
    for end, word in enumerate([*words, ";"]):
        if word in (";", "{", "}", "|"):
            yield from _command(words[start:end] + ["block"] * (word == "{"))
            start = end + 1
        elif " " in word and word != text:
            yield from commands_in(word)


def _command(words):
    try:
        name, *rest = words[words[0] == "tmux" :]
        signature = SIGNATURES.find(name)
        arguments = parse_arguments(signature, rest)
        yield signature.name, arguments.flags
        if signature.name == "bind-key":
            yield from _command(arguments.strings[1:])
    except (IndexError, ValueError, UserError):
        return


def test_commands_are_found_wherever_they_stand():
    found = commands_in("neww -dt 1 -- cat -u ; if -F 1 { killp -a } ; bind x 'last -t a' ; no -z")
    assert {name: "".join(flags) for name, flags in found} == {
        "new-window": "dt",
        "if-shell": "F",
        "kill-pane": "a",
        "bind-key": "",
        "last-window": "t",
    }


def test_every_flag_of_every_command_is_in_a_case():
    used = {}
    for name, flags in (command for step in steps() for command in commands_in(step)):
        used.setdefault(name, set()).update(flags)
    missing = [
        f"{each.name} -{''.join(sorted(unused))}"
        for each in TMUX_COMMANDS
        if (unused := set(each.flags) - {":"} - used.get(each.name, set())) or each.name not in used
    ]
    assert not missing, "\n".join(missing)


def test_every_hook_is_in_a_case():
    words = {word for step in steps() if "set-hook" in step for word in step.split()}
    assert [name for name, each in OPTIONS.items() if each.is_hook and name not in words] == []


def test_every_command_of_copy_mode_is_in_a_case():
    sent = {name for step in steps() for name in re.findall(r"-X ([a-z-]+)", step)}
    assert set(COPY_COMMANDS) - sent == set()
