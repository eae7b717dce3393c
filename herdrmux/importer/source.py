"""The real tmux server that is read, through libtmux."""

import os
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

from herdrmux.errors import UserError
from herdrmux.system.connections.listener import is_answered
from herdrmux.system.connections.sockets import is_ours

if TYPE_CHECKING:
    import libtmux

Row = dict[str, str]


class TmuxError(UserError):
    """In tmux's own words."""


def real_tmux() -> str:
    """The first on PATH that is not herdrmux under that name."""
    for folder in os.get_exec_path():
        path = os.path.realpath(os.path.join(folder, "tmux"))
        if (
            os.path.isfile(path)
            and os.access(path, os.X_OK)
            and os.path.basename(path) != "herdrmux"
        ):
            return path
    raise UserError("tmux is not on PATH; give its path with --tmux")


class Tmux:
    def __init__(self, program: str, socket_path: str) -> None:
        self.program, self.socket_path = program, socket_path

    @cached_property
    def _server(self) -> "libtmux.Server":
        import libtmux  # slow, and a key that is forwarded from a bridged pane does without it

        return libtmux.Server(socket_path=self.socket_path, tmux_bin=self.program)

    def check(self) -> None:
        if not os.access(self.program, os.X_OK):
            raise UserError(f"{self.program} is not a program")
        if is_ours(self.socket_path):
            raise UserError(f"{self.socket_path} is herdrmux's socket, not tmux's")
        if not is_answered(self.socket_path):
            raise UserError(f"no tmux server is running on {self.socket_path}")
        try:
            self.lines("display-message", "-p", "#{version}")
        except TmuxError as error:
            raise UserError(
                f"{self.program} ({self.text('-V')}) cannot talk to the server on "
                f"{self.socket_path}: {error}. "
                "If that is of another version, give its own program with --tmux."
            ) from None

    def lines(self, *words: str) -> list[str]:
        done = self._server.cmd("-u", *words)
        if done.returncode:
            raise TmuxError(" ".join(done.stderr) or f"tmux ended with status {done.returncode}")
        return done.stdout

    def text(self, *words: str) -> str:
        return "\n".join(self.lines(*words))

    def rows(self, command: Sequence[str], *variables: str) -> list[Row]:
        """Values may hold tabs and line breaks, so a random word parts them."""
        mark = os.urandom(8).hex()
        template = "".join(f"{mark}#{{{name}}}" for name in variables) + mark
        values, step = self.text(*command, "-F", template).split(mark)[1:], len(variables) + 1
        return [
            dict(zip(variables, values[at : at + step], strict=False))
            for at in range(0, len(values), step)
        ]

    @contextmanager
    def unconfigured(self) -> Iterator["Tmux"]:
        """A server of the same version, on a socket of its own, with nothing but defaults."""
        with TemporaryDirectory(prefix="hm", dir="/tmp") as folder:
            blank = Tmux(self.program, f"{folder}/socket")
            blank.lines("-f", os.devnull, "new-session", "-d", "cat", "-")
            try:
                yield blank
            finally:
                blank.lines("kill-server")
