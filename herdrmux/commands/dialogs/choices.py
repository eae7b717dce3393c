"""Puts the name of a picker's choice in a command template, as text whatever it holds."""

import re
import shlex
from collections.abc import Callable
from dataclasses import replace

from herdrmux.language.quoting import fill_template
from herdrmux.language.syntax import Arguments, Command, CommandList, Word

# Holds the name's place while the template is parsed. It is a Unicode noncharacter.
_PLACE = "\ufdd0"
# Commands whose arguments are formats; any other's are with -F.
_EXPANDING = (
    "display-message",
    "if-shell",
    "pipe-pane",
    "rename-session",
    "rename-window",
    "run-shell",
)
# Commands whose arguments are read again, by a shell or as commands.
_REREADING = ("command-prompt", "confirm-before", "if-shell", "pipe-pane", "run-shell")
# Commands that give a lone argument to a shell.
_LAUNCHING = (
    "display-popup",
    "new-session",
    "new-window",
    "respawn-pane",
    "respawn-window",
    "split-window",
)
_SHELL_PIECE = re.compile(rf"""'[^']*'|"(?:\\.|[^"\\])*"|\\[^{_PLACE}]|{_PLACE}""", re.DOTALL)


def commands_for(template: str, name: str, parse: Callable[[str], CommandList]) -> CommandList:
    """The name goes in after parsing, so that no quote or semicolon in it can end a word."""
    return _filled(parse(fill_template(template, _PLACE)), name)


def _filled(commands: CommandList, name: str) -> CommandList:
    return CommandList(replace(each, args=_arguments(each, name)) for each in commands)


def _arguments(command: Command, name: str) -> Arguments:
    args = command.args
    flags = {
        flag: [value and value.replace(_PLACE, name) for value in values]
        for flag, values in args.flags.items()
    }
    return Arguments(flags, [_word(command, place, name) for place in range(len(args))])


def _word(command: Command, place: int, name: str) -> Word:
    args, verb, word = command.args, command.signature.name, command.args.values[place]
    if isinstance(word, CommandList):
        return _filled(word, name)
    if verb == "if-shell":
        expanded, reread = place == 0, place > 0 or "F" not in args
    else:
        expanded = (verb in _EXPANDING and "l" not in args) or args.flags.get("F") == [None]
        reread = verb in _REREADING or (verb in _LAUNCHING and len(args) == 1)
    text = name.replace("#", "##") if expanded else name
    return _quoted_into(word, text) if reread else word.replace(_PLACE, text)


def _quoted_into(line: str, text: str) -> str:
    """Quoted to suit the quotes around each place. Commands and shells agree on these."""

    def fill(piece: re.Match[str]) -> str:
        match piece[0][0]:
            case "'":
                return piece[0].replace(_PLACE, text.replace("'", "'\\''"))
            case '"':
                return piece[0].replace(_PLACE, re.sub(r'["\\$`]', r"\\\g<0>", text))
        return piece[0].replace(_PLACE, shlex.quote(text))

    return _SHELL_PIECE.sub(fill, line)
