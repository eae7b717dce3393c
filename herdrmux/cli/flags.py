"""tmux's own command-line flags."""

import os

from herdrmux.cli.failure import Failure

USAGE = """\
usage: {name} [-2CDhlNuVv] [-c shell-command] [-f file] [-L socket-name]
            [-S socket-path] [-T features] [command [flags]]"""

_SWITCHES = "2CDhlNquVv"
_WITH_VALUES = "cfLST"
_WITHDRAWN = "dU"


class Invocation:
    """`flags` maps each flag to its values; a switch has an empty one for each time it is given."""

    def __init__(self, argv: list[str]) -> None:
        self.executable = argv[0]
        self.name = os.path.basename(argv[0]).removeprefix("-")
        self.flags: dict[str, list[str]] = {}
        words = ["-h" if word == "--help" and at == 0 else word for at, word in enumerate(argv[1:])]
        while words and words[0].startswith("-") and words[0] not in ("-", "--version"):
            word = words.pop(0)
            if word == "--":
                break
            self._read_flags(word, words)
        self.command = words
        if words and ("c" in self.flags or "D" in self.flags):
            raise Failure(USAGE.format(name=self.name))

    def _read_flags(self, word: str, following: list[str]) -> None:
        for position, flag in enumerate(word[1:], 2):
            if flag in _SWITCHES:
                self.flags.setdefault(flag, []).append("")
                continue
            if flag in _WITHDRAWN:
                raise Failure(USAGE.format(name=self.name))
            if flag not in _WITH_VALUES:
                raise self._misuse(f"unknown option -- {flag}")
            if not word[position:] and not following:
                raise self._misuse(f"option requires an argument -- {flag}")
            self.flags.setdefault(flag, []).append(word[position:] or following.pop(0))
            return

    def _misuse(self, reason: str) -> Failure:
        return Failure(f"{self.name}: {reason}\n{USAGE.format(name=self.name)}")
