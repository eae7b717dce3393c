"""tmux's options, hooks and bindings, as lines that set them here."""

import re
from contextlib import suppress
from itertools import pairwise

from herdrmux.importer import diversion
from herdrmux.importer.source import Tmux, TmuxError
from herdrmux.language.quoting import quote
from herdrmux.model.options.table import OPTIONS

_GLOBAL = (
    ("options", "-s"),
    ("options", "-g"),
    ("options", "-gw"),
    ("hooks", "-g"),
    ("hooks", "-gw"),
)
# They would end the sessions as soon as they are made, or belong to how that server was started.
_NOT_CARRIED = re.compile(r"(exit-empty|exit-unattached|destroy-unattached|@continuum-restore) ")
_BINDING = re.compile(r"bind-key\s+(?:-r\s+)?-T (\S+)\s+(\S+)")
_WORD = re.compile(r""""(?:\\.|[^"\\])*"|'[^']*'|[^ ]+""")
_SEPARATORS = {r"\;": ";", r"\;\;": "\n"}


def _shown(tmux: Tmux, kind: str, *flags: str) -> dict[str, str]:
    """By the option's name. An empty array or hook is shown with no value, and left out."""
    lines = tmux.lines(f"show-{kind}", *flags)
    return {
        line.partition(" ")[0]: line
        for line in lines
        if " " in line and not _NOT_CARRIED.match(line) and diversion.PROGRAM not in line
    }


def _bindings(tmux: Tmux) -> dict[tuple[str, ...], str]:
    names = set(tmux.lines("list-commands", "-F#{command_list_name}"))
    found = ((_BINDING.match(line), line) for line in tmux.lines("list-keys"))
    bindings = {
        match.groups(): " ".join(match[0].split()) + " " + _as_block(line[match.end() :], names)
        for match, line in found
        if match
    }
    for table in {table for table, _ in bindings}:
        for key, note in _notes(tmux, table).items():
            if line := bindings.get((table, key)):
                bindings[table, key] = line.replace("bind-key", f"bind-key -N {quote(note)}", 1)
    return bindings


def _notes(tmux: Tmux, table: str) -> dict[str, str]:
    """By the key, spelled as in a binding."""
    with suppress(TmuxError):  # before 3.1, there are none
        lines = (line.split(None, 1) for line in tmux.lines("list-keys", "-NP", "", "-T", table))
        return {quote(words[0]): words[1] for words in lines if len(words) == 2}
    return {}


def _as_block(listed: str, command_names: set[str]) -> str:
    """Outside braces, `bind-key` would end a command at any argument that ends in `;`.

    A lone `;` argument is listed just as a separator is, so the next word tells them apart.
    """
    words, depth = _WORD.findall(listed), 0
    for at, (word, following) in enumerate(pairwise(words)):
        depth += (word == "{") - (word == "}")
        if not depth and following in command_names:
            words[at] = _SEPARATORS.get(word, word)
    return f"{{ {' '.join(words)} }}"


def global_settings(tmux: Tmux) -> list[str]:
    """Only what differs from that version's defaults, which are not all ours."""
    lines = []
    with tmux.unconfigured() as blank:
        for kind, flag in _GLOBAL:
            usual, own = _shown(blank, kind, flag), _shown(tmux, kind, flag)
            lines += [f"set-option -u {flag} {name}" for name in usual if name not in own]
            lines += [
                f"set-option {flag} {line}" for name, line in own.items() if line != usual.get(name)
            ]
        usual_keys, keys = _bindings(blank), _bindings(tmux)
    lines += [
        f"unbind-key -q -T {table} {key}" for table, key in usual_keys if (table, key) not in keys
    ]
    return [
        *map(_quoting_commands, lines),
        *(line for key, line in keys.items() if line != usual_keys.get(key)),
    ]


def own_settings(tmux: Tmux, flag: str, target: str) -> list[str]:
    """Of one session (no flag), window (-w) or pane (-p)."""
    flags = filter(None, (flag, "-H", "-t", target))
    lines = _shown(tmux, "options", *flags).values()
    return [_quoting_commands(f"set-option {flag} {line}") for line in lines]


def _quoting_commands(line: str) -> str:
    """A hook's commands are shown bare."""
    found = re.fullmatch(r"(set-option \S* ([a-z-]+)(?:\[\d+\])?) (.*)", line)
    option = OPTIONS.get(found[2]) if found else None
    is_command = option and (option.is_hook or option.name == "default-client-command")
    return f"{found[1]} {{ {found[3]} }}" if found and is_command else line
