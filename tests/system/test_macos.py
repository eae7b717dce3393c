"""The calls that behave otherwise on macOS are made to behave so here."""

import os
import signal
import socket
import subprocess

import platformdirs
import psutil
import pytest
from platformdirs.macos import MacOS

from compat.harness import wait_until
from compat.harness.injection import inject
from compat.harness.lifecycle import keeper_pid, pane_pids, server_pid
from herdrmux.machines.saved import machines_path
from herdrmux.system import processes
from herdrmux.system.connections.listener import is_answered
from herdrmux.system.files.manifest_files import manifest_files
from herdrmux.system.paths import default_config_files

MACOS = """
import _socket, errno, itertools, os, stat, sys

sysconf = os.sysconf
os.sysconf = lambda name: 2**63 - 1 if name == "SC_OPEN_MAX" else sysconf(name)
is_launcher, turns = "-m" not in sys.orig_argv, itertools.count()

class Socket(_socket.socket):
    __slots__ = ()

    def sendmsg(self, pieces, ancillary=(), *rest):
        is_nearly_full = not is_launcher and next(turns) % 2 == 0
        if ancillary and (is_nearly_full or sum(map(len, pieces)) > 8192):
            raise OSError(errno.EMSGSIZE, "Message too long")
        return super().sendmsg(pieces, ancillary, *rest)

    def shutdown(self, how):
        if not self.getsockopt(_socket.SOL_SOCKET, _socket.SO_ACCEPTCONN):
            super().shutdown(how)

    def connect(self, path):
        is_busy = os.path.exists(os.path.expanduser("~/busy"))
        if is_busy and self.type == _socket.SOCK_STREAM and next(turns) % 4 < 3:
            raise ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")
        return super().connect(path)

_socket.socket = Socket

if "herdrmux.server" in sys.orig_argv:
    from asyncio.selector_events import BaseSelectorEventLoop as Loop

    def as_kqueue(watch):
        def add(loop, source, *rest):
            descriptor = source if isinstance(source, int) else source.fileno()
            status = os.fstat(descriptor)
            if os.path.samestat(status, os.stat(os.devnull)):
                raise OSError(errno.EINVAL, "Invalid argument")
            if not (stat.S_ISREG(status.st_mode) and watch.__name__ == "add_reader"):
                watch(loop, source, *rest)
        return add

    Loop.add_reader, Loop.add_writer = as_kqueue(Loop.add_reader), as_kqueue(Loop.add_writer)
"""


@pytest.fixture
def mac(mux):
    inject(mux, MACOS)
    mux.env["LARGE"] = "x" * 12_000
    mux("new", "-d", "cat", ";", "splitw", "cat")
    return mux


def test_descriptors_wait_for_room_and_a_full_queue_is_no_dead_server(mac):
    pids, keeper = pane_pids(mac), keeper_pid(mac)
    mac("upgrade")
    terminal = mac.terminal("attach")
    terminal.wait_for("[0]")
    (mac.home / "busy").touch()
    os.kill(server_pid(mac), signal.SIGKILL)
    terminal.wait_for("crashed and has restarted")
    mac("new", "-d", "cat")
    assert len(mac.json("pane", "list")["panes"]) == 3
    assert pids.items() < pane_pids(mac).items() and keeper_pid(mac) == keeper


def test_control_mode_reads_a_file_or_nothing_to_its_end(mac):
    (mac.home / "commands").write_text("display -p hello\n")
    for source, is_greeted in ((mac.home / "commands", True), (os.devnull, False)):
        with open(source) as commands:
            said = subprocess.check_output(
                [*mac.argv, "-C", "attach"], stdin=commands, env=mac.env, text=True, timeout=20
            )
        assert said.endswith("%exit\n") and ("\nhello\n" in said) == is_greeted


def test_an_ending_server_lets_a_new_one_start_while_it_waits_for_a_client(mac):
    old = server_pid(mac)
    with socket.socket(socket.AF_UNIX) as silent:
        silent.connect(str(mac.socket))
        mac("kill-server")
        wait_until(lambda: not is_answered(str(mac.socket)))
        assert psutil.Process(old).status() != psutil.STATUS_ZOMBIE
        assert mac.run("ls").stderr == f"no server running on {mac.socket}\n"
        assert mac("new", "-dPF#D", "cat") == "%0"


def test_both_config_folders_are_read(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(home := tmp_path.resolve()))
    monkeypatch.delenv("XDG_CONFIG_HOME", raising=False)
    monkeypatch.setattr(platformdirs, "user_config_path", lambda app: MacOS(app).user_config_path)
    folders = [home / "Library/Application Support/herdrmux", home / ".config/herdrmux"]
    assert default_config_files()[-2:] == [str(each / "herdrmux.conf") for each in folders]
    assert machines_path().parent == folders[1]
    for folder in folders:
        (folder / "manifests").mkdir(parents=True)
        (folder / "manifests/mine.yaml").write_text("id: mine")
    (folders[0] / "machines.json").write_text("[]")
    assert machines_path().parent == folders[0]
    found = [each.path for each in manifest_files()[-2:]]
    assert found == [str(each / "manifests/mine.yaml") for each in folders]


@pytest.mark.parametrize("error", [OSError, SystemError])
def test_a_process_that_cannot_be_read_is_unknown(monkeypatch, error):
    def fail(_):
        raise error

    for name in ("cmdline", "environ", "cwd"):
        monkeypatch.setattr(psutil.Process, name, fail)
    pid = os.getpid()
    assert processes.describe(pid) is None and processes.working_directory(pid) is None
    assert processes.environment_value(pid, "PATH") == ""
    assert processes.group_members(os.getpgrp(), pid) == list(processes.lineage(pid)) == []


def test_a_group_is_found_in_one_look_at_the_list_of_processes(monkeypatch):
    script = "sleep 60 | sh -c 'sleep 61; :' | sleep 62"
    with subprocess.Popen(["sh", "-c", script], start_new_session=True) as shell:
        try:
            wait_until(lambda: len(processes.group_members(shell.pid, shell.pid)) == 5)
            listed = {each.pid for each in processes.group_members(shell.pid, shell.pid)}
            looks, pids, exists = [], psutil.pids, os.path.exists
            monkeypatch.setattr(os.path, "exists", lambda at: "/proc" not in str(at) and exists(at))
            monkeypatch.setattr(psutil, "pids", lambda: looks.append(1) or pids())
            monkeypatch.delattr(psutil.Process, "children")
            members = processes.group_members(shell.pid, shell.pid)
        finally:
            os.killpg(shell.pid, signal.SIGKILL)
    assert {each.pid for each in members} == listed
    assert (members[0].pid, len(looks)) == (shell.pid, 1)
