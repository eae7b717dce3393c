"""Starting a program on a new pty, as if no Python stood between it and the user."""

import os
import resource
import signal
import termios
import warnings  # noqa: F401  (os.execvpe imports it, when Python may be gone from the disk)
from collections.abc import Sequence
from contextlib import suppress

from ptyprocess import PtyProcess

from herdrmux.wire.keeper_protocol import Spawn

_IUTF8 = 0o40000  # the same on Linux and macOS; termios has no name for it before Python 3.13


class PtyChild(PtyProcess):  # type: ignore[misc]
    """ptyprocess kills a child that it collects, and sleeps in `close`. Here, neither happens."""

    tty: str

    def __del__(self) -> None:
        pass

    def release(self) -> None:
        """Close the master. The program is hung up when every other copy is closed too."""
        self.fileobj.close()


def start_on_pty(request: Spawn, file_limit: tuple[int, int]) -> PtyChild:
    name_reader, name_writer = os.pipe()

    # ptyprocess cannot set argv[0], and lets the child run on if `cwd` is missing, so the child
    # does the rest itself. The program named to ptyprocess is never run.
    def become_program() -> None:
        os.write(name_writer, os.fsencode(os.ttyname(0)))
        os.close(name_writer)
        _prepare_tty(request["erase"])
        resource.setrlimit(resource.RLIMIT_NOFILE, file_limit)
        for number in signal.valid_signals() - {signal.SIGKILL, signal.SIGSTOP}:
            with suppress(OSError):
                signal.signal(number, signal.SIG_DFL)
        signal.pthread_sigmask(signal.SIG_SETMASK, ())
        environment = {**request["environment"], "PWD": _enter_first(request["directories"])}
        try:
            os.execvpe(request["program"], request["argv"], environment)
        except (OSError, ValueError):
            os._exit(1)

    (columns, rows), parent = request["size"], os.getpid()
    with open(name_reader, "rb", buffering=0) as name:
        try:
            child: PtyChild = PtyChild.spawn(
                ["/bin/sh"],
                preexec_fn=become_program,
                dimensions=(rows, columns),
                pass_fds=[name_writer],
            )
        finally:
            if os.getpid() != parent:  # ptyprocess has raised in the child, as on a hung-up pty
                os._exit(1)
            os.close(name_writer)  # or a child that died before it wrote would be waited for
        child.tty = os.fsdecode(name.readall())
    return child


def _prepare_tty(erase: int) -> None:
    settings = termios.tcgetattr(0)
    settings[0] |= _IUTF8
    settings[6][termios.VERASE] = bytes([erase])
    termios.tcsetattr(0, termios.TCSANOW, settings)


def _enter_first(directories: Sequence[str]) -> str:
    for directory in directories:
        with suppress(OSError, ValueError):
            os.chdir(directory)
            return directory
    return os.getcwd()
