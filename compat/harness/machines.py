"""Other machines for tests and the benchmark: each an sshd on loopback, with its own keys and home.

python -m compat.harness.machines TMUX    the bytes of a key and of a flood, beside tmux over ssh
"""

import contextlib
import getpass
import os
import re
import select
import shutil
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil

from compat.harness import HERDRMUX, Server, wait_until

SSHD = shutil.which("sshd", path="/usr/sbin:/usr/local/sbin:/usr/bin")


def _new_key(path):
    subprocess.run(["ssh-keygen", "-qt", "ed25519", "-N", "", "-f", path], check=True)
    return Path(f"{path}.pub").read_text()


class Wire:
    """The network to one machine. It counts bytes, and can freeze or be cut."""

    def __init__(self, serve):
        self.listener, self._serve = socket.create_server(("127.0.0.1", 0)), serve
        self.port = self.listener.getsockname()[1]
        self.sent = self.received = self.connections = 0
        self.flowing, self.is_up, self._ends = threading.Event(), True, []
        self.flowing.set()
        threading.Thread(target=self._accept, daemon=True).start()

    def _accept(self):
        with contextlib.suppress(OSError):
            while near := self.listener.accept()[0]:
                if not self.is_up:
                    near.close()
                    continue
                near.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                with socket.create_server(("127.0.0.1", 0)) as behind:
                    far = socket.create_connection(behind.getsockname(), None)
                    far.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    self._serve(behind.accept()[0])
                self._ends += [near, far]
                self.connections += 1
                threading.Thread(target=self._pass, args=(near, far), daemon=True).start()

    def _pass(self, near, far):
        with near, far, contextlib.suppress(OSError):
            while self.flowing.wait() and (source := select.select([near, far], [], [])[0][0]):
                if not (data := source.recv(1 << 16)):
                    return
                self.flowing.wait()
                (far if source is near else near).sendall(data)
                self.sent += len(data) * (source is near)
                self.received += len(data) * (source is far)

    def cut(self):
        self.is_up = False
        self.flowing.set()
        for end in self._ends:
            with contextlib.suppress(OSError):
                end.shutdown(socket.SHUT_RDWR)


class Machine(Server):
    """Calls to it go straight to its default server; `local` reaches it by ssh, as `name`."""

    def __init__(self, local, name, executable=HERDRMUX):
        super().__init__(executable, named="herdrmux")
        self._daemons = []
        self.wire = Wire(self._serve)
        (ssh := local.home / ".ssh").mkdir(exist_ok=True)
        (self.home / "authorized").write_text(_new_key(ssh / name))
        (ssh / f"{name}-known").write_text(
            f"[127.0.0.1]:{self.wire.port} {_new_key(self.home / 'host')}"
        )
        with (ssh / "config").open("a") as config:
            config.write(
                f"Host {name}\nHostName 127.0.0.1\nPort {self.wire.port}\n"
                f"User {getpass.getuser()}\n"
                f"IdentityFile {ssh / name}\nIdentitiesOnly yes\n"
                f"UserKnownHostsFile {ssh / name}-known\n"
            )
        # ssh finds its config by the account, not by HOME.
        (ssh / "ssh").write_text(f'#!/bin/sh\nexec {shutil.which("ssh")} -F {ssh}/config "$@"\n')
        (ssh / "ssh").chmod(0o755)
        local.env["PATH"] = f"{ssh}:{local.env['PATH']}"
        if os.getuid() == 0:
            os.makedirs("/run/sshd", exist_ok=True)

    def _serve(self, connection):
        settings = " ".join(f"{name}={value}" for name, value in self.env.items() if name != "TERM")
        options = (
            f"SetEnv={settings}",
            f"AuthorizedKeysFile={self.home}/authorized",
            "StrictModes=no",
        )
        options += (
            "PasswordAuthentication=no",
            "KbdInteractiveAuthentication=no",
            "PermitUserRC=no",
        )
        argv = [
            SSHD,
            "-iqf",
            os.devnull,
            "-h",
            self.home / "host",
            *(f"-o{each}" for each in options),
        ]
        with connection:
            self._daemons.append(subprocess.Popen(argv, stdin=connection, stdout=connection))

    def __exit__(self, *error):
        self.wire.cut()
        self.wire.listener.shutdown(socket.SHUT_RDWR)
        self.wire.listener.close()
        for daemon in self._daemons:
            with contextlib.suppress(psutil.Error):
                for process in psutil.Process(daemon.pid).children(recursive=True):
                    process.kill()
            daemon.kill()
            daemon.wait()
        super().__exit__(*error)


def traffic(executable, attach):
    """Bytes to and from the machine for one typed key, and from it for a flood."""
    with Server() as local, Machine(local, "far", executable) as far:
        (far.home / "flood").write_text(
            "".join(f"line {n} of a long build's log\n" for n in range(500_000))
        )
        far("-f/dev/null", "new", "-d", "PS1=ready: sh")
        terminal, wire = local.terminal(argv=attach(far), columns=200, rows=50), far.wire
        terminal.wait_for("ready:")
        time.sleep(2)
        sent, received, keys = (
            wire.sent,
            wire.received,
            "the quick brown fox jumps over the lazy dog",
        )
        for count in range(1, len(keys) + 1):
            terminal.type(keys[count - 1])
            terminal.wait_for(f"ready:{keys[:count].rstrip()}")
        key = (wire.sent - sent) / len(keys), (wire.received - received) / len(keys)
        received = wire.received
        terminal.type("\x15cat ~/flood; echo $((6 * 7))end\r")
        wait_until(lambda: re.search("42end", terminal.text), timeout=300)
        return *key, wire.received - received


def main(tmux):
    def over_ssh(*flags):
        return lambda far: ["ssh", "-t", *flags, "far", *far.argv, "attach"]

    for name, executable, attach in (
        ("herdrmux --remote", HERDRMUX, lambda far: [HERDRMUX, "--remote", "far"]),
        ("ssh -t tmux", tmux, over_ssh()),
        ("ssh -tC tmux", tmux, over_ssh("-C")),
    ):
        print(
            "{}: a key {:.0f} B up, {:.0f} B down; a flood {:,} B down".format(
                name, *traffic(executable, attach)
            )
        )


if __name__ == "__main__":
    main(*sys.argv[1:]) if sys.argv[1:] else sys.exit(__doc__)
