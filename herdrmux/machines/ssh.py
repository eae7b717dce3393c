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
from herdrmux.system.connections.listener import is_answered
from herdrmux.system.connections.sockets import named_socket
from herdrmux.wire.relay_protocol import MARK, VERSION

GREETING_SECONDS = 20.0
_NOT_FOUND = 127
# macOS allows 104 bytes, and ssh adds 17 while it binds.
_LONGEST_CONTROL_PATH = 86
_OPTIONS = (
    *("Compression=yes", "ConnectTimeout=10", "ServerAliveInterval=5", "ServerAliveCountMax=3"),
    # What a config asks for is meant for the user's own login: its ports would be taken twice.
    *("RemoteCommand=none", "ClearAllForwardings=yes", "PermitLocalCommand=no", "Tunnel=no"),
)
# More of that kind. Before OpenSSH 8.7 it is an error to name them.
_NEWER_OPTIONS = {"sessiontype": "default", "stdinnull": "no", "forkafterauthentication": "no"}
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
    return ["ssh", "-T", *flags, "--", machine.target]


def _own_connection(machine: Machine) -> tuple[str, ...]:
    path = control_path(machine.target).replace("%", "%%")
    return "-oControlMaster=auto", "-oControlPersist=600", f'-oControlPath="{path}"'


def _options(machine: Machine) -> list[str]:
    """A connection that the user has open is shared: a new one may need a second factor."""
    settings: dict[str, str] = {}
    with suppress(subprocess.TimeoutExpired):
        listed = subprocess.run(
            _ssh(machine, "-G"),
            stdin=subprocess.DEVNULL,
            capture_output=True,
            timeout=GREETING_SECONDS,
        )
        settings = dict(line.partition(" ")[::2] for line in os.fsdecode(listed.stdout).split("\n"))
    is_open = "controlpath" in settings and is_answered(settings["controlpath"])
    return [
        *(["-oControlMaster=no"] if is_open else _own_connection(machine)),
        *(f"-o{each}" for each in _OPTIONS),
        *(f"-o{name}={value}" for name, value in _NEWER_OPTIONS.items() if name in settings),
    ]


def _remote_line(machine: Machine) -> str:
    if machine.program and not re.fullmatch(r"[\w/~.+@-]+", machine.program):
        raise Unreachable("herdrmux's remote path may hold only letters, digits and /~.+@-")
    return f"{machine.program} relay" if machine.program else _FIND_AND_RUN


def drop_connection(machine: Machine) -> None:
    with suppress(OSError, subprocess.TimeoutExpired):
        argv = _ssh(machine, *_own_connection(machine), "-Oexit")
        subprocess.run(argv, capture_output=True, timeout=GREETING_SECONDS)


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
            flags = *_options(machine), *["-oBatchMode=yes"] * (not may_ask)
            argv = [*_ssh(machine, *flags), _remote_line(machine)]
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
        return (
            f"copy the source of herdrmux {__version__} to {self._machine.target}, "
            "and in it run: pipx install --force ."
        )
