"""Starts and reaps panes for a server, and starts another if it dies. It never reads a pty."""

import _socket
import os
import select
import signal
import socket
import sys
import time
from contextlib import suppress
from typing import Any, Self

from herdrmux.keeper.children import Child, Children
from herdrmux.keeper.crash_loop import CrashCount, turn_away
from herdrmux.system.connections.descriptors import send_with_descriptors
from herdrmux.system.connections.listener import is_answered, listen, start_lock
from herdrmux.system.connections.sockets import api_socket_path
from herdrmux.system.own_process.environment import original_environment
from herdrmux.system.server_process import end_start_errors, start_kept_server
from herdrmux.wire import keeper_protocol
from herdrmux.wire.frames import FrameReader, frame

Message = dict[str, Any]


class Keeper:
    def __init__(self) -> None:
        self._listeners: dict[str, socket.socket] = {}
        self._settings: Message = {}
        self._children = Children()
        self._checkpoint: dict[str, str] = {}
        self._crashes = CrashCount()
        self._server: socket.socket | None = None
        self._reader = FrameReader()
        self._server_pid, self._python, self._log = 0, sys.executable, "its log"
        self._failure = ""
        self._server_code: int | None = None
        self._serving_since: float | None = None
        self._is_ending = False
        self._presence: int | None = None
        self._woken, self._waker = socket.socketpair()
        self._waker.setblocking(False)
        signal.set_wakeup_fd(self._waker.fileno(), warn_on_full_buffer=False)
        signal.signal(signal.SIGCHLD, lambda *_: None)
        for number in (signal.SIGHUP, signal.SIGUSR1, signal.SIGUSR2):
            signal.signal(number, lambda *_: None)
        for number in (signal.SIGTERM, signal.SIGINT):
            signal.signal(number, lambda *_: self._terminate())

    @classmethod
    def with_new_server(
        cls, listener: int, settings: Message, server: tuple[int, _socket.socket]
    ) -> Self:
        keeper = cls()
        keeper._hold_listener("tmux", listener)
        variables = {os.fsdecode(k): os.fsdecode(v) for k, v in original_environment().items()}
        keeper._settings = settings | {
            "environment": variables,
            "file_limit": keeper._children.file_limit,
        }
        keeper._listen_for_api()
        keeper._greet(server, has_crashed=False)
        return keeper

    @classmethod
    def for_running_server(cls, connection: int) -> Self:
        """The server's first message says what the inherited descriptors are."""
        keeper = cls()
        os.set_inheritable(connection, False)
        keeper._server = socket.socket(fileno=connection)
        return keeper

    def _hold_listener(self, name: str, descriptor: int) -> None:
        os.set_inheritable(descriptor, False)
        self._listeners[name] = socket.socket(fileno=descriptor)

    def _listen_for_api(self) -> None:
        path = api_socket_path(self._settings["socket_path"])
        with suppress(OSError):  # the path may be too long; the server then has no API
            if not is_answered(path):
                self._hold_listener("api", listen(path))

    def _listen_again(self) -> None:
        """The sockets' files have been removed, perhaps by a cleaner of /tmp."""
        path, before = self._settings["socket_path"], dict(self._listeners)
        with suppress(OSError), start_lock(path) as marker:
            if not is_answered(path):
                self._hold_listener("tmux", listen(path, marker))
            self._listen_for_api()
        for name, listener in self._listeners.items():
            if listener is not before.get(name):
                self._send({"kind": "listener", "name": name}, listener.fileno())

    def run(self) -> None:
        """Until a server ends on purpose. Leaving closes the ptys, which hangs up the panes."""
        while self._server is not None or (self._children and not self._is_ending):
            source = self._server or self._listeners["tmux"]
            ready = _readable(source, self._woken)
            if self._woken in ready:
                self._woken.recv(4096)
                self._reap()
            if source in ready and self._server is not None:
                self._hear(self._server)
            elif source in ready and self._crashes.may_retry(time.monotonic()):
                self._greet(start_kept_server(self._python), has_crashed=True)
            elif source in ready:
                turn_away(source, self._failure or f"see {self._log}")

    def _terminate(self) -> None:
        self._is_ending = True
        if self._server is not None and self._server_pid:
            with suppress(ProcessLookupError):
                os.kill(self._server_pid, signal.SIGTERM)

    def _greet(self, server: tuple[int, _socket.socket], has_crashed: bool) -> None:
        self._server_pid, self._server = server[0], socket.socket(fileno=server[1].detach())
        self._reader, self._serving_since, self._server_code = FrameReader(), None, None
        for name, listener in self._listeners.items():
            self._send({"kind": "listener", "name": name}, listener.fileno())
        for child in self._children.values():
            self._send({"kind": "child", **vars(child)}, child.master)
        for name, data in self._checkpoint.items():
            self._send({"kind": "checkpoint", "name": name, "data": data})
        greeting = {"version": keeper_protocol.VERSION, "has_crashed": has_crashed}
        self._send({"kind": "hello", "settings": self._settings, **greeting})

    def _hear(self, server: socket.socket) -> None:
        try:
            data = server.recv(1 << 16)
        except ConnectionError:
            data = b""
        for request in self._reader.feed(data):
            self._serve(request)
        if not data:
            server.close()
            self._server = None
            if self._children and not self._is_ending:
                self._replace_server()
            elif self._serving_since is None and not self._failure:
                self._report_silent_end()

    def _report_silent_end(self) -> None:
        with suppress(OSError):
            if self._server_code is None and self._server_pid:
                self._server_code = os.waitstatus_to_exitcode(os.waitpid(self._server_pid, 0)[1])
            if self._server_code is None:
                os.write(2, os.fsencode(f"cannot run {self._python}\n"))
            elif self._server_code < 0:  # otherwise Python has had its say
                os.write(2, f"{signal.strsignal(-self._server_code)}\n".encode())

    def _replace_server(self) -> None:
        if self._server_code is None and self._server_pid:
            with suppress(ChildProcessError):  # after a handoff it is not ours
                self._server_code = os.waitstatus_to_exitcode(os.waitpid(self._server_pid, 0)[1])
        now, since = time.monotonic(), self._serving_since
        self._crashes.note(None if since is None else now - since, self._server_code, now)
        if not self._crashes.is_loop:
            self._greet(start_kept_server(self._python), has_crashed=True)

    def _serve(self, request: Message) -> None:
        kind = request["kind"]
        if kind == "spawn":
            self._spawn(request["spawn"])
        elif kind == "release":
            self._children.release(request["pid"])
        elif kind == "checkpoint" and request["data"] is None:
            self._checkpoint.pop(request["name"], None)
        elif kind == "checkpoint":
            self._checkpoint[request["name"]] = request["data"]
        elif kind == "inherit":
            self._inherit(request)
        elif kind == "claim":
            self._claim(request)
        elif kind == "failed":
            self._failure = request["reason"]
        elif kind == "listen" and not self._is_ending:
            self._listen_again()
        elif kind == "presence":
            self._hold_presence(request["path"])
        elif kind == "stop":
            self._is_ending = True
            for listener in self._listeners.values():  # on macOS, nothing else refuses callers
                listener.close()

    def _hold_presence(self, path: str) -> None:
        """So that it is held between two servers too."""
        with suppress(OSError):
            old, self._presence = self._presence, os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            if old is not None:
                os.close(old)

    def _spawn(self, request: keeper_protocol.Spawn) -> None:
        try:
            child = self._children.spawn(request)
        except Exception as error:  # ptyprocess raises a plain Exception for some failures
            self._send({"kind": "failed", "reason": getattr(error, "strerror", None) or str(error)})
        else:
            self._send({"kind": "spawned", **vars(child)}, child.master)

    def _inherit(self, request: Message) -> None:
        for name, descriptor in request["listeners"].items():
            self._hold_listener(name, descriptor)
        for pid, tty, master, pane in request["children"]:
            os.set_inheritable(master, False)
            self._children[pid] = Child(pid, tty, master, pane, is_orphan=True)
        self._children.file_limit = tuple(request["settings"]["file_limit"])

    def _claim(self, request: Message) -> None:
        """A server is now at work. It may have missed exits on its way there."""
        self._server_pid, self._server_code = request["pid"], None
        self._python, self._log = request["python"], request["log"]
        self._settings, self._serving_since = request["settings"], time.monotonic()
        self._failure = ""
        if not self._settings.get("foreground"):
            end_start_errors()
        self._send({"kind": "claimed", "pid": os.getpid()})
        for child in self._children.values():
            if child.code is not None:
                self._send({"kind": "exited", "pid": child.pid, "code": child.code})
        if self._is_ending:
            self._terminate()

    def _reap(self) -> None:
        for pid, code in self._children.reap().items():
            if pid == self._server_pid:
                self._server_code = code
            elif pid in self._children:
                self._send({"kind": "exited", "pid": pid, "code": code})

    def _send(self, message: Message, descriptor: int | None = None) -> None:
        if self._server is not None:
            with suppress(ConnectionError):  # reading will show that the server is gone
                if descriptor is None:
                    self._server.sendall(frame(message))
                else:
                    send_with_descriptors(self._server, frame(message), [descriptor])


def _readable(*sources: socket.socket) -> list[socket.socket]:
    """Not by `select`, which takes no descriptor above 1023."""
    poll = select.poll()
    for source in sources:
        poll.register(source, select.POLLIN)
    ready = dict(poll.poll())
    return [source for source in sources if source.fileno() in ready]
