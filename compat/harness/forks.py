"""The test's side of the fork server: processes that are used as those of `subprocess` are."""

import atexit
import io
import os
import pickle
import select
import signal
import socket
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from functools import cache
from pathlib import Path

PROGRAM = str(Path(__file__).with_name("fork_server.py"))
_LOCALE = {"LANG": "C.UTF-8"}


def can_fork(environment):
    """Python reads these variables only as it starts."""
    early = ("PYTHON", "LANG", "LC_", "LD_")
    return {name: value for name, value in environment.items() if name.startswith(early)} == _LOCALE


@cache
def _fork_server():
    ours, theirs = socket.socketpair()
    with theirs:
        process = subprocess.Popen(
            [sys.executable, "-P", PROGRAM, str(theirs.fileno())],
            env=_LOCALE,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            pass_fds=[theirs.fileno()],
            start_new_session=True,
        )
    atexit.register(process.communicate)
    atexit.register(ours.shutdown, socket.SHUT_RDWR)
    return ours


class Fork:
    """With `logs_in`, the first stream becomes its controlling terminal."""

    def __init__(self, argv, environment, directory, streams, logs_in=False):
        self.args, self.returncode = [os.fspath(word) for word in argv], None
        ours, theirs = socket.socketpair()
        with ours, theirs:
            socket.send_fds(_fork_server(), [b"+"], [theirs.fileno(), *streams])
            ours.sendall(pickle.dumps((self.args, dict(environment), str(directory), logs_in)))
            self._answers = ours.makefile("rb", buffering=0)
        self.pid = pickle.load(self._answers)

    def _note_exit(self, timeout):
        if self.returncode is None and select.select([self._answers], [], [], timeout)[0]:
            with self._answers:
                self.returncode = pickle.load(self._answers)
        return self.returncode

    def poll(self):
        return self._note_exit(0)

    def wait(self, timeout=None):
        if self._note_exit(timeout) is None:
            raise subprocess.TimeoutExpired(self.args, timeout)
        return self.returncode

    def send_signal(self, number):
        if self.poll() is None:
            with suppress(ProcessLookupError):
                os.kill(self.pid, number)

    def terminate(self):
        self.send_signal(signal.SIGTERM)

    def kill(self):
        self.send_signal(signal.SIGKILL)


def run(argv, environment, directory, stdin, timeout):
    """As `subprocess.run`, with text on three pipes."""
    with ExitStack() as stack:
        pipes = [
            [stack.enter_context(io.FileIO(*end)) for end in zip(os.pipe(), "rw", strict=True)]
            for _ in range(3)
        ]
        (its_input, feed), (output, its_output), (errors, its_errors) = pipes
        its_ends = (its_input, its_output, its_errors)
        process = Fork(argv, environment, directory, [end.fileno() for end in its_ends])
        stack.callback(process.kill)
        for end in its_ends:
            end.close()
        received = _communicate(feed, os.fsencode(stdin), (output, errors), timeout)
        if received is None:
            raise subprocess.TimeoutExpired(argv, timeout)
        return subprocess.CompletedProcess(argv, process.wait(timeout), *map(as_text, received))


def _communicate(feed, data, sources, timeout):
    """What each source gave until its end; None if the time ran out."""
    received, deadline = dict.fromkeys(sources, b""), time.monotonic() + timeout
    os.set_blocking(feed.fileno(), False)
    while unfinished := [source for source in sources if not source.closed]:
        if not data:
            feed.close()
        left = max(0, deadline - time.monotonic())
        readable, writable, _ = select.select(unfinished, [feed] if data else [], [], left)
        if not readable and not writable:
            return None
        try:
            data = data[feed.write(data) or 0 :] if writable else data
        except BrokenPipeError:
            data = b""
        for source in readable:
            received[source] += (piece := source.read(1 << 16))
            if not piece:
                source.close()
    return received.values()


def as_text(data):
    return io.TextIOWrapper(io.BytesIO(data), "utf-8", "surrogateescape").read()
