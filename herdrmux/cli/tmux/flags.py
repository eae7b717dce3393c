"""tmux's own command-line flags."""

import os

from herdrmux.cli.failure import Failure
from herdrmux.cli.verbs import FLAGS_FOR_COMMANDS
from herdrmux.system.connections.sockets import DEFAULT_NAME, is_session_name

USAGE = """\
usage: {name} [-2CDhlNuVv] [-c shell-command] [-f file] [-L socket-name]
            [-S socket-path] [-T features] [command [flags]]"""

_SWITCHES = "2CDhlNquVv"
_WITH_VALUES = "cfLST"
_WITHDRAWN = "dU"
_LONG_WITH_VALUES = ("--session", "--machine", "--remote", "--remote-keybindings")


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
            if word.startswith("--") and self.name != "tmux":
                self._read_long_flag(word, words)
            else:
                self._read_flags(word, words)
        self.command = words
        if words and ("c" in self.flags or "D" in self.flags):
            raise Failure(USAGE.format(name=self.name))

    @property
    def is_for_elsewhere(self) -> bool:
        return "--machine" in self.flags or "--remote" in self.flags

    def with_session(self, name: str) -> "Invocation":
        """herdr's `--session NAME` is tmux's `-L NAME`."""
        if not is_session_name(name):
            raise Failure("a session's name is 1 to 64 letters, digits and ._-")
        other = Invocation([self.executable, "--", *self.command])
        other.flags = {flag: values for flag, values in self.flags.items() if flag != "S"}
        other.flags["L"] = [DEFAULT_NAME if name == "default" else name]
        return other

    def _read_long_flag(self, word: str, following: list[str]) -> None:
        name, equals, value = word.partition("=")
        if word in FLAGS_FOR_COMMANDS:
            following[:0] = FLAGS_FOR_COMMANDS[word]
        elif word in ("--help", "--handoff"):
            self.flags["h" if word == "--help" else word] = [""]
        elif name not in _LONG_WITH_VALUES:
            raise self._misuse(f"unknown option {name}")
        elif not equals and not following:
            raise self._misuse(f"{name} needs a value")
        elif name == "--session":
            self.command = []
            self.flags = self.with_session(value if equals else following.pop(0)).flags
        else:
            self.flags[name] = [value if equals else following.pop(0)]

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
        if self.name == "herdr":
            return Failure(f"herdr: {reason}\nSee `herdr --help`.", status=2)
        return Failure(f"{self.name}: {reason}\n{USAGE.format(name=self.name)}")
