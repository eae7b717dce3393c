"""The client's side of control mode. The server uses its input and output; it adds the ending."""

import os
import signal
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext, suppress

from herdrmux.cli.failure import Failure
from herdrmux.cli.tmux.conversation import CommandExchange
from herdrmux.cli.tmux.flags import Invocation
from herdrmux.system.own_process.process_names import name_client
from herdrmux.wire import tmux_protocol as protocol
from herdrmux.wire.control_protocol import CLOSING


class _Terminated(Exception):
    pass


class ControlConversation(CommandExchange):
    _reason, _waits = "", False

    def run(self, invocation: Invocation) -> int | None:
        name_client()
        on_terminal = len(invocation.flags["C"]) > 1
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        for number in (signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, _terminate)
        with _without_echo() if on_terminal else nullcontext():
            try:
                status = super().run(invocation)
            except _Terminated:
                status = 0
            except Failure as failure:
                status, self._reason = 1, str(failure)
            if status is not None:
                with suppress(OSError, _Terminated):  # whoever read our output may be gone
                    self._end(on_terminal)
        return status

    def _handle(self, kind: int, body: bytes, invocation: Invocation) -> int | None:
        if kind == protocol.FLAGS:
            self._waits = bool(int.from_bytes(body, sys.byteorder) & protocol.FLAG_WAIT_EXIT)
        return super()._handle(kind, body, invocation)

    def _say_farewell(self, reason: str) -> None:
        self._reason = reason

    def _end(self, on_terminal: bool) -> None:
        self._connection.close()
        os.set_blocking(0, True)
        os.set_blocking(1, True)
        os.write(1, os.fsencode(f"%exit {self._reason}".rstrip() + "\n"))
        while self._waits and sys.stdin.buffer.readline() not in (b"", b"\n"):
            pass
        if on_terminal:
            os.write(1, CLOSING.encode())


def _terminate(*_: object) -> None:
    raise _Terminated


@contextmanager
def _without_echo() -> Iterator[None]:
    """Raw, except that Return still ends a line and a line feed still returns the carriage."""
    try:
        found = termios.tcgetattr(0)
    except termios.error as error:
        raise Failure(f"tcgetattr failed: {error.args[1]}") from None
    tty.setraw(0, termios.TCSANOW)
    modes = termios.tcgetattr(0)
    modes[tty.IFLAG] = termios.ICRNL | termios.IXANY
    modes[tty.OFLAG] = termios.OPOST | termios.ONLCR
    termios.tcsetattr(0, termios.TCSANOW, modes)
    try:
        yield
    finally:
        with suppress(termios.error):
            termios.tcsetattr(0, termios.TCSAFLUSH, found)
