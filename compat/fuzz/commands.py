"""Compare answers and errors of commands given random flags, with good and bad values.

python -m compat.fuzz.commands TMUX SEED COUNT
"""

import re

from compat.fuzz.comparison import Game, run_game
from herdrmux.commands.running.registry import declarations

_NUMBERS = ("0", "1", "3", "12", "-1", "50%", "200%", "x", "''", "'#{e|+:2,3}'", "' 4'", "+2", "5x")
_NAMES = ("one", "two", "a", "'a b'", "'a:b.c'", "''", "'#I'", "é", "'x\\y'", '"t\\tu"', "=a", "7")
_FORMATS = ("'#S:#I.#P'", "'#{line} #{command}'", "''", "'#{buffer_name}#W'", "'#D #{pane_format}'")
_FILTERS = ("1", "0", "''", "'#{pane_active}'", "'#{window_active}'")
_TARGETS = (
    *("a", "b", "a:", "a:0", "a:1", "b:1", ":", ".", "a:.1", "a:1.0", "a:+", "a:-", "a:9", "'a:$'"),
    *("%1", "%2", "%4", "@1", "@2", "'$1'", "'$1:1'", "one", "a:on", "=a:=one", "''", "1", "0.1"),
    *("'~'", "!", "+", "'{last}'", "'{top}'", "'a:{end}'", "'{right-of}'", "nope", "a:nope", "%99"),
)
# By the word for it in the command's usage.
_VALUES = {
    "^(target|src|dst)-": _TARGETS,
    "format": _FORMATS,
    "filter": _FILTERS,
    "directory": ("/usr", "/nope", "''", "'/usr/#{l:lib}'"),
    "environment": ("A=1", "A", "=", "''"),
    "shell-command": ("cat",),
    "layout": ("tiled", "even-h", "main-vertical", "nope"),
    "name|variable|value|data|title|separator|message": _NAMES,
    "": _NUMBERS,
}
# Each with the flags left out, which wait for input, print what varies, or differ on purpose.
_COMMANDS = {
    **dict.fromkeys(("break-pane", "link-window", "new-window", "swap-window"), ""),
    **dict.fromkeys(("kill-pane", "last-pane", "select-pane", "swap-pane", "resize-pane"), ""),
    **dict.fromkeys(("last-window", "next-window", "previous-window", "select-window"), ""),
    **dict.fromkeys(("rename-window", "rename-session", "rotate-window", "resize-window"), ""),
    **dict.fromkeys(("respawn-pane", "respawn-window", "select-layout", "next-layout"), ""),
    **dict.fromkeys(("set-buffer", "delete-buffer", "list-buffers"), ""),
    **dict.fromkeys(("capture-pane", "clear-history", "copy-mode", "has-session"), ""),
    **dict.fromkeys(("list-panes", "list-windows", "list-sessions", "list-clients"), "F"),
    **dict.fromkeys(("join-pane", "move-pane"), "p"),
    **dict.fromkeys(("set-environment", "show-environment"), "g"),
    "split-window": "I",
    "display-message": "Iav",
    "new-session": "A",
    "kill-window": "a",
    "move-window": "r",
}
_PROBE = (
    "set -g @settle 1 ; lsb -F '#{buffer_name} #{buffer_size}' ; lsp -a -F '#S:#I#F #W #D "
    "#{pane_active}#{pane_input_off} #{pane_mode} #{pane_start_path} #{window_layout} "
    "#{s/#{host}//:pane_title}'"
).replace("#{pane_start_path}", "#{s|^/tmp/[^/]*||:pane_start_path}")


def _opening(rng):
    return (
        "set -g automatic-rename off ; set -g default-command cat ; "
        "set-hook -g command-error 'display -p failed' ; new -d -s spare ; "
        "new -d -s b -n one ; neww -t b: -n two ; new -d -s a -n one ; splitw -t a: ; "
        "neww -t a: -n two ; splitw -h -t a: ; splitw -t a: ; setb text"
    )


def _value(rng, word):
    return rng.choice(next(each for kind, each in _VALUES.items() if re.search(kind, word)))


def _move(rng):
    name = rng.choice(list(_COMMANDS))
    signature, words = declarations()[name].signature, [name]
    flags = re.findall(r"(\w)(:?)", signature.flags)
    for flag, takes_value in flags:
        chance = 0.7 if flag in "st" and takes_value else min(0.4, 1.5 / len(flags))
        if flag not in _COMMANDS[name] and rng.random() < chance:
            described = re.search(rf"-{flag} ([\w-]+)", signature.usage)
            words += [
                f"-{flag}",
                *[_value(rng, described[1] if described else "")] * len(takes_value),
            ]
    if _COMMANDS[name] == "F":
        words += ["-F", rng.choice(_FORMATS)]
    least, most = signature.arguments
    count = rng.randint(least, 1 if most is None else most) or int(name == "display-message")
    positional = re.sub(r"\[-[^]]*]", "", signature.usage)
    words += ["-d"] * (name == "new-session")
    return " ".join([*words, "--", *(_value(rng, positional) for _ in range(count))])


GAME = Game(_opening, _move, _PROBE)

if __name__ == "__main__":
    run_game(GAME, __doc__)
