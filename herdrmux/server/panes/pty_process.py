"""One pane's pty: reading it in fair shares, and writing to it without blocking."""

import asyncio
import math
import os
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass

from herdrmux.model.pane import Bridge
from herdrmux.server.lifecycle.keeper_link import KeptChild
from herdrmux.system import processes
from herdrmux.system.loop.channel import Writer
from herdrmux.system.tty import TtySize, set_size

# A turn of the loop takes as much as the emulator got through in this long last time.
TURN_SECONDS = 0.003
_LEAST_SHARE, _MOST_SHARE = 1 << 12, 1 << 18
_SMALL_READ = 512
# After input, a pane that floods stands back for the echo, and then takes short turns for a while.
_ECHO_SECONDS, _TYPING_SECONDS, _SHORT_TURNS = 0.003, 0.5, 8


@dataclass
class _LastInput:
    """One for all panes, as they share one loop."""

    time: float = 0.0
    target: object = None


_last_input = _LastInput()


class PtyProcess:
    """Input written before the program has started is kept for it."""

    def __init__(self, on_output: Callable[[bytes], None]) -> None:
        self.child_pid = 0
        self.pid, self.tty, self.last_input = 0, "", 0.0
        self._on_output = on_output
        self._loop = asyncio.get_running_loop()
        self._master: int | None = None
        self._writer: Writer | None = None
        self._early_input = b""
        self._share = _LEAST_SHARE
        self._held = self._ended = self._is_flooding = False

    def connect(self, child: KeptChild, unsent: bytes = b"") -> None:
        """The pty stays the keeper link's to close."""
        self.child_pid = self.pid = child.pid
        self.tty, self._master = child.tty, child.master
        os.set_blocking(child.master, False)
        self._writer = Writer(child.master)
        if unsent or self._early_input:
            self._writer.write_later(unsent + self._early_input)
        self.hold(self._held)

    def hold(self, held: bool) -> None:
        self._held = held
        if self._master is not None and held:
            self._loop.remove_reader(self._master)
        elif self._master is not None and not self._ended:
            self._loop.add_reader(self._master, self._take_turn)

    @property
    def backlog(self) -> int:
        return len(self._writer.backlog) if self._writer else 0

    @property
    def unsent(self) -> bytes:
        return bytes(self._writer.backlog) if self._writer else b""

    def write(self, data: bytes) -> None:
        self.last_input = time.time()
        _last_input.time, _last_input.target = time.perf_counter(), self
        self._send(data)

    def reply(self, data: bytes) -> None:
        self._send(data)

    def _send(self, data: bytes) -> None:
        if self._writer is None:
            self._early_input += data
        else:
            self._writer.write(data)

    def resize(self, size: TtySize) -> None:
        if self._master is not None:
            with suppress(OSError):
                set_size(self._master, size)

    def foreground_group(self) -> int | None:
        return None if self._master is None else processes.foreground_group(self._master)

    def has_group(self, group: int) -> bool:
        return processes.group_exists(group)

    def foreground_command(self) -> str | None:
        group = self.foreground_group()
        leader = processes.describe(group) if group else None
        return leader.argv[0] if leader and leader.argv else None

    def foreground_directory(self) -> str | None:
        pids = filter(None, (self.foreground_group(), self.pid))
        return next(filter(None, map(processes.working_directory, pids)), None)

    def catch_up(self) -> None:
        if not self._held:
            self.drain()

    def drain(self) -> None:
        """Take what a program wrote just before it ended."""
        if data := self._read(_MOST_SHARE, until_empty=True):
            self._on_output(data)

    def close(self) -> None:
        if self._master is not None and self._writer is not None:
            self._loop.remove_reader(self._master)
            self._writer.stop()
            self._master = None

    def _take_turn(self) -> None:
        started = time.perf_counter()
        since_input = math.inf if _last_input.target is self else started - _last_input.time
        if self._is_flooding and since_input < _ECHO_SECONDS and self._master is not None:
            self._is_flooding = False  # so that a stream of input cannot starve it
            self._loop.remove_reader(self._master)
            self._loop.call_later(_ECHO_SECONDS, lambda: self.hold(self._held))
            return
        share = self._share // _SHORT_TURNS if since_input < _TYPING_SECONDS else self._share
        if data := self._read(share):
            self._on_output(data)
            self._is_flooding = len(data) >= min(share, _LEAST_SHARE // 2)
            if len(data) >= share:
                rate = len(data) / (time.perf_counter() - started)
                self._share = min(max(int(rate * TURN_SECONDS), _LEAST_SHARE), _MOST_SHARE)

    def _read(self, most: int, until_empty: bool = False) -> bytes:
        """A pty gives 4 KiB at a time, and the emulator is far quicker on larger pieces."""
        pieces, size = [], 0
        while self._master is not None and size < most:
            try:
                piece = os.read(self._master, most - size)
            except BlockingIOError:
                break
            except OSError:
                piece = b""
            if not piece:
                self._ended = True
                self._loop.remove_reader(self._master)
                break
            pieces.append(piece)
            size += len(piece)
            if size < _SMALL_READ and not until_empty:  # an echo, which must not wait
                break
        return b"".join(pieces)


class BridgedProcess(PtyProcess):
    """Its child only passes bytes to and from a pane of tmux, whose program is what counts."""

    def __init__(self, on_output: Callable[[bytes], None], bridge: Bridge) -> None:
        super().__init__(on_output)
        self._bridge = bridge

    def connect(self, child: KeptChild, unsent: bytes = b"") -> None:
        super().connect(child, unsent)
        self.pid, self.tty = self._bridge.pid, self._bridge.tty

    def reply(self, data: bytes) -> None:
        """tmux has answered already."""

    def foreground_group(self) -> int | None:
        return processes.foreground_group_of(self.pid)
