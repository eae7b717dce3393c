"""What tmux runs when a program in a bridged pane calls it. diversion.py sets that up.

`python -m herdrmux.importer.calls TMUX SOCKET PANE HERDRMUX ITS_TMUX ITS_PANE COMMAND ...`

The first three are the real tmux's. The next are herdrmux under the name `tmux`, and the values of
`$TMUX` and `$TMUX_PANE` in the pane that the user sees.
"""

import os
import re
import subprocess
import sys
import time
from contextlib import suppress
from itertools import takewhile
from typing import NamedTuple

import psutil

from herdrmux.importer import diversion, live
from herdrmux.importer.diversion import plain
from herdrmux.importer.source import Tmux, TmuxError
from herdrmux.system.own_process.environment import BRIDGE_VARIABLE
from herdrmux.system.processes import unreadable

_TARGET = re.compile(r"(-[A-Za-z]*t) ?([%@$][0-9]+)")
_BRIDGE = "#{pane_id} #{pane_pid} #{pane_tty}"
_IS_LENT = f"#{{?{diversion.PROGRAM},1,0}}"
_LENDING_SECONDS = 10.0


class BridgedCall(NamedTuple):
    words: list[str]
    directory: str


class Calls:
    def __init__(self, tmux: Tmux, pane: str, launcher: str, variables: dict[str, str]) -> None:
        self._tmux, self._pane, self._launcher, self._variables = tmux, pane, launcher, variables

    def _ours(self, *words: str, directory: str = "/") -> subprocess.CompletedProcess[str]:
        return subprocess.run(
            [self._launcher, *words],
            env=os.environ | self._variables,
            cwd=directory if os.path.isdir(directory) else "/",
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            errors="replace",
        )

    def _run_or_tell(self, *words: str, directory: str = "/") -> bool:
        done = self._ours(*words, directory=directory)
        if done.stderr:
            self._ours("display-message", "-l", "--", done.stderr.strip())
        return not done.returncode

    def _fact(self, pane: str, template: str) -> str:
        return self._tmux.text("display-message", "-p", "-t", pane, template)

    def _find(self, name: str, pid: str) -> BridgedCall | None:
        """tmux passes on no arguments, so they are read from its client, which is waiting.

        None if the caller is outside tmux, which then only chose this session as the latest.
        """
        program = psutil.Process(int(pid))
        for process in reversed([program, *program.children(recursive=True)]):
            with suppress(*unreadable()):
                words = process.cmdline()
                if name in words and os.path.basename(words[0]).startswith("tmux"):
                    rest = words[words.index(name) :]
                    return BridgedCall(
                        list(takewhile(lambda word: word != ";", rest)), process.cwd()
                    )
        return None

    def refuse(self, name: str, pid: str) -> None:
        session = live.session_for(self._pane)
        reason = f"{name} cannot be used in a pane that herdrmux has bridged; use a new pane"
        value = reason if self._find(name, pid) else ""
        self._tmux.lines("set-option", "-t", session, diversion.REFUSAL, value)

    def forward(self, name: str, pid: str, client: str = "") -> None:
        call = self._find(name, pid)
        if call and (words := self._with_our_targets(call.words)):
            self._run_or_tell(*words, directory=call.directory)
        if name in diversion.POPUPS and client.startswith("client-"):
            # tmux opens no popup on a client that has an overlay. Nobody sees a control client's.
            self._tmux.lines("display-panes", "-bd0", "-t", client)

    def _with_our_targets(self, words: list[str]) -> list[str] | None:
        """None if it names something that only tmux has."""
        for at in range(len(words)):
            for count in (1, 2):
                if found := _TARGET.fullmatch(" ".join(words[at : at + count])):
                    pane = self._our_pane(found[2])
                    return [*words[:at], found[1], pane, *words[at + count :]] if pane else None
        return words

    def _our_pane(self, theirs: str) -> str:
        if theirs == self._pane:
            return self._variables["TMUX_PANE"]
        wanted = f"#{{==:#{{pane_bridged}},{theirs}}}"
        return self._ours("list-panes", "-af", wanted, "-F#D").stdout.partition("\n")[0]

    def adopt(self, name: str, new: str, flags: str, value: str = "") -> None:
        """A new pane gets a place among the user's own in tmux, and is then bridged as they are."""
        tmux, is_split = self._tmux, name == "split-window"
        placeholder = next(each for each in live.loans(tmux) if each.pane == self._pane).placeholder
        facts, directory = (self._fact(new, each) for each in (_BRIDGE, "#{pane_current_path}"))
        with live.one_at_a_time():
            if not (is_split and self._join(new, placeholder, flags)):
                home = self._fact(placeholder, "#{session_id}:")
                tmux.lines(plain("break-pane"), "-d", "-s", new, "-t", home)
        is_shown = self._run_or_tell(
            *(name, flags, *("-t", self._variables["TMUX_PANE"]) * is_split),
            *(("-l" if is_split else "-n", value) if value else ()),
            *("-e", f"{BRIDGE_VARIABLE}={facts}", "--"),
            *live.bridge_command(tmux, new, was_last=False),
            directory=directory,
        )
        # The caller's next command may be about the new pane.
        deadline = time.monotonic() + _LENDING_SECONDS * is_shown
        while time.monotonic() < deadline and self._fact(new, _IS_LENT) == "0":
            time.sleep(0.05)

    def _join(self, new: str, placeholder: str, flags: str) -> bool:
        with suppress(TmuxError):  # there may be no room
            self._tmux.lines(plain("join-pane"), "-d", flags, "-s", new, "-t", placeholder)
            return True
        return False


def main(
    program: str,
    socket_path: str,
    pane: str,
    launcher: str,
    server: str,
    own_pane: str,
    name: str,
    *arguments: str,
) -> None:
    os.environ.pop("TMUX", None)
    variables = {"TMUX": server, "TMUX_PANE": own_pane}
    calls = Calls(Tmux(program, socket_path), pane, launcher, variables)
    if name in diversion.FORWARDED:
        calls.forward(name, *arguments)
    elif name in diversion.REFUSED:
        calls.refuse(name, arguments[0])
    else:
        calls.adopt(name, *arguments)


if __name__ == "__main__":
    main(*sys.argv[1:])
