"""Having tmux tell us what the programs in a bridged pane ask of it.

They still have tmux's `$TMUX`, so their calls go there and would act on the hidden session. While
any pane is bridged, an alias puts a step before each command listed here. The step does nothing
but in a hidden session, where it runs `herdrmux.importer.calls`.
"""

import re
import shlex
from collections.abc import Iterator, Sequence
from contextlib import suppress

from herdrmux.importer.source import Tmux, TmuxError

PROGRAM, REFUSAL = "@herdrmux-calls", "@herdrmux-refusal"
# herdrmux runs these too. In the hidden session they then do nothing that can be seen.
POPUPS = ("display-popup", "popup", "display-menu", "menu")
FORWARDED = (
    *POPUPS,
    *("select-pane", "selectp", "resize-pane", "resizep", "rename-window", "renamew"),
)
# These would hang, do harm, or seem to work.
REFUSED = (
    *("break-pane", "breakp", "join-pane", "joinp", "move-pane", "movep", "swap-pane", "swapp"),
    *("move-window", "movew", "swap-window", "swapw", "select-window", "selectw"),
    *("select-layout", "selectl", "switch-client", "switchc", "detach-client", "detach"),
    *("rename-session", "rename", "copy-mode", "clock-mode", "choose-tree", "choose-buffer"),
    *("command-prompt", "confirm-before", "confirm"),
)
_FIRST_ALIAS = 9100
_OLDEST_VERSION = (3, 2)
_SPLIT_FLAGS = "".join(f"#{{?hook_flag_{flag},{flag},}}" for flag in "bdfh")


def plain(name: str) -> str:
    """For our own calls: no alias applies to an abbreviation."""
    return name[:-1]


def _step(arguments: str) -> str:
    return f"""if-shell -F '#{{{PROGRAM}}}' "run-shell '#{{{PROGRAM}}} {arguments}'" """


def _aliases() -> Iterator[tuple[str, str]]:
    # An option's name is a format, and a bad one is an error, which ends the command line.
    refusing = f"set-option -gu '#{{?{REFUSAL},#{{{REFUSAL}}},{REFUSAL}}}' ; "
    for index, name in enumerate((*FORWARDED, *REFUSED), _FIRST_ALIAS):
        steps = (
            f"{_step(f'{name} #{{pane_pid}} #{{q:client_name}}')}; {refusing * (name in REFUSED)}"
        )
        yield f"command-alias[{index}]", f"{name}={steps}{name}"


def _all_at_once(tmux: Tmux, commands: Sequence[Sequence[str]]) -> None:
    tmux.lines(*(word for command in commands for word in (*command, ";")))


def divert(tmux: Tmux, session: str, program: Sequence[str]) -> None:
    version = re.search(r"(\d+)\.(\d+)", tmux.text("display-message", "-p", "#{version}"))
    if version and tuple(map(int, version.groups())) < _OLDEST_VERSION:
        return
    # tmux would show any output, or a failure, over the pane.
    line = f"""sh -c '"$@" >/dev/null 2>&1; :' sh {shlex.join(program)}"""
    hooks = {
        "after-split-window": f"split-window #{{pane_id}} -v{_SPLIT_FLAGS} #{{q:hook_flag_l}}",
        "after-new-window": "new-window #{pane_id} -P#{?hook_flag_d,d,} #{q:hook_flag_n}",
    }
    _all_at_once(
        tmux,
        [
            *(("set-option", "-s", *alias) for alias in _aliases()),
            *(("set-hook", "-t", session, name, _step(words)) for name, words in hooks.items()),
            ("set-option", "-t", session, PROGRAM, line),
        ],
    )


def stop_diverting(tmux: Tmux, session: str) -> None:
    """The aliases go with the last session. Safe to repeat."""
    with suppress(TmuxError):
        _all_at_once(tmux, [("set-option", "-ut", session, name) for name in (PROGRAM, REFUSAL)])
    if not any(row[PROGRAM] for row in tmux.rows(["list-sessions"], PROGRAM)):
        _all_at_once(tmux, [("set-option", "-su", name) for name, _ in _aliases()])
