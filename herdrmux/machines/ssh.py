"""Opening a relay on another machine. Everything here blocks. No request is in a command line."""

import hashlib
import json
import os
import re
import socket
import subprocess
import tempfile
import time
from contextlib import suppress
from typing import Any

from herdrmux import __version__
from herdrmux.errors import UserError
from herdrmux.machines.saved import Machine
from herdrmux.system.sockets import named_socket
from herdrmux.wire.relay_protocol import MARK, VERSION

GREETING_SECONDS = 20.0
_NOT_FOUND = 127
# macOS allows 104 bytes, and ssh adds 17 while it binds.
_LONGEST_CONTROL_PATH = 86
_OPTIONS = (
    *("ControlMaster=auto", "ControlPersist=600", "Compression=yes", "ConnectTimeout=10"),
    *("ServerAliveInterval=5", "ServerAliveCountMax=3", "RemoteCommand=none"),
)
# It reads the same in every login shell. ssh's PATH often lacks what a login adds.
_FIND_AND_RUN = (
    "sh -c 'PATH=$PATH:$HOME/.local/bin:/usr/local/bin:/opt/homebrew/bin; "
    "command -v herdrmux >/dev/null || "
    'PATH=$("$SHELL" -lc "printenv PATH" </dev/null | tail -n 1):$PATH; '
    "exec herdrmux relay'"
)


class Unreachable(UserError):
    def __init__(self, reason: str, code: str = "machine_unreachable") -> None:
        super().__init__(reason)
        self.code = code


def control_path(target: str) -> str:
    name = f"ssh-{hashlib.sha256(os.fsencode(target)).hexdigest()[:12]}"
    path = named_socket(name)
    return path if len(os.fsencode(path)) <= _LONGEST_CONTROL_PATH else named_socket(name, "/tmp")


def _ssh(machine: Machine, *flags: str) -> list[str]:
    if not re.fullmatch(r"[^\s\0-][^\s\0]*", machine.target):
        raise Unreachable(f"{machine.target!r} is not a target for ssh")
    shared = 'ControlPath="{}"'.format(control_path(machine.target).replace("%", "%%"))
    return [
        "ssh",
        "-T",
        *(f"-o{each}" for each in (*_OPTIONS, shared)),
        *flags,
        "--",
        machine.target,
    ]


def _remote_line(machine: Machine) -> str:
    if machine.program and not re.fullmatch(r"[\w/~.+@-]+", machine.program):
        raise Unreachable("herdrmux's remote path may hold only letters, digits and /~.+@-")
    return f"{machine.program} relay" if machine.program else _FIND_AND_RUN


def drop_connection(machine: Machine) -> None:
    with suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(_ssh(machine, "-Oexit"), capture_output=True, timeout=GREETING_SECONDS)


class Relay:
    """`socket` is the relay's standard input and output. Raises Unreachable."""

    def __init__(
        self,
        machine: Machine,
        may_ask: bool = False,
        seconds: float = GREETING_SECONDS,
        **request: Any,
    ) -> None:
        self._machine = machine
        try:
            argv = [*_ssh(machine, *["-oBatchMode=yes"] * (not may_ask)), _remote_line(machine)]
            self._errors = tempfile.TemporaryFile()  # noqa: SIM115
            self.socket, theirs = socket.socketpair()
            with theirs:
                self.process = subprocess.Popen(
                    argv,
                    stdin=theirs.fileno(),
                    stdout=theirs.fileno(),
                    stderr=self._errors,
                    start_new_session=not may_ask,
                )
        except OSError as error:
            raise Unreachable(f"cannot run ssh: {error.strerror or error}") from None
        try:
            self.greeting = self._greet(request, None if may_ask else seconds)
        except BaseException:
            self.close()
            raise

    def errors(self) -> bytes:
        return os.pread(self._errors.fileno(), 1 << 20, 0)

    def reason(self) -> str:
        """In ssh's own last words."""
        lines = self.errors().decode(errors="replace").strip().splitlines()
        return "".join(filter(str.isprintable, lines[-1])) if lines else "the connection closed"

    def close(self) -> None:
        self.socket.close()
        self.process.kill()
        self.process.wait()
        self._errors.close()

    def _greet(self, request: dict[str, Any], seconds: float | None) -> dict[str, Any]:
        machine, line, started = self._machine, b"", time.monotonic()
        request |= {"version": VERSION, "session": machine.session}
        try:
            self.socket.sendall(json.dumps(request).encode() + b"\n")
            with self.socket.makefile("rb", buffering=0) as lines:
                while MARK not in line:
                    self.socket.settimeout(
                        seconds and max(started + seconds - time.monotonic(), 0.01)
                    )
                    if not (line := lines.readline(1 << 20)):
                        raise ConnectionResetError
            greeting = dict(json.loads(line.partition(MARK)[2]))
        except TimeoutError:
            raise Unreachable(f"no answer in {seconds:g} s") from None
        except (OSError, ValueError, TypeError):
            raise Unreachable(self._why_not()) from None
        self.socket.settimeout(None)
        if greeting.get("version") != VERSION:
            versions = f"herdrmux there is {greeting.get('herdrmux')}, and here {__version__}"
            raise Unreachable(f"{versions}; {self._remedy()}", "protocol_mismatch")
        if "error" in greeting:
            raise Unreachable(str(greeting["error"]), "server_not_running")
        return greeting

    def _why_not(self) -> str:
        with suppress(subprocess.TimeoutExpired):
            if self.process.wait(2) == _NOT_FOUND:
                return f"herdrmux is not installed there; {self._remedy()}"
        return self.reason()

    def _remedy(self) -> str:
        return f"run: ssh {self._machine.target} pipx install --force herdrmux=={__version__}"
