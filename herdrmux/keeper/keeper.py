"""Starts the server, then starts and reaps panes for it. It never reads a pty."""

import os
import select
import signal
import socket
import sys
from contextlib import suppress
from typing import Any

from herdrmux.system.environment import original_environment
from herdrmux.system.limits import raise_file_limit
from herdrmux.system.pty_child import PtyChild, start_on_pty
from herdrmux.wire import keeper_protocol
from herdrmux.wire.frames import FrameReader, frame


class Keeper:
    def __init__(self, listener: int, settings: dict[str, Any]) -> None:
        os.set_inheritable(listener, False)
        self._listener, self._settings = listener, settings
        self._file_limit = raise_file_limit()
        self._children: dict[int, PtyChild] = {}  # by pid, until the server releases them
        self._reader = FrameReader()

    def run(self) -> None:
        """Until the server ends. Leaving closes the ptys, which hangs up the panes."""
        woken, waker = socket.socketpair()
        waker.setblocking(False)
        signal.set_wakeup_fd(waker.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        signal.signal(signal.SIGHUP, signal.SIG_IGN)
        with suppress(ConnectionError):
            self._start_server()
            for number in (signal.SIGTERM, signal.SIGINT):
                signal.signal(number, lambda *_: os.kill(self._server_pid, signal.SIGTERM))
            while True:
                ready, _, _ = select.select([self._server, woken], [], [])
                if woken in ready:
                    woken.recv(4096)
                    self._reap()
                if self._server in ready:
                    if not (data := self._server.recv(1 << 16)):
                        return
                    for request in self._reader.feed(data):
                        self._serve(request)

    def _start_server(self) -> None:
        self._server, theirs = socket.socketpair()
        environment = original_environment()
        # Plugins look for a server whose command line starts with "tmux". Under that name Python
        # cannot find its virtual environment without PYTHONEXECUTABLE.
        self._server_pid = os.posix_spawn(
            sys.executable,
            ["tmux", "-P", "-m", "herdrmux.server"],
            {**environment, b"PYTHONEXECUTABLE": os.fsencode(sys.executable)},
            file_actions=[
                (os.POSIX_SPAWN_DUP2, theirs.fileno(), keeper_protocol.SERVER_DESCRIPTOR)
            ],
        )
        theirs.close()
        variables = {os.fsdecode(name): os.fsdecode(value) for name, value in environment.items()}
        hello = {"kind": "hello", "version": keeper_protocol.VERSION, "environment": variables}
        self._send(hello | self._settings, self._listener)

    def _serve(self, request: dict[str, Any]) -> None:
        if request["kind"] == "spawn":
            try:
                child = start_on_pty(request["spawn"], self._file_limit)
            except Exception as error:  # ptyprocess raises a plain Exception for some failures
                self._send(
                    {"kind": "failed", "reason": getattr(error, "strerror", None) or str(error)}
                )
            else:
                self._children[child.pid] = child
                self._send({"kind": "spawned", "pid": child.pid, "tty": child.tty}, child.fd)
        elif request["kind"] == "release" and request["pid"] in self._children:
            self._children.pop(request["pid"]).release()

    def _reap(self) -> None:
        with suppress(ChildProcessError):
            while (found := os.waitpid(-1, os.WNOHANG | os.WUNTRACED))[0]:
                pid, status = found
                if pid not in self._children:
                    continue
                if not os.WIFSTOPPED(status):
                    self._send(
                        {"kind": "exited", "pid": pid, "code": os.waitstatus_to_exitcode(status)}
                    )
                elif os.WSTOPSIG(status) not in (signal.SIGTTIN, signal.SIGTTOU):
                    os.killpg(pid, signal.SIGCONT)  # no shell stands above it to do so

    def _send(self, message: dict[str, Any], descriptor: int | None = None) -> None:
        data = frame(message)
        sent = 0 if descriptor is None else socket.send_fds(self._server, [data[:4]], [descriptor])
        self._server.sendall(data[sent:])
